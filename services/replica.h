#ifndef ARBITER_SERVICES_REPLICA_H_
#define ARBITER_SERVICES_REPLICA_H_

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/client.h"
#include "rules/core/catalog/catalog.h"
#include "rules/rulesets/rulesets.h"
#include "server/address.h"
#include "services/ports.h"
#include "storage/journal_pruning.h"
#include "tools/bazel/embedded_file.h"

namespace arbiter::services {

// Where the data lives.
struct StoreOptions {
  // If it is empty, a private PostgreSQL runs in `data_dir`.
  std::string database_url;
  std::filesystem::path data_dir;
  // Whether the private one waits for the disk. Turn it off only for data that is thrown away.
  bool durable = true;
};

struct ReplicaOptions {
  PortOptions ports;
  StoreOptions store;
  // The pack for the default realm. With none, that keeps its own, or starts on the starter pack.
  std::shared_ptr<const Catalog> content;
  // How long calls are still taken after readiness has begun to fail.
  absl::Duration drain_delay;
  // With none, this replica does not prune the journal.
  std::optional<storage::Retention> retention;
  // The files that the HTTP port serves under /console/. With none, no web page may call.
  std::span<const EmbeddedFile> console;
  bool is_private = false;
  Rulesets rulesets = BuiltInRulesets();
};

// Brings the schema up to date, and says so in a sentence.
absl::StatusOr<std::string> Migrate(const StoreOptions& options, bool complete);

// One whole server. It migrates, loads the realms, and serves until it is destroyed.
class Replica {
 public:
  // An error is one line.
  static absl::StatusOr<std::unique_ptr<Replica>> Start(const ReplicaOptions& options);

  // One for a command's own use, on a free port of loopback. Other users of the machine need a key.
  static absl::StatusOr<std::unique_ptr<Replica>> StartPrivate(const StoreOptions& store) {
    return Start({.ports = {.grpc = "127.0.0.1:0", .require_keys = true},
                  .store = store,
                  .is_private = true});
  }

  // Fails readiness, waits out the drain delay, lets the calls in flight finish, and stops.
  virtual ~Replica() = default;

  // With the ports that it got.
  virtual Address grpc_address() const = 0;
  virtual std::optional<Address> http_address() const = 0;
  virtual std::optional<Address> metrics_address() const = 0;

  // Whether a gRPC call must bring a key.
  virtual bool needs_key() const = 0;

  // An admin of a private replica.
  virtual Client client() const = 0;

  // Fit for a log.
  virtual std::string database_description() const = 0;

  // The pack that the default realm runs.
  virtual std::shared_ptr<const Catalog> content() const = 0;

  // Makes the default realm run this pack, on every replica. It blocks, and logs a warning for each
  // thing that the pack removes and a profile holds.
  virtual absl::Status ServeContent(const std::shared_ptr<const Catalog>& catalog) = 0;
};

}  // namespace arbiter::services

#endif  // ARBITER_SERVICES_REPLICA_H_
