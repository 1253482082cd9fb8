load("//tools/bazel:cc.bzl", "arbiter_library")

package(default_visibility = [
    "//services:__pkg__",
    "//tests:__subpackages__",
])

arbiter_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    deps = ["//base:errors"],
)

arbiter_library(
    name = "alarms",
    srcs = ["alarms.cc"],
    hdrs = ["alarms.h"],
)

arbiter_library(
    name = "gate",
    srcs = [
        "call_meter.cc",
        "gate.cc",
        "key_lookup.cc",
    ],
    hdrs = [
        "call_meter.h",
        "gate.h",
        "key_lookup.h",
        "turnstile.h",
    ],
    deps = [
        ":keyring",
        ":log",
        ":metrics",
        ":realm_cache",
        ":roles",
        ":routes",
        ":unpacker",
        "//base:api",
        "//base:errors",
        "//base:json",
        "//base:overloaded",
        "//storage:reader",
    ],
)

arbiter_library(
    name = "unpacker",
    srcs = [
        "json_fault.cc",
        "json_fault.h",
        "json_shape.cc",
        "json_shape.h",
        "payload.cc",
        "request_shape.cc",
        "unpacker.cc",
    ],
    hdrs = [
        "payload.h",
        "request_shape.h",
        "unpacker.h",
    ],
    deps = [
        ":routes",
        "//base:api",
        "//base:errors",
        "//base:field_rules",
        "//base:overloaded",
        "//base:rows",
        "//base:wire_fields",
    ],
)

arbiter_library(
    name = "grpc_server",
    srcs = [
        "grpc_credentials.cc",
        "grpc_credentials.h",
        "grpc_server.cc",
        "grpc_services.cc",
        "grpc_services.h",
        "grpc_stream.cc",
        "grpc_stream.h",
        "grpc_wire.cc",
        "grpc_wire.h",
        "reflection.cc",
        "reflection.h",
    ],
    hdrs = ["grpc_server.h"],
    deps = [
        ":address",
        ":alarms",
        ":gate",
        ":listener",
        ":log",
        "//base:api",
        "//base:errors",
        "//base:field_rules",
        "//base:rows",
        "//proto:reflection_proto",
        "//third_party:grpc",
    ],
)

arbiter_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    visibility = [
        "//cli:__subpackages__",
        "//services:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = ["//third_party:spdlog"],
)

arbiter_library(
    name = "metrics",
    srcs = ["metrics.cc"],
    hdrs = ["metrics.h"],
    deps = ["//third_party:prometheus"],
)

arbiter_library(
    name = "monitor",
    srcs = ["monitor.cc"],
    hdrs = ["monitor.h"],
    deps = [
        ":address",
        ":http_server",
        ":metrics",
    ],
)

arbiter_library(
    name = "realm_cache",
    srcs = ["realm_cache.cc"],
    hdrs = ["realm_cache.h"],
    deps = [
        ":log",
        "//base:digest",
        "//base:errors",
        "//base:rows",
        "//base:units",
        "//proto:realm_proto",
        "//rules/core/catalog",
        "//storage:database",
        "//storage:realms",
    ],
)

arbiter_library(
    name = "routes",
    hdrs = [
        "queued_stream.h",
        "routes.h",
        "rpc.h",
    ],
    deps = [
        ":realm_cache",
        "//base:decision",
        "//base:field_rules",
        "//base:rows",
        "//proto:key_service_proto",
        "//storage:database",
        "//storage:reader",
    ],
)

arbiter_library(
    name = "worker_pool",
    srcs = ["worker_pool.cc"],
    hdrs = ["worker_pool.h"],
    deps = [
        "//base:decision",
        "//base:overloaded",
    ],
)

arbiter_library(
    name = "keyring",
    srcs = ["keyring.cc"],
    hdrs = ["keyring.h"],
    deps = [
        "//base:digest",
        "//base:errors",
        "//proto:key_service_proto",
        "//storage:database",
        "//storage:keys",
    ],
)

arbiter_library(
    name = "roles",
    srcs = ["roles.cc"],
    hdrs = ["roles.h"],
    deps = [
        ":routes",
        "//base:api",
        "//base:errors",
        "//base:rows",
        "//proto:combat_service_proto",
        "//proto:key_service_proto",
    ],
)

arbiter_library(
    name = "listener",
    srcs = ["certificates.cc"],
    hdrs = [
        "certificates.h",
        "listener.h",
    ],
    deps = [
        ":address",
        ":log",
        "//base:errors",
        "//base:tls_files",
        "//third_party:gnutls",
    ],
)

arbiter_library(
    name = "http_server",
    srcs = [
        "http_server.cc",
        "socket_deadlines.cc",
        "socket_deadlines.h",
    ],
    hdrs = ["http_server.h"],
    deps = [
        ":address",
        ":listener",
        "//base:chore",
        "//base:errors",
        "//base:overloaded",
        "//third_party:microhttpd",
    ],
)

arbiter_library(
    name = "gateway",
    srcs = [
        "connect_error.cc",
        "connect_error.h",
        "connect_stream.cc",
        "connect_stream.h",
        "console_pages.cc",
        "gateway.cc",
    ],
    hdrs = [
        "console_pages.h",
        "gateway.h",
    ],
    deps = [
        ":alarms",
        ":gate",
        ":http_server",
        ":listener",
        ":metrics",
        "//base:api",
        "//base:errors",
        "//base:field_rules",
        "//base:json",
        "//tools/bazel:embedded_file",
    ],
)
