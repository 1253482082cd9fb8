load("//tools/bazel:cc.bzl", "arbiter_library")
load("//tools/bazel:embed.bzl", "embedded_files")

package(default_visibility = [
    "//cli:__subpackages__",
    "//server:__pkg__",
    "//services:__pkg__",
    "//tests:__subpackages__",
])

embedded_files(
    name = "migration_files",
    srcs = glob(["migrations/*.sql"]),
    function = "arbiter::storage::MigrationFiles",
    root = "migrations",
    visibility = ["//tests/storage:__pkg__"],
)

embedded_files(
    name = "dictionaries",
    srcs = ["dictionaries/entries.zdict"],
    function = "arbiter::storage::Dictionaries",
    root = "dictionaries",
    visibility = ["//tests/storage:__pkg__"],
)

arbiter_library(
    name = "database",
    srcs = [
        "connection.cc",
        "database.cc",
        "link.cc",
        "migrations.cc",
        "sql.cc",
        "watchdog.cc",
        "watchdog.h",
    ],
    hdrs = [
        "advisory_locks.h",
        "connection.h",
        "database.h",
        "era.h",
        "link.h",
        "realm_lock.h",
        "snapshot.h",
        "sql.h",
    ],
    deps = [
        ":migration_files",
        "//base:chore",
        "//base:digest",
        "//base:errors",
        "//third_party:pqxx",
    ],
)

arbiter_library(
    name = "embedded_cluster",
    srcs = [
        "data_directory.cc",
        "descriptor.cc",
        "embedded_cluster.cc",
        "postgres_process.cc",
    ],
    hdrs = [
        "data_directory.h",
        "descriptor.h",
        "embedded_cluster.h",
        "postgres_process.h",
        "temporary_folder.h",
    ],
    deps = [
        ":database",
        "//base:errors",
    ],
)

arbiter_library(
    name = "dump",
    srcs = ["dump.cc"],
    hdrs = ["dump.h"],
    deps = [
        ":database",
        ":embedded_cluster",
        "//base:errors",
    ],
)

arbiter_library(
    name = "committer",
    srcs = [
        "committer.cc",
        "found_entries.cc",
        "found_entries.h",
        "lane.cc",
        "lane.h",
        "locked_rows.cc",
        "locked_rows.h",
        "schedule.cc",
        "writes.cc",
        "writes.h",
    ],
    hdrs = [
        "committer.h",
        "preview.h",
        "schedule.h",
        "submission.h",
    ],
    deps = [
        ":database",
        ":entry_codec",
        ":journal",
        ":row_codec",
        ":standings",
        ":tails",
        ":turned_away",
        "//base:batch_limits",
        "//base:decision",
        "//base:digest",
        "//base:errors",
        "//base:invariant",
        "//base:parts",
        "//base:rows",
        "//base:tail",
        "//proto:journal_proto",
        "//proto:profile_proto",
    ],
)

arbiter_library(
    name = "reader",
    srcs = ["reader.cc"],
    hdrs = ["reader.h"],
    deps = [
        ":database",
        ":turned_away",
    ],
)

arbiter_library(
    name = "page",
    srcs = ["page.cc"],
    hdrs = ["page.h"],
    deps = [
        ":database",
        "//base:digest",
        "//base:errors",
    ],
)

arbiter_library(
    name = "realms",
    srcs = [
        "first_release.cc",
        "realms.cc",
    ],
    hdrs = [
        "first_release.h",
        "realms.h",
    ],
    deps = [
        ":database",
        ":page",
        "//base:digest",
        "//base:errors",
        "//base:units",
        "//proto:realm_proto",
    ],
)

arbiter_library(
    name = "profiles",
    srcs = ["profiles.cc"],
    hdrs = ["profiles.h"],
    deps = [
        ":database",
        ":page",
        ":row_codec",
        ":tails",
        "//base:errors",
        "//base:parts",
        "//base:rows",
        "//base:tail",
        "//proto:profile_proto",
    ],
)

arbiter_library(
    name = "leaderboard",
    srcs = [
        "ladder.cc",
        "leaderboard.cc",
    ],
    hdrs = [
        "ladder.h",
        "leaderboard.h",
    ],
    deps = [
        ":database",
        ":page",
        ":standings",
        "//base:errors",
    ],
)

arbiter_library(
    name = "journal",
    srcs = [
        "journal.cc",
        "journal_order.cc",
        "journal_pruning.cc",
        "journal_watch.cc",
        "large_entries.cc",
        "opening_balances.cc",
        "realm_scan.cc",
        "stored_entry.cc",
    ],
    hdrs = [
        "entry_page.h",
        "journal.h",
        "journal_order.h",
        "journal_pruning.h",
        "journal_watch.h",
        "large_entries.h",
        "opening_balances.h",
        "realm_scan.h",
        "stored_entry.h",
    ],
    deps = [
        ":amounts",
        ":database",
        ":entry_codec",
        ":freed_memory",
        ":page",
        "//base:digest",
        "//base:errors",
        "//base:varint",
        "//proto:audit_proto",
        "//proto:journal_proto",
        "//proto:profile_proto",
    ],
)

arbiter_library(
    name = "entry_codec",
    srcs = [
        "entry_codec.cc",
        "entry_words.cc",
        "entry_words.h",
    ],
    hdrs = ["entry_codec.h"],
    deps = [
        ":database",
        ":dictionaries",
        "//base:digest",
        "//base:errors",
        "//base:invariant",
        "//base:varint",
        "//proto:journal_proto",
        "//third_party:lz4",
        "//third_party:zstd",
    ],
)

arbiter_library(
    name = "row_codec",
    hdrs = ["row_codec.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":database",
        "//base:errors",
        "//base:rows",
    ],
)

arbiter_library(
    name = "freed_memory",
    hdrs = ["freed_memory.h"],
)

arbiter_library(
    name = "tails",
    srcs = [
        "tail_reader.cc",
        "tail_writer.cc",
    ],
    hdrs = [
        "memory_claim.h",
        "tail_reader.h",
        "tail_writer.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":database",
        ":freed_memory",
        "//base:errors",
        "//base:fingerprints",
        "//base:invariant",
        "//base:overloaded",
        "//base:parts",
        "//base:tail",
    ],
)

arbiter_library(
    name = "standings",
    srcs = ["standings.cc"],
    hdrs = ["standings.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//base:rows",
        "//base:wire_fields",
        "//proto:profile_proto",
    ],
)

arbiter_library(
    name = "turned_away",
    hdrs = ["turned_away.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//base:errors",
        "//base:overloaded",
    ],
)

arbiter_library(
    name = "keys",
    srcs = ["keys.cc"],
    hdrs = ["keys.h"],
    deps = [
        ":database",
        ":page",
        "//base:digest",
        "//base:errors",
        "//base:units",
        "//proto:key_service_proto",
    ],
)

arbiter_library(
    name = "stranded",
    srcs = ["stranded.cc"],
    hdrs = ["stranded.h"],
    deps = [
        ":database",
        "//base:errors",
    ],
)

arbiter_library(
    name = "amounts",
    hdrs = ["amounts.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//base:varint",
    ],
)

arbiter_library(
    name = "in_steps",
    hdrs = ["in_steps.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":database",
        "//base:decision",
        "//base:errors",
    ],
)

arbiter_library(
    name = "journal_index",
    srcs = [
        "index_segment.cc",
        "index_segment.h",
        "journal_index.cc",
        "journal_search.cc",
    ],
    hdrs = [
        "journal_index.h",
        "journal_search.h",
    ],
    deps = [
        ":database",
        ":economy",
        ":entry_codec",
        ":journal",
        ":page",
        ":staff_log",
        "//base:entry_facts",
        "//base:errors",
        "//base:units",
        "//base:varint",
        "//proto:journal_proto",
    ],
)

arbiter_library(
    name = "economy",
    srcs = ["economy.cc"],
    hdrs = ["economy.h"],
    deps = [
        ":amounts",
        ":database",
        ":in_steps",
        ":page",
        "//base:decision",
        "//base:entry_facts",
        "//base:errors",
        "//base:units",
        "//proto:support_service_proto",
    ],
)

arbiter_library(
    name = "staff_log",
    srcs = ["staff_log.cc"],
    hdrs = ["staff_log.h"],
    deps = [
        ":database",
        ":in_steps",
        ":page",
        "//base:decision",
        "//base:digest",
        "//base:errors",
        "//base:field_rules",
        "//base:units",
        "//proto:staff_proto",
    ],
)

arbiter_library(
    name = "erasure",
    srcs = ["erasure.cc"],
    hdrs = ["erasure.h"],
    deps = [
        ":database",
        ":entry_codec",
        ":in_steps",
        ":journal",
        "//base:decision",
        "//base:errors",
        "//base:rows",
        "//proto:journal_proto",
    ],
)

arbiter_library(
    name = "realm_deletion",
    srcs = ["realm_deletion.cc"],
    hdrs = ["realm_deletion.h"],
    deps = [
        ":database",
        "//base:errors",
    ],
)
