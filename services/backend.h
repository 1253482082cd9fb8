#ifndef ARBITER_SERVICES_BACKEND_H_
#define ARBITER_SERVICES_BACKEND_H_

#include "absl/synchronization/notification.h"
#include "server/alarms.h"
#include "server/keyring.h"
#include "server/metrics.h"
#include "server/realm_cache.h"
#include "server/worker_pool.h"
#include "services/dispatcher.h"
#include "services/game_meter.h"
#include "services/oddsmaker.h"
#include "storage/committer.h"
#include "storage/database.h"
#include "storage/large_entries.h"
#include "storage/reader.h"

namespace arbiter::services {

// What handlers work with. It outlives every call. Thread-safe.
struct Backend {
  Backend(storage::Database& opened, Rulesets rulesets);
  ~Backend();

  // Returns once no callback is running or will run. The destructor does it too.
  void Stop();

  storage::Database& database;
  const CommandTable commands;
  Metrics metrics;
  GameMeter game;
  Keyring keyring;
  RealmCache realms;
  storage::LargeEntries large_entries;
  Alarms alarms;
  storage::Committer committer;
  // For queries that a game waits on.
  storage::Reader reader;
  // For work that may take seconds, such as checking a pack or scanning a realm.
  storage::Reader slow_reader;
  // For leaderboards, which slow down when commits leave no time to keep the ladder.
  storage::Reader ranker;
  // For the polls of journal watches.
  storage::Reader watcher;
  // For audits, which may take hours, and so go one at a time.
  storage::Reader auditor;
  // For the reads of the journal that meet a large entry.
  storage::Reader large_reader;
  // For the searches, reports and undos of support staff.
  storage::Reader support;
  // For erasures, which read a whole realm, and so go one at a time.
  storage::Reader eraser;
  // Tells work that would take long to give up.
  absl::Notification stopping;
  Oddsmaker oddsmaker;
  // For the long work of commands, which simulations must not crowd out.
  WorkerPool command_workers;
  // For loading drafts, which cannot be paused, and may take as much memory as a pack does.
  WorkerPool lab_workers;
  Dispatcher dispatcher;
};

}  // namespace arbiter::services

#endif  // ARBITER_SERVICES_BACKEND_H_
