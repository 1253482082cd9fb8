load("//tools/bazel:cc.bzl", "arbiter_library")

arbiter_library(
    name = "cases",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "offline_realm.h",
            "run.h",
        ],
    ),
    hdrs = [
        "offline_realm.h",
        "run.h",
    ],
    visibility = ["//content:users"],
    deps = [
        "//base:decision",
        "//base:errors",
        "//base:field_rules",
        "//base:units",
        "//content:files",
        "//content:read",
        "//proto:ability_service_proto",
        "//proto:balance_service_proto",
        "//proto:fighter_proto",
        "//proto:realm_proto",
        "//rules/core/catalog",
        "//rules/core/dice",
        "//rules/core/findings",
        "//rules/core/findings:scalars",
        "//rules/core/findings:shape",
        "//rules/core/findings:spelling",
        "//rules/engine:call",
        "//rules/engine:commands",
        "//rules/engine/balance:simulator",
        "//rules/kit:context",
        "//rules/kit:words",
        "//rules/language:declarations",
        "//rules/language:fight",
        "//rules/rulesets/ability/pack",
        "//rules/rulesets/ability/pack:values",
    ],
)
