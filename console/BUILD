load("//tools/bazel:embed.bzl", "embedded_files")

# ./dev builds dist/ before it calls Bazel.
embedded_files(
    name = "files",
    srcs = glob(
        ["dist/**"],
        allow_empty = False,
    ),
    function = "arbiter::console::Files",
    root = "dist",
    visibility = ["//cli:__pkg__"],
)
