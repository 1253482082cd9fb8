#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/api.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/stop_signal.h"
#include "cli/store_flags.h"
#include "console/files.h"
#include "content/editor/definitions.h"
#include "content/lineage.h"
#include "content/load.h"
#include "content/watch.h"
#include "server/log.h"
#include "services/replica.h"

namespace arbiter::cli {
namespace {

using ::arbiter::Level;
using ::arbiter::Log;
using ::arbiter::services::Replica;

constexpr absl::Duration kWatchInterval = absl::Milliseconds(200);

struct Flags {
  services::PortOptions ports{.grpc = std::string(kDefaultAddress),
                              .http = "127.0.0.1:8080",
                              .metrics = "127.0.0.1:9464",
                              .max_connection_age = absl::ZeroDuration()};
  StoreFlags store;
  std::string content;
  bool watch = false;
  bool no_console = false;
  std::string log_format = "plain";
  std::string log_level = "info";
  absl::Duration drain_delay;
  storage::Retention retention;
};

// In the order of Level.
std::vector<std::string> LevelNames() { return {"debug", "info", "warning", "error"}; }

void ConfigureLog(const Flags& flags) {
  const std::vector<std::string> names = LevelNames();
  ConfigureLog(flags.log_format == "json" ? LogFormat::kJson : LogFormat::kPlain,
               static_cast<Level>(std::ranges::find(names, flags.log_level) - names.begin()));
}

void LogProblems(const content::LoadedPack& loaded) {
  for (const content::Problem& problem : loaded.problems) {
    Log(problem.severity == content::Severity::kError ? Level::kError : Level::kWarning, "pack",
        {{"message", problem.ToString()}});
  }
}

// Only in a folder that has them.
void UpdateDefinitions(const std::filesystem::path& folder, const content::LoadedPack& saved) {
  std::error_code unseen;
  if (saved.draft == nullptr || !exists(folder / content::kDefinitionsFile, unseen)) return;
  const absl::Status status = content::WriteEditorFiles(folder, saved.draft->pack());
  if (!status.ok()) Log(Level::kWarning, "pack", {{"message", status.message()}});
}

// Serves each good pack that is saved, until the program is asked to stop.
void FollowSaves(content::FolderWatch& watch, Replica& replica) {
  // Waits here while the database is down.
  std::shared_ptr<const Catalog> unserved;
  while (!WaitForStopSignal(kWatchInterval)) {
    if (const std::optional<content::LoadedPack> saved = watch.Poll()) {
      LogProblems(*saved);
      UpdateDefinitions(watch.folder(), *saved);
      if (saved->catalog == nullptr) {
        Log(Level::kError, "the pack has errors, so the old one stays");
      }
      unserved = saved->catalog;
      if (unserved != nullptr) content::RememberDigest(watch.folder(), unserved->digest());
    }
    if (unserved == nullptr) continue;
    const absl::Status status = replica.ServeContent(unserved);
    if (absl::IsUnavailable(status)) continue;
    if (!status.ok()) Log(Level::kError, "cannot switch packs", {{"error", status.message()}});
    unserved = nullptr;
  }
}

// Commands that work when pasted, in this order and any number of times.
std::string ExampleCalls(const Replica& replica) {
  const char* program = std::getenv("ARBITER_GRPCURL");
  const std::string grpcurl =
      absl::StrCat(program != nullptr && *program != '\0' ? program : "grpcurl", " -plaintext");
  const Address reachable = replica.grpc_address().ForClients();
  // A shell would take the brackets of an IPv6 address for a pattern.
  const std::string address = reachable.host.starts_with('[')
                                  ? absl::StrCat("'", reachable.ToString(), "'")
                                  : reachable.ToString();
  const auto call = [&](absl::string_view method, absl::string_view json) {
    return absl::StrFormat("  %s -d '%s' %s arbiter.v1.%s\n", grpcurl, json, address, method);
  };

  std::string text = absl::StrCat(
      "List the services, and resolve an attack between your own numbers:\n\n  ", grpcurl, " ",
      address, " list\n",
      call("CombatService/ResolveAttack",
           R"({"attacker": {"mmo": {"hp": 40, "attack_level": 60, "strength_bonus": 50}}, )"
           R"("defender": {"mmo": {"hp": 30}}})"));
  // The rest needs the starter pack's cast.
  const std::shared_ptr<const Catalog> pack = replica.content();
  if (pack->Find<v1::Archetype>("hero") == nullptr ||
      pack->Find<v1::Archetype>("goblin") == nullptr) {
    return text;
  }
  return absl::StrCat(
      text, "\nStore a player, attack a goblin, and see what it earned:\n\n",
      call("ProgressionService/CreateProfile",
           R"({"request_id": "create-ada", "profile_id": "ada", "archetype": "hero"})"),
      call("CombatService/ResolveAttack",
           R"({"attacker": {"id": "ada"}, "defender": {"archetype": "goblin"}})"),
      call("ProgressionService/GetProfile", R"({"profile_id": "ada"})"));
}

void Announce(const Replica& replica, const Flags& flags) {
  const std::string grpc = replica.grpc_address().ToString();
  const std::optional<Address> http = replica.http_address();
  const std::optional<Address> metrics = replica.metrics_address();
  const std::shared_ptr<const Catalog> pack = replica.content();
  Log(Level::kInfo, "serving",
      {{"grpc", grpc},
       {"http", http ? http->ToString() : ""},
       {"metrics", metrics ? metrics->ToString() : ""},
       {"database", replica.database_description()},
       {"pack", pack->digest()}});
  if (flags.log_format == "json") return;

  std::cout << "Arbiter is serving. Ctrl-C stops it.\n\n  gRPC      " << grpc << '\n';
  const bool tls = !flags.ports.tls.empty();
  if (http) {
    const char* scheme = tls ? "https://" : "http://";
    std::cout << "  JSON      " << scheme << http->ToString() << '\n';
    if (!flags.no_console) {
      std::cout << "  console   " << scheme << http->ForClients().ToString() << "/console/\n";
    }
  }
  if (metrics) {
    std::cout << "  metrics   http://" << metrics->ForClients().ToString() << "/metrics\n";
  }
  std::cout << "  data      " << replica.database_description() << "\n  pack      "
            << Quoted(pack->pack().name()) << ", " << pack->digest() << "\n\n";
  if (!tls && !replica.needs_key()) std::cout << ExampleCalls(replica) << '\n';
  std::cout << std::flush;
}

services::PortOptions Chosen(services::PortOptions ports) {
  if (ports.http == "off") ports.http.clear();
  if (ports.metrics == "off") ports.metrics.clear();
  if (ports.max_connection_age == absl::ZeroDuration())
    ports.max_connection_age = absl::InfiniteDuration();
  return ports;
}

absl::Status CheckRetention(const storage::Retention& retention) {
  if (retention.ordinary < absl::Seconds(1)) {
    return absl::InvalidArgumentError("--journal-retention must be at least 1s");
  }
  if (retention.lasting < retention.ordinary || retention.lasting > absl::Hours(876'000)) {
    return absl::InvalidArgumentError(
        "--lasting-retention must be from --journal-retention to 876000h, which is 100 years");
  }
  return absl::OkStatus();
}

absl::Status Run(const Flags& flags) {
  ConfigureLog(flags);
  CatchStopSignals();
  services::ReplicaOptions options{
      .ports = Chosen(flags.ports), .drain_delay = flags.drain_delay, .retention = flags.retention};
  if (!flags.no_console) options.console = console::Files();
  RETURN_IF_ERROR(CheckRetention(flags.retention));
  ASSIGN_OR_RETURN(options.store, flags.store.Chosen());
  if (flags.watch && flags.content.empty()) {
    return absl::InvalidArgumentError("--watch needs a folder to watch: give --content DIR");
  }
  std::optional<content::FolderWatch> watch;
  if (flags.watch) watch.emplace(flags.content);
  if (!flags.content.empty()) {
    const content::LoadedPack loaded = content::LoadFolder(flags.content);
    RETURN_IF_ERROR(loaded.status());
    LogProblems(loaded);
    options.content = loaded.catalog;
    content::RememberDigest(flags.content, loaded.catalog->digest());
  }

  ASSIGN_OR_RETURN(std::unique_ptr<Replica> replica, Replica::Start(options));
  Announce(*replica, flags);
  if (watch) FollowSaves(*watch, *replica);
  WaitForStopSignal();
  replica.reset();
  Log(Level::kInfo, "stopped");
  return absl::OkStatus();
}

Subcommand Serve() {
  auto flags = std::make_shared<Flags>();
  return {
      .name = "serve",
      .summary = "Migrate the database, and serve until SIGTERM or Ctrl-C",
      .options = flags->store.Options({
          {"--listen", "The HOST:PORT for gRPC. Port 0 takes any that is free", &flags->ports.grpc},
          {"--http", "The HOST:PORT for JSON over HTTP, or off", &flags->ports.http},
          {"--no-console", "Serve no web console on the HTTP port", &flags->no_console},
          {"--metrics", "The HOST:PORT for /metrics, /healthz and /readyz, or off",
           &flags->ports.metrics},
          {"--tls-cert", "A PEM certificate chain for gRPC and HTTP, reloaded when it changes",
           &flags->ports.tls.certificate},
          {"--tls-key", "Its PEM private key", &flags->ports.tls.key},
          {"--tls-client-ca", "Take only clients with a certificate that this PEM file vouches for",
           &flags->ports.tls.ca},
          {"--insecure", "Listen beyond loopback with no need of TLS or keys",
           &flags->ports.insecure},
          {"--require-keys", "Ask for keys even on loopback, or with --insecure",
           &flags->ports.require_keys},
          {"--max-connection-age",
           "Have clients reconnect this often, so that new replicas get traffic",
           &flags->ports.max_connection_age},
          {"--http-timeout",
           "Close an HTTP connection that is idle, or slow to send, for this long",
           &flags->ports.http_timeout},
          {"--content", "A pack's folder, for the default realm to run", &flags->content},
          {"--watch", "Switch to the pack in --content each time that it is saved", &flags->watch},
          {.name = "--log-format",
           .help = "How to write the log",
           .value = &flags->log_format,
           .choices = {"plain", "json"}},
          {.name = "--log-level",
           .help = "The least to log. With debug, every call is logged",
           .value = &flags->log_level,
           .choices = LevelNames()},
          {"--drain-delay", "How long to go on serving after SIGTERM, with readiness failing",
           &flags->drain_delay},
          {"--journal-retention", "How long the journal keeps an entry, and so its request id",
           &flags->retention.ordinary},
          {"--lasting-retention",
           "How long it keeps a lasting entry, such as a death or an item move",
           &flags->retention.lasting},
      }),
      .run = [flags] { return Run(*flags); }};
}

const Registration<Subcommand> kServe(Serve);

}  // namespace
}  // namespace arbiter::cli
