load("//tools/bazel:cc.bzl", "arbiter_library")

package(default_visibility = ["//cli:__subpackages__"])

# Each subcommand registers itself, so it needs `alwayslink` and a line here.
arbiter_library(
    name = "main",
    srcs = ["main.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        ":backup",
        ":command",
        ":completion",
        ":journal",
        ":keys",
        ":realms",
        ":serve",
        "//cli/balance",
        "//cli/bench",
        "//cli/content",
        "//cli/demo:ability",
        "//cli/demo:command",
        "//cli/demo:dungeon",
        "//cli/demo:fights",
        "//cli/demo:party_and_venture",
        "//cli/support",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "backup",
    srcs = ["backup.cc"],
    deps = [
        ":command",
        ":findings",
        ":stop_signal",
        ":store_flags",
        "//base:errors",
        "//services:backup",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "findings",
    srcs = ["findings.cc"],
    hdrs = ["findings.h"],
    deps = [
        "//proto:journal_service_proto",
        "//rules/kit:words",
    ],
)

arbiter_library(
    name = "command",
    srcs = ["command.cc"],
    hdrs = [
        "command.h",
        "registration.h",
    ],
    deps = [
        "//rules/core/findings:scalars",
        "//rules/core/findings:spelling",
        "//services:version",
    ],
)

arbiter_library(
    name = "completion",
    srcs = ["completion.cc"],
    deps = [":command"],
    alwayslink = True,
)

arbiter_library(
    name = "packs",
    srcs = ["packs.cc"],
    hdrs = ["packs.h"],
    deps = [
        ":remote",
        "//base:errors",
        "//content:load",
        "//proto:realm_service_proto",
        "//rules/core/catalog",
    ],
)

arbiter_library(
    name = "remote",
    srcs = ["remote.cc"],
    hdrs = ["remote.h"],
    deps = [
        ":command",
        "//base:api",
        "//base:errors",
        "//base:json",
        "//base:rows",
        "//base:units",
        "//client",
        "//proto:realm_service_proto",
    ],
)

arbiter_library(
    name = "realms",
    srcs = ["realms.cc"],
    deps = [
        ":command",
        ":remote",
        "//base:errors",
        "//base:units",
        "//content:lineage",
        "//content:load",
        "//proto:realm_service_proto",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "serve",
    srcs = [
        "migrate.cc",
        "serve.cc",
    ],
    deps = [
        ":command",
        ":stop_signal",
        ":store_flags",
        "//base:api",
        "//base:errors",
        "//console:files",
        "//content:editor",
        "//content:lineage",
        "//content:load",
        "//server:log",
        "//services:replica",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "stop_signal",
    srcs = ["stop_signal.cc"],
    hdrs = ["stop_signal.h"],
)

arbiter_library(
    name = "store_flags",
    hdrs = ["store_flags.h"],
    deps = [
        ":command",
        "//services:replica",
    ],
)

arbiter_library(
    name = "journal",
    srcs = [
        "history_names.cc",
        "history_names.h",
        "journal.cc",
    ],
    deps = [
        ":command",
        ":entries",
        ":findings",
        ":remote",
        "//base:api",
        "//base:errors",
        "//client",
        "//proto:journal_service_proto",
        "//proto:progression_service_proto",
        "//proto:realm_service_proto",
        "//rules/core/findings:shape",
        "//rules/core/findings:spelling",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "keys",
    srcs = ["keys.cc"],
    deps = [
        ":command",
        ":remote",
        ":store_flags",
        "//base:errors",
        "//proto:key_service_proto",
        "//rules/kit:words",
        "//services:replica",
    ],
    alwayslink = True,
)

arbiter_library(
    name = "entries",
    srcs = ["entries.cc"],
    hdrs = ["entries.h"],
    deps = [
        ":command",
        ":remote",
        "//base:errors",
        "//base:units",
        "//proto:journal_service_proto",
        "//rules/engine/journal:entry",
        "//rules/engine/journal:summary",
        "//rules/kit:words",
    ],
)
