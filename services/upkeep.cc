#include "services/upkeep.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "rules/engine/journal/facts.h"
#include "rules/engine/journal/ledger.h"
#include "server/log.h"
#include "storage/journal_index.h"
#include "storage/journal_watch.h"
#include "storage/ladder.h"
#include "storage/realm_deletion.h"

namespace arbiter::services {
namespace {

using ::arbiter::storage::Connection;
using ::arbiter::storage::LadderSweep;
using Pause = absl::StatusOr<absl::Duration>;

constexpr absl::Duration kIdlePause = absl::Seconds(1);

// A search first takes in what has been committed since, so this is short.
constexpr absl::Duration kJournalPause = absl::Milliseconds(500);
// As a multiple of the time that a step on a deleted realm took.
constexpr int kRestFromClearing = 4;

absl::StatusOr<bool> IndexSome(Connection& connection, storage::LargeEntries& large_entries) {
  absl::StatusOr<bool> more =
      storage::IndexSome(connection, journal::FactsOf, storage::Reach::kSmall);
  if (!storage::IsTooLargeToReach(more.status())) return more;
  const storage::LargeEntries::Turn turn(large_entries);
  return storage::IndexSome(connection, journal::FactsOf, storage::Reach::kAny);
}

// Gives `step` a connection of its own, and logs the first of each run of failures.
std::unique_ptr<Chore> Keep(const char* name, storage::Database& database,
                            absl::string_view complaint,
                            absl::AnyInvocable<Pause(Connection&)> step) {
  return std::make_unique<Chore>(name, kIdlePause,
                                 [connection = std::make_unique<Connection>(database), complaint,
                                  step = std::move(step), working = true]() mutable {
                                   const Pause pause = step(*connection);
                                   if (std::exchange(working, pause.ok()) && !pause.ok()) {
                                     Log(Level::kWarning, complaint,
                                         {{"error", pause.status().message()}});
                                   }
                                   return pause.value_or(kIdlePause);
                                 });
}

absl::Duration PauseAfter(const LadderSweep::Progress& step, absl::Duration took,
                          double entries_per_second) {
  // Above this rate, a player who is put on the ladder will soon have moved again, and commits have
  // a better use for the time.
  constexpr double kBusyEntriesPerSecond = 3000;
  // As multiples of the time that the step took.
  constexpr double kBusyRest = 30;
  constexpr double kQuietRest = 0.25;
  if (step.movers == 0) return absl::Milliseconds(250);
  // An import is busy too, but each of its players needs a place only once.
  const bool busy = entries_per_second > kBusyEntriesPerSecond && 2 * step.newcomers < step.movers;
  return std::min(took * (busy ? kBusyRest : kQuietRest), absl::Seconds(2));
}

}  // namespace

std::unique_ptr<Chore> KeepJournal(Backend& backend, const storage::Retention& retention) {
  auto& pruned = backend.metrics.Counter("arbiter_journal_pruned_entries_total",
                                         "Journal entries that this replica has pruned.");
  auto& watch_lag =
      backend.metrics.Gauge("arbiter_journal_watch_lag_seconds",
                            "How long an open transaction has kept an entry from watches.");
  auto step = [&, retention,
               pruner = storage::Pruner(retention, journal::PostingsOf, backend.large_entries),
               sweep = storage::RealmSweep()](Connection& connection) mutable -> Pause {
    ASSIGN_OR_RETURN(const absl::Duration lag, storage::GetWatchLag(connection));
    watch_lag.Set(absl::ToDoubleSeconds(lag));
    ASSIGN_OR_RETURN(const bool more_to_index, IndexSome(connection, backend.large_entries));
    ASSIGN_OR_RETURN(const storage::Pruner::Progress progress, pruner.PruneSome(connection));
    pruned.Increment(progress.entries);
    ASSIGN_OR_RETURN(const bool more_of_index, storage::PruneIndex(connection, retention));
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(const bool more_to_clear, sweep.Step(connection));
    if (more_to_index || progress.more || more_of_index) return absl::ZeroDuration();
    return more_to_clear ? std::min((absl::Now() - start) * kRestFromClearing, kJournalPause)
                         : kJournalPause;
  };
  return Keep("journal", backend.database, "cannot prune the journal", std::move(step));
}

std::unique_ptr<Chore> KeepLadder(storage::Database& database) {
  auto step = [sweep = LadderSweep(), entries = int64_t{0},
               began = absl::InfinitePast()](Connection& connection) mutable -> Pause {
    const absl::Time began_before = std::exchange(began, absl::Now());
    ASSIGN_OR_RETURN(const LadderSweep::Progress progress, sweep.Step(connection));
    const auto news =
        static_cast<double>(progress.entries - std::exchange(entries, progress.entries));
    return PauseAfter(progress, absl::Now() - began,
                      news / absl::ToDoubleSeconds(began - began_before));
  };
  return Keep("ladder", database, "cannot keep up the leaderboards", std::move(step));
}

}  // namespace arbiter::services
