load("//tools/bazel:cc.bzl", "arbiter_library", "arbiter_test")
load("//tools/bazel:python.bzl", "arbiter_python_test")

exports_files(["mmo_swings.csv"])

arbiter_library(
    name = "program",
    testonly = True,
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    visibility = ["//tests:__subpackages__"],
)

arbiter_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.cc"],
    hdrs = ["harness.h"],
    data = ["//:arbiter"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":program",
        "//base:errors",
        "//base:units",
        "//client",
        "//proto:pack_proto",
        "//proto:profile_proto",
        "//proto:progression_service_proto",
        "//proto:realm_service_proto",
        "//tests/storage:test_cluster",
    ],
)

arbiter_library(
    name = "bystander",
    testonly = True,
    srcs = ["bystander.cc"],
    hdrs = ["bystander.h"],
    deps = [
        ":harness",
        ":watcher",
        "//proto:progression_service_proto",
    ],
)

arbiter_test(
    name = "e2e_test",
    srcs = [
        "attack_test.cc",
        "auto_attack_test.cc",
        "command_line_test.cc",
        "item_totals.h",
        "operations_test.cc",
        "players_test.cc",
        "promises_test.cc",
        "realms_test.cc",
    ],
    data = ["mmo_swings.csv"],
    deps = [
        ":bystander",
        ":harness",
        "//base:api",
        "//base:units",
        "//proto:combat_service_proto",
        "//proto:health_proto",
        "//proto:key_service_proto",
        "//proto:profile_proto",
        "//proto:realm_service_proto",
        "//tests/storage:test_cluster",
    ],
)

arbiter_python_test(
    name = "backup_test",
    srcs = ["backup_test.py"],
)

arbiter_test(
    name = "content_test",
    srcs = [
        "content_test.cc",
        "newer_pack_test.cc",
        "templates_test.cc",
    ],
    deps = [
        ":harness",
        "//proto:ability_service_proto",
        "//proto:combat_commands_proto",
        "//proto:combat_service_proto",
        "//proto:dungeon_service_proto",
        "//proto:journal_service_proto",
        "//proto:key_service_proto",
        "//proto:party_service_proto",
        "//proto:realm_service_proto",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "holdings_test",
    srcs = ["holdings_test.cc"],
    deps = [
        ":bystander",
        ":harness",
        "//proto:combat_service_proto",
        "//proto:death_service_proto",
        "//proto:progression_service_proto",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "party_test",
    srcs = ["party_test.cc"],
    deps = [
        ":harness",
        "//proto:party_service_proto",
        "//proto:progression_service_proto",
        "//proto:venture_service_proto",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "dungeon_test",
    srcs = ["dungeon_test.cc"],
    deps = [
        ":bystander",
        ":harness",
        "//proto:combat_service_proto",
        "//proto:dungeon_service_proto",
        "//proto:journal_service_proto",
        "//tests/rules/dungeon:arena",
    ],
)

arbiter_test(
    name = "safety_test",
    srcs = [
        "access_test.cc",
        "authority.h",
        "bench_test.cc",
        "gateway_test.cc",
        "limits_test.cc",
        "readme_test.cc",
        "tls_test.cc",
    ],
    data = [
        "//:README.md",
        "//proto:arbiter.binpb",
    ],
    linkopts = ["-lcrypto"],
    deps = [
        ":harness",
        "//base:api",
        "//base:errors",
        "//base:tls_files",
        "//client",
        "//proto:combat_service_proto",
        "//proto:dungeon_service_proto",
        "//proto:every_service",
        "//proto:journal_service_proto",
        "//proto:key_service_proto",
        "//proto:progression_service_proto",
        "//proto:realm_service_proto",
        "//services:ports",
        "//storage:database",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "neighbours_test",
    srcs = [
        "leaderboard_test.cc",
        "outsized_test.cc",
    ],
    deps = [
        ":bystander",
        ":harness",
        "//base:api",
        "//base:errors",
        "//client",
        "//proto:combat_service_proto",
        "//proto:every_service",
        "//proto:progression_service_proto",
        "//storage:database",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "balance_test",
    srcs = ["balance_test.cc"],
    deps = [
        ":bystander",
        ":harness",
        "//proto:balance_service_proto",
        "//proto:combat_service_proto",
    ],
)

arbiter_library(
    name = "watcher",
    testonly = True,
    hdrs = ["watcher.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//client",
        "//proto:journal_service_proto",
    ],
)

arbiter_test(
    name = "journal_test",
    srcs = [
        "audit_test.cc",
        "far_times_test.cc",
        "journal_fixture.cc",
        "journal_fixture.h",
        "journal_test.cc",
        "large_entries_test.cc",
        "watch_test.cc",
    ],
    deps = [
        ":bystander",
        ":harness",
        ":watcher",
        "//base:tail",
        "//proto:combat_service_proto",
        "//proto:dungeon_run_proto",
        "//proto:dungeon_service_proto",
        "//proto:journal_service_proto",
        "//proto:party_service_proto",
        "//proto:progression_service_proto",
        "//proto:venture_service_proto",
        "//storage:entry_codec",
        "//tests/storage:storage_fixture",
        "//tests/storage:test_cluster",
    ],
)

arbiter_test(
    name = "ability_test",
    srcs = ["ability_test.cc"],
    deps = [
        ":harness",
        "//proto:ability_service_proto",
        "//proto:death_service_proto",
        "//proto:progression_service_proto",
        "//tests/content:example",
    ],
)

arbiter_python_test(
    name = "http_test",
    srcs = [
        "connect_test.py",
        "lab_test.py",
    ],
    data = ["//proto:arbiter.binpb"],
)
