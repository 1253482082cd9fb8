exports_files(
    [
        ".bazelversion",
        ".ci/run",
        "README.md",
        "dev",
        "package-lock.json",
    ],
    visibility = ["//tests:__subpackages__"],
)

exports_files([
    "LICENSE",
    "docs/ability-content.md",
    "docs/api.md",
    "docs/language.md",
    "docs/operations.md",
    "docs/sdks.md",
    "docs/support.md",
    "docs/tutorial.md",
])

cc_binary(
    name = "arbiter",
    malloc = "//third_party:jemalloc",
    visibility = ["//visibility:public"],
    deps = ["//cli:main"],
)
