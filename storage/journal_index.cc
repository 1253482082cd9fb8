#include "storage/journal_index.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "storage/advisory_locks.h"
#include "storage/economy.h"
#include "storage/entry_codec.h"
#include "storage/era.h"
#include "storage/index_segment.h"
#include "storage/journal_order.h"
#include "storage/snapshot.h"
#include "storage/staff_log.h"

namespace arbiter::storage {
namespace {

// One step takes in what a busy replica commits during the pause before it.
constexpr int32_t kEntriesPerStep = 8000;
constexpr size_t kBytesPerStep = size_t{16} << 20U;
constexpr absl::Duration kLongestCatchUp = absl::Milliseconds(100);

// One transaction.
class Step {
 public:
  Step(Connection& connection, FactsOfEntry facts_of, Reach reach)
      : connection_(connection), facts_of_(facts_of), reach_(reach) {}

  // Nothing before it is left to take in.
  JournalPlace place() const { return place_; }
  bool more() const { return more_; }

  absl::Status Run(bool waits) {
    const auto run = [&]() -> absl::Status {
      if (waits) RETURN_IF_ERROR(Lock(connection_, Duty::kIndexing));
      ASSIGN_OR_RETURN(const bool locked, TryLock(connection_, Duty::kIndexing));
      if (!locked) return absl::OkStatus();
      RETURN_IF_ERROR(PreferIndexes(connection_));
      RETURN_IF_ERROR(Read());
      return has_news_ ? Write() : absl::OkStatus();
    };
    return connection_.Transact(run, {.statement_timeout = PatienceFor(reach_)});
  }

 private:
  absl::Status Read() {
    // A step that a crash loses is lost whole, and is taken again.
    constexpr char kSql[] = R"sql(
        SELECT xid, ordinal, horizon, set_config('synchronous_commit', 'off', true)
        FROM arbiter.current_era LEFT JOIN arbiter.indexed_through ON true)sql";
    ASSIGN_OR_RETURN(const ResultRows rows, connection_.Execute(kSql));
    if (rows.empty()) return absl::OkStatus();
    const JournalPlace present = {.xid = rows.front().Int(2)};
    place_ = {rows.front().Int(0), rows.front().Int(1)};
    // Pruning spares a transaction until the stored place has left it.
    has_news_ = place_.ordinal != 0;
    // An operator has zeroed the xids of all that was taken in.
    if (place_ > present) place_ = {.xid = 1};

    ASSIGN_OR_RETURN(const FetchedEntries fetched,
                     FetchAfter(connection_, kAllRealms, place_, present, kEntriesPerStep));
    more_ = true;
    ByteBudget budget(kBytesPerStep);
    for (const StoredEntry& stored : fetched.entries) {
      if (!budget.Spend(stored.bytes())) return absl::OkStatus();
      RETURN_IF_ERROR(Take(stored));
      place_ = {stored.row().Int(StoredEntry::kPlace), stored.ordinal()};
    }
    more_ = fetched.more;
    if (!more_) place_ = present;
    return absl::OkStatus();
  }

  absl::Status Take(const StoredEntry& stored) {
    has_news_ = true;
    if (absl::Status status = stored.LoadInto(entry_, connection_, reach_); !status.ok()) {
      // If it was the database that failed, so does the next statement.
      return IsTooLargeToReach(status) ? status : absl::OkStatus();
    }
    const EntryFacts facts = facts_of_(entry_);
    const absl::Time time = std::max(FromProto(entry_.time()), absl::UnixEpoch());
    std::vector<SegmentWriter>& segments = segments_[{stored.realm(), MinuteOf(time)}];
    if (segments.empty() || segments.back().full()) segments.emplace_back();
    segments.back().Add(LinkTo(stored.request()), time, entry_.lasting(), facts.tags);
    economy_.Add(stored.realm(), time, facts.movements);
    if (facts.staff_action) actions_.emplace_back(stored.realm(), *facts.staff_action);
    return absl::OkStatus();
  }

  absl::Status Write() {
    constexpr char kMoveOn[] = R"sql(
        INSERT INTO arbiter.indexed_through (xid, ordinal) VALUES ($1::int8, $2::int8)
        ON CONFLICT (only_row) DO UPDATE SET xid = excluded.xid, ordinal = excluded.ordinal)sql";
    RETURN_IF_ERROR(WriteSegments());
    RETURN_IF_ERROR(economy_.Store(connection_));
    RETURN_IF_ERROR(LogJournalledActions(connection_, actions_));
    return connection_.Execute(kMoveOn, place_.xid, place_.ordinal).status();
  }

  absl::Status WriteSegments() {
    // `owners` has the place of each tag's segment.
    constexpr char kSql[] = R"sql(
        INSERT INTO arbiter.index_segments (realm, minute, ordinary, lasting, tags, rare_tags)
        SELECT realm, minute, nullif(ordinary, ''), nullif(lasting, ''), coalesce(tags, '{}'), rare_tags
        FROM unnest($1::int4[], $2::int8[], $3::bytea[], $4::bytea[])
          WITH ORDINALITY AS s (realm, minute, ordinary, lasting, place)
        LEFT JOIN (SELECT place, array_agg(tag) FILTER (WHERE NOT rare) AS tags,
                          array_agg(tag) FILTER (WHERE rare) AS rare_tags
                   FROM unnest($5::int8[], $6::text[], $7::bool[]) AS t (place, tag, rare)
                   GROUP BY place) AS t USING (place)
        ORDER BY place)sql";
    Array<int32_t> realms;
    Array<int64_t> minutes;
    Array<Bytes> ordinary;
    Array<Bytes> lasting;
    Array<int64_t> owners;
    Array<absl::string_view> tags;
    Array<bool> rare;
    int64_t place = 0;
    for (const auto& [key, segments] : segments_) {
      for (const SegmentWriter& segment : segments) {
        realms.Add(key.first);
        minutes.Add(key.second);
        ordinary.Add({segment.list(/*lasting=*/false)});
        lasting.Add({segment.list(/*lasting=*/true)});
        ++place;
        for (const std::string& tag : segment.tags()) {
          if (!IsStorableText(tag)) continue;
          owners.Add(place);
          tags.Add(tag);
          rare.Add(tag.starts_with(kRareTag));
        }
      }
    }
    return connection_.Execute(kSql, realms, minutes, ordinary, lasting, owners, tags, rare)
        .status();
  }

  Connection& connection_;
  const FactsOfEntry facts_of_;
  const Reach reach_;
  JournalPlace place_;
  bool more_ = false;
  bool has_news_ = false;
  v1::JournalEntry entry_;
  // By realm and minute.
  std::map<std::pair<RealmKey, int64_t>, std::vector<SegmentWriter>> segments_;
  EconomySums economy_;
  std::vector<std::pair<RealmKey, v1::StaffAction>> actions_;
};

}  // namespace

absl::StatusOr<bool> IndexSome(Connection& connection, FactsOfEntry facts_of, Reach reach) {
  RETURN_IF_ERROR(EnsureEra(connection));
  Step step(connection, facts_of, reach);
  RETURN_IF_ERROR(step.Run(/*waits=*/false));
  return step.more();
}

absl::StatusOr<bool> CatchUp(Connection& connection, FactsOfEntry facts_of, Reach reach) {
  const absl::Time deadline = absl::Now() + kLongestCatchUp;
  RETURN_IF_ERROR(EnsureEra(connection));
  ASSIGN_OR_RETURN(const ResultRows last, connection.Execute("SELECT arbiter.highest_xid()"));
  do {
    Step step(connection, facts_of, reach);
    RETURN_IF_ERROR(step.Run(/*waits=*/true));
    if (step.place().xid > last.front().Int(0)) return true;
    // An earlier transaction has yet to end.
    if (!step.more()) absl::SleepFor(absl::Milliseconds(5));
  } while (absl::Now() < deadline);
  return false;
}

absl::StatusOr<bool> PruneIndex(Connection& connection, const Retention& retention) {
  return connection.Transact([&]() -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const bool locked, TryLock(connection, Duty::kIndexing));
    if (!locked) return false;
    ASSIGN_OR_RETURN(const ResultRows more,
                     connection.Execute("SELECT arbiter.prune_index($1::int8, $2::int8)",
                                        absl::ToInt64Milliseconds(retention.ordinary),
                                        absl::ToInt64Milliseconds(retention.lasting)));
    return more.front().Bool(0);
  });
}

}  // namespace arbiter::storage
