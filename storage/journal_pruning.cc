#include "storage/journal_pruning.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/time/clock.h"
#include "base/digest.h"
#include "base/status_macros.h"
#include "storage/advisory_locks.h"
#include "storage/entry_codec.h"
#include "storage/era.h"
#include "storage/opening_balances.h"
#include "storage/snapshot.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {
namespace {

// What a step takes of each of the two classes of entry. From its first write it holds watches
// back, so it also ends with the entry that brings it to so many accounts or rows of other tables.
constexpr int32_t kEntriesPerStep = 4000;
constexpr size_t kBytesPerStep = size_t{4} << 20U;
constexpr size_t kAccountsPerStep = 16'000;
constexpr size_t kFurtherRowsPerStep = 5000;
// One entry may take many statements.
constexpr size_t kRowsPerStatement = 2000;

// A shelf is settled for every so many accounts that are shelved, and else once it is this old.
constexpr size_t kAccountsPerSettling = 16'000;
constexpr absl::Duration kLongestOnShelf = absl::Minutes(10);

// As a multiple of the time that a step from the very beginning has taken.
constexpr int kPauseBetweenRewinds = 50;

// False if another replica is pruning.
absl::StatusOr<bool> TakeLock(Connection& connection) {
  RETURN_IF_ERROR(PreferIndexes(connection));
  return TryLock(connection, Duty::kPruning);
}

}  // namespace

// One transaction: the entries that go, and what stays of them.
class Pruner::Step {
 public:
  Step(Connection& connection, const PostingsOfEntry& postings_of, Reach reach)
      : connection_(connection), postings_of_(postings_of), reach_(reach) {}

  int size() const { return size_; }
  size_t accounts() const { return sums_.accounts(); }
  bool left_some() const { return left_some_; }
  // Whether it had to stop at an entry that is beyond its reach.
  bool met_large_entry() const { return met_large_entry_; }

  // Moves the watermarks on.
  absl::Status Run(Terms& terms) {
    ASSIGN_OR_RETURN(const bool locked, TakeLock(connection_));
    if (!locked) return absl::OkStatus();
    for (Term& term : terms) RETURN_IF_ERROR(Gather(term));
    RETURN_IF_ERROR(RemoveLooseLinks(terms.front().length));
    if (size_ == 0) return absl::OkStatus();
    RETURN_IF_ERROR(RemoveEntries());
    RETURN_IF_ERROR(RemoveFurtherRows());
    return connection_.database().upgrade_complete() ? sums_.Shelve(connection_)
                                                     : sums_.Settle(connection_);
  }

 private:
  absl::Status Gather(Term& term) {
    // An entry stays until it is indexed, and watches can have seen it. IS TRUE keeps the planner
    // off the index by transaction.
    constexpr char kQuery[] = R"sql(
        SELECT realm, request, ordinal, ctid AS place, body, write_time FROM arbiter.journal
        WHERE lasting = $1::bool AND write_time >= $2::timestamptz
          AND write_time < now() - $3::int8 * interval '1 millisecond'
          AND (xid < (SELECT least(horizon, (SELECT xid FROM arbiter.indexed_through))::text::xid8
                      FROM arbiter.current_era)) IS TRUE
        ORDER BY write_time LIMIT $4::int4)sql";
    ASSIGN_OR_RETURN(
        const FetchedEntries fetched,
        FetchEntries(connection_, SelectEntries(kQuery, "write_time"), kEntriesPerStep,
                     term.lasting, term.watermark, absl::ToInt64Milliseconds(term.length)));
    ByteBudget budget(kBytesPerStep);
    const size_t most_accounts = accounts() + kAccountsPerStep;
    const size_t most_rows = further_rows_.size() + kFurtherRowsPerStep;
    const StoredEntry* last = nullptr;
    v1::JournalEntry entry;
    for (const StoredEntry& stored : fetched.entries) {
      if (accounts() >= most_accounts || further_rows_.size() >= most_rows ||
          !budget.Spend(stored.bytes())) {
        break;
      }
      const absl::Status loaded = stored.LoadInto(entry, connection_, reach_);
      if (IsTooLargeToReach(loaded)) {
        met_large_entry_ = true;
        break;
      }
      if (loaded.ok()) {
        Add(stored, entry);
        last = &stored;
      } else {
        // If it was the database that failed, so does this.
        RETURN_IF_ERROR(Postpone(stored));
      }
    }
    left_some_ |= fetched.more || (!fetched.entries.empty() && last != &fetched.entries.back());
    return last != nullptr ? MoveWatermark(term, *last) : absl::OkStatus();
  }

  absl::Status MoveWatermark(Term& term, const StoredEntry& last) {
    constexpr char kSql[] = R"sql(
        SELECT (extract(epoch FROM write_time) * 1e6)::int8 FROM arbiter.journal
        WHERE ctid = $1::text::tid)sql";
    ASSIGN_OR_RETURN(const ResultRows rows,
                     connection_.Execute(kSql, last.row().String(StoredEntry::kPlace)));
    for (const ResultRow& row : rows) term.watermark = absl::FromUnixMicros(row.Int(0));
    return absl::OkStatus();
  }

  void Add(const StoredEntry& stored, const v1::JournalEntry& entry) {
    ++size_;
    addresses_.Add(stored.row().String(StoredEntry::kPlace));
    const RealmKey realm = stored.realm();
    for (int i = 2; i < entry.rows_size(); ++i) {
      further_rows_.emplace_back(HistoryKey(realm, entry.rows(i).kind(), entry.rows(i).id()),
                                 stored.ordinal());
    }
    for (const v1::Posting& posting : postings_of_(entry)) {
      sums_.Add(realm, posting.account().SerializeAsString(), posting.amount());
    }
  }

  absl::Status Postpone(const StoredEntry& stored) {
    constexpr char kSql[] =
        "UPDATE arbiter.journal SET write_time = now() WHERE ctid = $1::text::tid";
    return connection_.Execute(kSql, stored.row().String(StoredEntry::kPlace)).status();
  }

  absl::Status RemoveEntries() {
    constexpr char kSql[] = R"sql(
        WITH gone AS (
          DELETE FROM arbiter.journal WHERE ctid = ANY ($1::text[]::tid[])
          RETURNING realm, xid, ordinal),
        zeroed AS (
          DELETE FROM arbiter.zeroed_entries
          WHERE ordinal = ANY (ARRAY(SELECT ordinal FROM gone WHERE xid = '0')))
        INSERT INTO arbiter.pruned_through AS p (realm, xid, ordinal)
        SELECT DISTINCT ON (realm) realm, xid, ordinal FROM gone
        ORDER BY realm, xid DESC, ordinal DESC
        ON CONFLICT (realm) DO UPDATE SET xid = excluded.xid, ordinal = excluded.ordinal
        WHERE (excluded.xid, excluded.ordinal) > (p.xid, p.ordinal))sql";
    return connection_.Execute(kSql, addresses_).status();
  }

  absl::Status RemoveFurtherRows() {
    constexpr char kSql[] = R"sql(
        DELETE FROM arbiter.further_rows f USING unnest($1::int8[], $2::int8[]) AS k (key, ordinal)
        WHERE (f.history_key, f.ordinal) = (k.key, k.ordinal))sql";
    while (!further_rows_.empty()) {
      Array<int64_t> keys;
      Array<int64_t> ordinals;
      for (size_t i = std::min(further_rows_.size(), kRowsPerStatement); i > 0; --i) {
        keys.Add(further_rows_.back().first);
        ordinals.Add(further_rows_.back().second);
        further_rows_.pop_back();
      }
      RETURN_IF_ERROR(connection_.Execute(kSql, keys, ordinals).status());
    }
    return absl::OkStatus();
  }

  // Their chains are as old, and so are gone.
  absl::Status RemoveLooseLinks(absl::Duration term) {
    constexpr char kSql[] = R"sql(
        DELETE FROM arbiter.loose_links WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM arbiter.loose_links
          WHERE write_time < now() - $1::int8 * interval '1 millisecond'
          ORDER BY write_time LIMIT $2::int4 FOR UPDATE SKIP LOCKED)))sql";
    return connection_.Execute(kSql, absl::ToInt64Milliseconds(term), kEntriesPerStep).status();
  }

  Connection& connection_;
  const PostingsOfEntry& postings_of_;
  const Reach reach_;
  int size_ = 0;
  bool left_some_ = false;
  bool met_large_entry_ = false;
  Array<absl::string_view> addresses_;
  // A history key and an ordinal each.
  std::vector<std::pair<int64_t, int64_t>> further_rows_;
  BalanceSums sums_;
};

absl::StatusOr<Pruner::Progress> Pruner::PruneSome(Connection& connection) {
  RETURN_IF_ERROR(EnsureEra(connection));
  Progress progress;
  RETURN_IF_ERROR(Take(connection, Reach::kSmall, progress));
  RETURN_IF_ERROR(Settle(connection, progress));
  return progress;
}

absl::Status Pruner::Take(Connection& connection, Reach reach, Progress& progress) {
  const absl::Time start = absl::Now();
  const bool rewinds = start >= next_rewind_;
  Terms terms = terms_;
  for (Term& term : terms) term.watermark = rewinds ? kBeginning : term.watermark;

  Step step(connection, postings_of_, reach);
  RETURN_IF_ERROR(
      connection.Transact([&] { return step.Run(terms); },
                          {.statement_timeout = PatienceFor(rewinds ? Reach::kAny : reach)}));
  terms_ = terms;
  if (rewinds) next_rewind_ = start + kPauseBetweenRewinds * (absl::Now() - start);
  accounts_shelved_ += step.accounts();
  progress.entries += step.size();
  progress.more = step.left_some();
  if (!step.met_large_entry()) return absl::OkStatus();

  // Outside a transaction, so that other replicas may prune while this one waits.
  const LargeEntries::Turn turn(large_entries_);
  return Take(connection, Reach::kAny, progress);
}

absl::Status Pruner::Settle(Connection& connection, Progress& progress) {
  const bool due = accounts_shelved_ >= kAccountsPerSettling;
  if (due) accounts_shelved_ -= kAccountsPerSettling;
  return connection.Transact([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const bool locked, TakeLock(connection));
    if (!locked) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool settled,
                     SettleOneShelf(connection, due ? absl::ZeroDuration() : kLongestOnShelf));
    progress.more |= settled && !due;
    return absl::OkStatus();
  });
}

}  // namespace arbiter::storage
