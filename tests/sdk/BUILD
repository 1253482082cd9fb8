load("//tools/bazel:python.bzl", "arbiter_python_test")

# `./dev test-sdks` installs its toolchains and runs it.
arbiter_python_test(
    name = "sdks_test",
    size = "large",
    srcs = glob(["*_test.py"]),
    data = glob(
        ["*"],
        exclude = ["*_test.py"],
    ) + [
        "//:docs/sdks.md",
        "//:package-lock.json",
        "//proto:files",
        "//sdk:files",
        "//tests/release:descriptors",
    ],
    tags = ["manual"],
)
