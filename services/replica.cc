#include "services/replica.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/api.h"
#include "base/status_macros.h"
#include "content/load.h"
#include "server/gate.h"
#include "server/gateway.h"
#include "server/grpc_server.h"
#include "server/log.h"
#include "server/monitor.h"
#include "services/backend.h"
#include "services/handlers.h"
#include "services/packs.h"
#include "services/staff.h"
#include "services/upkeep.h"
#include "storage/data_directory.h"
#include "storage/embedded_cluster.h"
#include "storage/first_release.h"
#include "storage/realms.h"
#include "storage/stranded.h"

namespace arbiter::services {
namespace {

// With the time to load a large pack, this keeps every replica within 2 seconds of a push.
constexpr absl::Duration kRefreshInterval = absl::Milliseconds(400);

// A migrated database, and the private cluster that it is in, if any.
struct Store {
  std::unique_ptr<storage::EmbeddedCluster> cluster;
  std::unique_ptr<storage::Database> database;
  std::string description;
};

absl::StatusOr<Store> OpenStore(const StoreOptions& options) {
  const auto warn = [](absl::string_view message) {
    Log(Level::kWarning, "database", {{"message", message}});
  };
  Store store;
  if (options.database_url.empty()) {
    ASSIGN_OR_RETURN(store.cluster,
                     storage::EmbeddedCluster::Start(options.data_dir,
                                                     {.durable = options.durable, .warn = warn}));
    RETURN_IF_ERROR(storage::CheckPrivateDatabase(options.data_dir, store.cluster->url()));
  }
  const std::string url = store.cluster ? store.cluster->url() : options.database_url;
  ASSIGN_OR_RETURN(store.database, storage::Database::Open(url, {.warn = warn}));
  RETURN_IF_ERROR(store.database->Migrate());
  store.description = store.cluster
                          ? absl::StrCat("a private PostgreSQL in ", options.data_dir.string())
                          : store.database->description();
  return store;
}

class RunningReplica final : public Replica {
 public:
  RunningReplica(Ports ports, Store store, const ReplicaOptions& options)
      : ports_(std::move(ports)),
        store_(std::move(store)),
        drain_delay_(options.drain_delay),
        console_(options.console),
        backend_(*store_.database, options.rulesets),
        own_secret_(options.is_private ? backend_.keyring.AddOwnKey() : ""),
        gate_(AllRoutes(backend_, [this] { return Readiness(); }), backend_.keyring,
              backend_.realms, backend_.reader, backend_.metrics) {
    if (options.retention) journal_keeper_ = KeepJournal(backend_, *options.retention);
    if (!options.is_private) ladder_keeper_ = KeepLadder(*store_.database);
    backend_.metrics.Sample("arbiter_database_up",
                            "1 if, at its latest poll, the database took writes.", [this] {
                              const absl::MutexLock lock(&mutex_);
                              return database_status_.ok() ? 1 : 0;
                            });
  }

  ~RunningReplica() override {
    if (refresher_) Drain();
    gateway_.reset();
    grpc_.reset();
    refresher_.reset();
    backend_.Stop();
  }

  absl::Status LoadRealms(const std::shared_ptr<const Catalog>& given) {
    storage::Connection connection(*store_.database);
    ASSIGN_OR_RETURN(const std::shared_ptr<const Catalog> first,
                     given ? given : StarterFor(connection));
    v1::Realm realm;
    realm.set_realm_id(std::string(kDefaultRealm));
    RETURN_IF_ERROR(
        storage::EnsureRealm(connection, WithDefaults(realm), ToStored(*first)).status());
    backend_.realms.Remember(first);
    RETURN_IF_ERROR(backend_.realms.Load(connection, kDefaultRealm).status());
    RETURN_IF_ERROR(Refresh(connection));
    return given ? ServeContent(given) : absl::OkStatus();
  }

  absl::Status Listen() {
    ASSIGN_OR_RETURN(grpc_, GrpcServer::Start(ports_.grpc, gate_));
    if (ports_.http) {
      ASSIGN_OR_RETURN(gateway_, Gateway::Start(*ports_.http, gate_, backend_.metrics, console_));
    }
    if (ports_.metrics) {
      ASSIGN_OR_RETURN(monitor_, StartMonitor(*ports_.metrics, backend_.metrics,
                                              [this] { return Readiness(); }));
    }
    if (needs_key() && own_secret_.empty() && backend_.keyring.empty()) {
      Log(Level::kWarning, "every call needs a key, and there is none",
          {{"run", "arbiter keys create --database-url URL --role admin --all-realms"}});
    }
    if (own_secret_.empty() && !store_.database->upgrade_complete()) {
      Log(Level::kWarning, "the upgrade from 1.0.0 is not complete",
          {{"run", "arbiter migrate --complete, once no replica of 1.0.0 is left"}});
    }
    refresher_.emplace("refresher", kRefreshInterval, [this] {
      KeepFresh();
      return kRefreshInterval;
    });
    return absl::OkStatus();
  }

  Client client() const override { return Client(grpc_address().ToString()).WithKey(own_secret_); }

  bool needs_key() const override { return ports_.grpc.needs_key; }

  Address grpc_address() const override { return grpc_->address(); }

  std::optional<Address> http_address() const override {
    return gateway_ ? std::optional(gateway_->address()) : std::nullopt;
  }

  std::optional<Address> metrics_address() const override {
    return monitor_ ? std::optional(monitor_->address()) : std::nullopt;
  }

  std::string database_description() const override { return store_.description; }

  std::shared_ptr<const Catalog> content() const override {
    return backend_.realms.Find(kDefaultRealm)->catalog;
  }

  absl::Status ServeContent(const std::shared_ptr<const Catalog>& catalog) override {
    storage::Connection connection(*store_.database);
    ASSIGN_OR_RETURN(const auto live, backend_.realms.Load(connection, kDefaultRealm));
    if (live->realm.pack_digest() == catalog->digest()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto removals,
                     WarnOfHarm(connection, *live, *catalog, backend_.commands.rulesets()));
    for (const std::string& removal : removals) {
      Log(Level::kWarning, "pack", {{"message", removal}});
    }
    return SwitchPack(connection, backend_.realms, *live, catalog,
                      ActionOf(Rpc(), "serve --content", ""));
  }

 private:
  absl::Status Readiness() {
    const absl::MutexLock lock(&mutex_);
    return draining_ ? absl::UnavailableError("shutting down") : database_status_;
  }

  void Drain() {
    {
      const absl::MutexLock lock(&mutex_);
      draining_ = true;
      grpc_->SetServing(false);
    }
    Log(Level::kInfo, "draining");
    absl::SleepFor(drain_delay_);
  }

  absl::Status Refresh(storage::Connection& connection) {
    RETURN_IF_ERROR(backend_.keyring.Refresh(connection));
    gate_.EndBarredStreams();
    RETURN_IF_ERROR(backend_.realms.Refresh(connection));
    RETURN_IF_ERROR(connection.CheckUpgrade().status());
    RETURN_IF_ERROR(connection.CheckWritable());
    // A role that may not end sessions can serve all the same.
    const auto ended =
        storage::EndStrandedSessions(connection, storage::DatabaseOptions().statement_timeout);
    if (ended.value_or(0) > 0) Log(Level::kWarning, "ended a stranded session");
    return absl::OkStatus();
  }

  // The poll for new keys and packs is the check on the database too.
  void KeepFresh() {
    if (ports_.certificates != nullptr) ports_.certificates->Reload();
    const absl::Status status = Refresh(polling_);
    const absl::MutexLock lock(&mutex_);
    if (std::exchange(database_status_, status).ok() == status.ok()) return;
    if (!draining_) grpc_->SetServing(status.ok());
    if (status.ok()) {
      Log(Level::kInfo, "database is back");
    } else {
      Log(Level::kError, "database is down", {{"error", status.message()}});
    }
  }

  const Ports ports_;
  const Store store_;
  const absl::Duration drain_delay_;
  const ConsoleFiles console_;
  Backend backend_;
  std::unique_ptr<Chore> journal_keeper_;
  std::unique_ptr<Chore> ladder_keeper_;
  const std::string own_secret_;
  Gate gate_;

  absl::Mutex mutex_;
  absl::Status database_status_ ABSL_GUARDED_BY(mutex_);
  bool draining_ ABSL_GUARDED_BY(mutex_) = false;

  std::unique_ptr<GrpcServer> grpc_;
  std::unique_ptr<Gateway> gateway_;
  std::unique_ptr<HttpServer> monitor_;
  storage::Connection polling_{*store_.database};
  std::optional<Chore> refresher_;
};

}  // namespace

absl::StatusOr<std::string> Migrate(const StoreOptions& options, bool complete) {
  ASSIGN_OR_RETURN(const Store store, OpenStore(options));
  storage::Connection connection(*store.database);
  if (complete) {
    RETURN_IF_ERROR(connection.Transact(
        [&] { return storage::CompleteUpgrade(connection, "this would complete the upgrade"); }));
  }
  ASSIGN_OR_RETURN(const bool is_complete, connection.CheckUpgrade());
  return absl::StrCat(
      "The schema of ", store.description, " is up to date, at version ",
      storage::Database::SchemaVersion(), ".",
      is_complete ? "" : "\nRelease 1.0.0 can still serve it. Once none does, add --complete.");
}

absl::StatusOr<std::unique_ptr<Replica>> Replica::Start(const ReplicaOptions& options) {
  // The ports come first, since trying them is quick and leaves nothing behind.
  ASSIGN_OR_RETURN(Ports ports, Ports::Choose(options.ports));
  ASSIGN_OR_RETURN(Store store, OpenStore(options.store));
  auto replica = std::make_unique<RunningReplica>(std::move(ports), std::move(store), options);
  RETURN_IF_ERROR(replica->LoadRealms(options.content));
  RETURN_IF_ERROR(replica->Listen());
  return replica;
}

}  // namespace arbiter::services
