load("//tools/bazel:python.bzl", "arbiter_python_test")

arbiter_python_test(
    name = "monitoring_test",
    srcs = ["monitoring_test.py"],
    data = [
        "rules_test.yaml",
        "//:docs/operations.md",
        "//deploy:files",
    ],
)

arbiter_python_test(
    name = "package_test",
    srcs = ["package_test.py"],
    data = ["//deploy:files"],
)

# `./dev test-images` installs podman and runs it.
arbiter_python_test(
    name = "images_test",
    size = "large",
    srcs = ["images_test.py"],
    data = ["//deploy:files"],
    tags = ["manual"],
)

sh_test(
    name = "dashboard_test",
    srcs = ["dashboard_test.sh"],
    data = [
        "//:package-lock.json",
        "//deploy:files",
    ],
)
