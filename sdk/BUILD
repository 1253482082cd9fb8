filegroup(
    name = "files",
    srcs = glob(
        ["**"],
        exclude = [
            "typescript/dist/**",
            "typescript/src/gen/**",
        ],
    ),
    visibility = ["//tests/sdk:__pkg__"],
)
