sh_test(
    name = "console_test",
    size = "large",
    srcs = ["run.sh"],
    data = glob(["*.js"]) + [
        "//:arbiter",
        "//:package-lock.json",
    ],
)
