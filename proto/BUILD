load("//tools/bazel:cc.bzl", "arbiter_proto")

package(default_visibility = ["//visibility:public"])

arbiter_proto(
    name = "fighter_proto",
    src = "arbiter/v1/fighter.proto",
    deps = [
        ":ability_proto",
        ":combat_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "ability_proto",
    src = "arbiter/v1/ability.proto",
    deps = [
        ":death_proto",
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "ability_content_proto",
    src = "arbiter/v1/ability_content.proto",
    deps = [
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "ability_service_proto",
    src = "arbiter/v1/ability_service.proto",
    deps = [
        ":ability_proto",
        ":balance_service_proto",
        ":death_proto",
        ":fighter_proto",
        ":items_proto",
        ":options_proto",
        ":rpc_status_proto",
    ],
)

arbiter_proto(
    name = "audit_proto",
    src = "arbiter/v1/audit.proto",
    deps = [":items_proto"],
)

arbiter_proto(
    name = "combat_proto",
    src = "arbiter/v1/combat.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":mmo_proto",
        ":options_proto",
        ":tactics_proto",
    ],
)

arbiter_proto(
    name = "combat_commands_proto",
    src = "arbiter/v1/combat_commands.proto",
    deps = [
        ":ability_proto",
        ":combat_proto",
        ":death_proto",
        ":items_proto",
        ":mmo_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "combat_service_proto",
    src = "arbiter/v1/combat_service.proto",
    deps = [
        ":ability_service_proto",
        ":combat_commands_proto",
        ":combat_proto",
        ":death_service_proto",
        ":mmo_proto",
        ":options_proto",
        ":progression_service_proto",
        ":rpc_status_proto",
    ],
)

arbiter_proto(
    name = "death_proto",
    src = "arbiter/v1/death.proto",
    deps = [
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "death_service_proto",
    src = "arbiter/v1/death_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "dungeon_proto",
    src = "arbiter/v1/dungeon.proto",
    deps = [
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "dungeon_content_proto",
    src = "arbiter/v1/dungeon_content.proto",
    deps = [
        ":death_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "dungeon_run_proto",
    src = "arbiter/v1/dungeon_run.proto",
    deps = [
        ":death_proto",
        ":dungeon_proto",
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "dungeon_service_proto",
    src = "arbiter/v1/dungeon_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":dungeon_proto",
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "items_proto",
    src = "arbiter/v1/items.proto",
    deps = [":options_proto"],
)

arbiter_proto(
    name = "journal_proto",
    src = "arbiter/v1/journal.proto",
    deps = [
        ":combat_proto",
        ":death_proto",
        ":rpc_status_proto",
    ],
)

arbiter_proto(
    name = "journal_service_proto",
    src = "arbiter/v1/journal_service.proto",
    deps = [
        ":audit_proto",
        ":journal_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "mmo_proto",
    src = "arbiter/v1/mmo.proto",
    deps = [
        ":items_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "mmo_content_proto",
    src = "arbiter/v1/mmo_content.proto",
    deps = [
        ":items_proto",
        ":mmo_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "options_proto",
    src = "arbiter/v1/options.proto",
)

arbiter_proto(
    name = "pack_proto",
    src = "arbiter/v1/pack.proto",
    deps = [
        ":ability_content_proto",
        ":death_proto",
        ":dungeon_content_proto",
        ":items_proto",
        ":mmo_content_proto",
        ":mmo_proto",
        ":options_proto",
        ":party_content_proto",
        ":tactics_proto",
        ":venture_proto",
    ],
)

arbiter_proto(
    name = "party_proto",
    src = "arbiter/v1/party.proto",
    deps = [
        ":combat_proto",
        ":items_proto",
        ":party_content_proto",
    ],
)

arbiter_proto(
    name = "party_content_proto",
    src = "arbiter/v1/party_content.proto",
    deps = [
        ":death_proto",
        ":options_proto",
    ],
)

arbiter_proto(
    name = "party_service_proto",
    src = "arbiter/v1/party_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":options_proto",
        ":party_content_proto",
        ":party_proto",
    ],
)

arbiter_proto(
    name = "profile_proto",
    src = "arbiter/v1/profile.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":mmo_proto",
        ":options_proto",
        ":party_content_proto",
        ":tactics_proto",
        ":venture_proto",
    ],
)

arbiter_proto(
    name = "progression_service_proto",
    src = "arbiter/v1/progression_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":mmo_proto",
        ":options_proto",
        ":party_content_proto",
        ":profile_proto",
        ":tactics_proto",
    ],
)

arbiter_proto(
    name = "realm_proto",
    src = "arbiter/v1/realm.proto",
    deps = [":options_proto"],
)

arbiter_proto(
    name = "realm_service_proto",
    src = "arbiter/v1/realm_service.proto",
    deps = [
        ":options_proto",
        ":pack_proto",
        ":realm_proto",
    ],
)

arbiter_proto(
    name = "tactics_proto",
    src = "arbiter/v1/tactics.proto",
    deps = [":options_proto"],
)

arbiter_proto(
    name = "venture_proto",
    src = "arbiter/v1/venture.proto",
    deps = [":options_proto"],
)

arbiter_proto(
    name = "venture_service_proto",
    src = "arbiter/v1/venture_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":options_proto",
        ":venture_proto",
    ],
)

arbiter_proto(
    name = "health_proto",
    src = "grpc/health/v1/health.proto",
)

arbiter_proto(
    name = "rpc_error_details_proto",
    src = "google/rpc/error_details.proto",
)

arbiter_proto(
    name = "rpc_status_proto",
    src = "google/rpc/status.proto",
)

arbiter_proto(
    name = "balance_service_proto",
    src = "arbiter/v1/balance_service.proto",
    deps = [
        ":combat_proto",
        ":fighter_proto",
        ":options_proto",
        ":party_service_proto",
    ],
)

arbiter_proto(
    name = "staff_proto",
    src = "arbiter/v1/staff.proto",
)

arbiter_proto(
    name = "undo_proto",
    src = "arbiter/v1/undo.proto",
    deps = [
        ":death_proto",
        ":items_proto",
        ":options_proto",
        ":profile_proto",
    ],
)

arbiter_proto(
    name = "support_service_proto",
    src = "arbiter/v1/support_service.proto",
    deps = [
        ":ability_proto",
        ":death_proto",
        ":items_proto",
        ":journal_proto",
        ":journal_service_proto",
        ":options_proto",
        ":profile_proto",
        ":staff_proto",
        ":undo_proto",
    ],
)

arbiter_proto(
    name = "key_service_proto",
    src = "arbiter/v1/key_service.proto",
    deps = [":options_proto"],
)

arbiter_proto(
    name = "lab_service_proto",
    src = "arbiter/v1/lab_service.proto",
    deps = [
        ":ability_service_proto",
        ":balance_service_proto",
        ":combat_commands_proto",
        ":options_proto",
        ":pack_proto",
        ":rpc_status_proto",
    ],
)

arbiter_proto(
    name = "server_service_proto",
    src = "arbiter/v1/server_service.proto",
    deps = [":key_service_proto"],
)

arbiter_proto(
    name = "reflection_proto",
    src = "grpc/reflection/v1/reflection.proto",
)

# For a program that finds RPCs by reflection or by name, and so sees only those linked into it.
cc_library(
    name = "every_service",
    deps = [
        ":ability_service_proto",
        ":balance_service_proto",
        ":combat_service_proto",
        ":death_service_proto",
        ":dungeon_service_proto",
        ":journal_service_proto",
        ":key_service_proto",
        ":lab_service_proto",
        ":party_service_proto",
        ":progression_service_proto",
        ":realm_service_proto",
        ":server_service_proto",
        ":support_service_proto",
        ":venture_service_proto",
    ],
)

# The whole API with its comments, for tools that take a schema.
genrule(
    name = "descriptor_set",
    srcs = glob([
        "arbiter/**/*.proto",
        "google/**/*.proto",
    ]),
    outs = ["arbiter.binpb"],
    cmd = "/usr/bin/protoc -Iproto --include_imports --include_source_info -o $@ $(SRCS)",
)

filegroup(
    name = "files",
    srcs = glob(["**/*.proto"]),
)
