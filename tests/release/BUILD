load("//tools/bazel:python.bzl", "arbiter_python_test")

exports_files(
    ["1.0.0/database.sql.gz"],
    visibility = ["//tests/faults:__pkg__"],
)

arbiter_python_test(
    name = "release_test",
    srcs = ["release_test.py"],
    data = glob(["*/*.gz"]) + [
        "1.0.0/api.binpb",
        "freeze.py",
        "//:docs/api.md",
        "//proto:files",
        "//tools:api.md",
    ],
)

filegroup(
    name = "descriptors",
    srcs = glob(["*/api.binpb"]),
    visibility = ["//tests/sdk:__pkg__"],
)
