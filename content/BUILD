load("//tools/bazel:cc.bzl", "arbiter_library")
load("//tools/bazel:embed.bzl", "embedded_files")

package_group(
    name = "users",
    packages = [
        "//cli/...",
        "//content/...",
        "//services/...",
        "//tests/...",
    ],
)

exports_files(["templates/hex/exchange.lua"])

arbiter_library(
    name = "load",
    srcs = [
        "load.cc",
        "watch.cc",
    ],
    hdrs = [
        "load.h",
        "watch.h",
    ],
    visibility = [":users"],
    deps = [
        ":check",
        ":files",
        ":read",
        ":starter_files",
        "//base:errors",
        "//base:field_rules",
        "//proto:pack_proto",
        "//rules/core/catalog",
        "//rules/core/catalog:canonical",
        "//rules/core/findings",
        "//rules/rulesets",
    ],
)

arbiter_library(
    name = "check",
    srcs = glob(["check/*.cc"]),
    hdrs = glob(["check/*.h"]),
    deps = [
        "//base:errors",
        "//base:field_rules",
        "//base:units",
        "//proto:pack_proto",
        "//rules/core/catalog",
        "//rules/core/findings",
        "//rules/core/findings:shape",
        "//rules/core/findings:spelling",
        "//rules/core/findings:stacks",
        "//rules/core/items",
        "//rules/core/progression",
        "//rules/kit:ruleset",
    ],
)

arbiter_library(
    name = "diff",
    srcs = [
        "diff.cc",
        "line_diff.cc",
    ],
    hdrs = [
        "diff.h",
        "line_diff.h",
    ],
    visibility = [":users"],
    deps = [
        ":flow",
        "//base:digest",
        "//rules/core/catalog",
        "//rules/core/findings:shape",
    ],
)

arbiter_library(
    name = "editor",
    srcs = ["editor/definitions.cc"],
    hdrs = ["editor/definitions.h"],
    visibility = [":users"],
    deps = [
        ":editor_files",
        ":files",
        "//proto:pack_proto",
        "//rules/core/findings",
        "//rules/language:rulebook",
        "//rules/rulesets/ability/pack:declare",
    ],
)

embedded_files(
    name = "editor_files",
    srcs = [
        "editor/builtins.lua",
        "editor/luarc.json",
    ],
    function = "arbiter::content::EditorFiles",
    root = "editor",
)

arbiter_library(
    name = "files",
    srcs = [
        "files.cc",
    ],
    hdrs = [
        "files.h",
        "limits.h",
    ],
    visibility = [":users"],
    deps = ["//rules/core/findings"],
)

arbiter_library(
    name = "read",
    srcs = glob(["read/*.cc"]),
    hdrs = glob(["read/*.h"]),
    visibility = ["//content/cases:__pkg__"],
    deps = [
        ":files",
        "//base:errors",
        "//base:field_rules",
        "//base:units",
        "//proto:pack_proto",
        "//rules/core/catalog",
        "//rules/core/findings",
        "//rules/core/findings:scalars",
        "//rules/core/findings:shape",
        "//rules/core/findings:spelling",
        "//third_party:csv",
        "//third_party:icu",
        "//third_party:yaml",
    ],
)

arbiter_library(
    name = "removals",
    srcs = [
        "removals.cc",
        "shrinkage.cc",
    ],
    hdrs = [
        "removals.h",
        "shrinkage.h",
    ],
    visibility = [":users"],
    deps = [
        "//base:digest",
        "//base:errors",
        "//base:field_rules",
        "//proto:profile_proto",
        "//rules/core/catalog",
        "//rules/core/findings:shape",
        "//rules/core/progression",
        "//rules/rulesets",
    ],
)

arbiter_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    visibility = [":users"],
    deps = [
        ":pack_descriptors",
        "//base:digest",
        "//base:field_rules",
        "//rules/core/findings:shape",
    ],
)

embedded_files(
    name = "starter_files",
    srcs = glob(["starter/**"]),
    function = "arbiter::content::EmbeddedStarterFiles",
    root = "starter",
)

arbiter_library(
    name = "templates",
    srcs = ["templates.cc"],
    hdrs = ["templates.h"],
    visibility = [":users"],
    deps = [
        ":files",
        ":template_files",
    ],
)

embedded_files(
    name = "template_files",
    srcs = glob(["templates/**"]),
    function = "arbiter::content::EmbeddedTemplateFiles",
    root = "templates",
)

genrule(
    name = "commented_descriptors",
    srcs = ["//proto:pack_proto_sources"],
    outs = ["pack.binpb"],
    cmd = "/usr/bin/protoc -Iproto --include_imports --include_source_info -o$@ arbiter/v1/pack.proto",
)

embedded_files(
    name = "pack_descriptors",
    srcs = [":commented_descriptors"],
    function = "arbiter::content::PackDescriptors",
    root = ".",
)

arbiter_library(
    name = "flow",
    srcs = ["write/flow.cc"],
    hdrs = ["write/flow.h"],
    visibility = [":users"],
    deps = [
        "//base:units",
        "//rules/core/findings:shape",
    ],
)

arbiter_library(
    name = "write",
    srcs = [
        "write/block.cc",
        "write/dialect.cc",
        "write/list_table.cc",
        "write/pack_files.cc",
        "write/sheets.cc",
    ],
    hdrs = [
        "write/block.h",
        "write/dialect.h",
        "write/list_table.h",
        "write/pack_files.h",
        "write/sheets.h",
    ],
    visibility = [":users"],
    deps = [
        ":files",
        ":flow",
        ":read",
        "//base:field_rules",
        "//proto:pack_proto",
        "//rules/core/catalog",
        "//rules/core/findings:scalars",
        "//rules/core/findings:shape",
        "//rules/core/findings:spelling",
    ],
)

arbiter_library(
    name = "lab",
    srcs = ["lab.cc"],
    hdrs = ["lab.h"],
    visibility = [":users"],
    deps = [
        ":diff",
        ":files",
        ":load",
        ":templates",
        ":write",
        "//base:decision",
        "//base:errors",
        "//base:units",
        "//content/cases",
        "//proto:lab_service_proto",
        "//rules/rulesets/ability/pack",
    ],
)

arbiter_library(
    name = "lineage",
    srcs = ["lineage.cc"],
    hdrs = ["lineage.h"],
    visibility = [":users"],
    deps = [
        ":diff",
        ":files",
        "//rules/core/catalog",
    ],
)
