#include "storage/erasure.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "storage/advisory_locks.h"
#include "storage/entry_codec.h"
#include "storage/in_steps.h"
#include "storage/opening_balances.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {
namespace {

constexpr int32_t kRowsPerStep = 2000;

// Unless it has been pruned or changed since it was read.
absl::Status Replace(Connection& connection, const StoredEntry& stored,
                     const v1::JournalEntry& before, const v1::JournalEntry& after,
                     const PostingsOfEntry& postings_of) {
  constexpr char kEntry[] = R"sql(
      UPDATE arbiter.journal
      SET body = $4::bytea, first_row = CASE WHEN first_row IS NOT NULL THEN ($5::int8[])[1] END,
          second_row = CASE WHEN second_row IS NOT NULL THEN $5[2] END
      WHERE (realm, request) = ($1::int4, $2::uuid) AND xmin::text = $3::text RETURNING 1)sql";
  constexpr char kFurtherRow[] = R"sql(
      UPDATE arbiter.further_rows SET history_key = $3::int8
      WHERE (history_key, ordinal) = ($1::int8, $2::int8))sql";
  const RealmKey realm = stored.realm();
  const auto key_of = [&](const v1::RowVersion& row) {
    return HistoryKey(realm, row.kind(), row.id());
  };
  Array<int64_t> keys;
  for (const v1::RowVersion& row : after.rows()) keys.Add(key_of(row));
  RETURN_IF_ERROR(Lock(connection, Duty::kPruning));
  ASSIGN_OR_RETURN(
      const ResultRows replaced,
      connection.Execute(kEntry, realm, stored.request(), stored.row().String(StoredEntry::kPlace),
                         Bytes{PackEntry(after)}, keys));
  if (replaced.empty()) return absl::AbortedError("the entry has changed");
  for (int i = 2; i < after.rows_size(); ++i) {
    if (before.rows(i).id() == after.rows(i).id()) continue;
    RETURN_IF_ERROR(
        connection
            .Execute(kFurtherRow, key_of(before.rows(i)), stored.ordinal(), key_of(after.rows(i)))
            .status());
  }
  BalanceSums difference;
  for (const auto& [entry, sign] : {std::pair(&before, 1), std::pair(&after, -1)}) {
    for (const v1::Posting& posting : postings_of(*entry)) {
      difference.Add(realm, posting.account().SerializeAsString(), sign * posting.amount());
    }
  }
  return difference.Settle(connection);
}

// What cannot be decoded is left for the audit to name.
absl::Status Rewrite(Connection& connection, const StoredEntry& stored,
                     const EntryRewrite& rewrite) {
  const absl::StatusOr<std::string> serialized = stored.Serialized(connection);
  if (!serialized.ok())
    return FaultOf(serialized.status()) == Fault::kData ? absl::OkStatus() : serialized.status();
  if (!absl::StrContains(absl::AsciiStrToLower(*serialized), absl::AsciiStrToLower(rewrite.bytes)))
    return absl::OkStatus();
  v1::JournalEntry before;
  if (!ParseEntry(*serialized, before).ok()) return absl::OkStatus();
  v1::JournalEntry after = before;
  if (!rewrite.rewrite(after, IdOfKey(stored.request()))) return absl::OkStatus();
  return connection.Transact(
      [&] { return Replace(connection, stored, before, after, rewrite.postings_of); },
      {.statement_timeout = PatienceFor(Reach::kAny)});
}

}  // namespace

absl::Status ForEachRowWith(Connection& connection, RealmKey realm, absl::string_view bytes,
                            const std::function<absl::Status(const RowKey&)>& visit,
                            const Pause& go_on) {
  constexpr char kSql[] = R"sql(
      SELECT kind, id, arbiter.may_mention(head, $4::bytea) FROM arbiter.stored_rows
      WHERE realm = $1::int4 AND (kind, id) > ($2::text, $3::text)
      ORDER BY kind, id LIMIT $5::int4)sql";
  for (std::string kind, id;;) {
    ASSIGN_OR_RETURN(const ResultRows rows, ReadSnapshot(connection, [&] {
                       return connection.Execute(kSql, realm, kind, id, Bytes{bytes}, kRowsPerStep);
                     }));
    for (const ResultRow& row : rows) {
      const google::protobuf::Descriptor* type =
          row.Bool(2) ? RowKindNamed(row.String(0)) : nullptr;
      if (type != nullptr) RETURN_IF_ERROR(visit({type, row.String(1)}));
    }
    if (std::ssize(rows) < kRowsPerStep) return absl::OkStatus();
    kind = rows.back().String(0);
    id = rows.back().String(1);
    RETURN_IF_ERROR(go_on());
  }
}

absl::Status RewriteEntries(Connection& connection, RealmKey realm, const EntryRewrite& rewrite,
                            LargeEntries& large_entries, const Pause& go_on) {
  constexpr char kQuery[] = R"sql(
      SELECT realm, request, ordinal, xmin AS place, body FROM arbiter.journal
      WHERE realm = $1::int4 AND request > $2::uuid ORDER BY request LIMIT $3::int4)sql";
  const std::string sql = SelectEntries(kQuery, "request");
  Digest after = {};
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(const FetchedEntries fetched, ReadSnapshot(connection, [&] {
                       return FetchEntries(connection, sql, kRowsPerStep, realm, after);
                     }));
    more = fetched.more;
    for (const StoredEntry& stored : fetched.entries) {
      std::optional<LargeEntries::Turn> turn;
      if (stored.large()) turn.emplace(large_entries);
      const absl::Status status = Rewrite(connection, stored, rewrite);
      if (absl::IsAborted(status)) {
        more = true;  // It is read again.
        break;
      }
      RETURN_IF_ERROR(status);
      after = stored.request();
    }
    RETURN_IF_ERROR(go_on());
  }
  return absl::OkStatus();
}

absl::Status RemoveTraces(Connection& connection, RealmKey realm, absl::string_view profile_id,
                          const Pause& go_on) {
  constexpr char kSql[] = R"sql(
      WITH unlinked AS (
        DELETE FROM arbiter.loose_links
        WHERE realm = $1::int4 AND kind IN ('Profile', 'ProfileData') AND id = $2::text)
      SELECT arbiter.rank_movers(ARRAY[$1], ARRAY[$2]))sql";
  RETURN_IF_ERROR(connection.Transact([&] {
    RETURN_IF_ERROR(Lock(connection, Duty::kLadder));
    return connection.Execute(kSql, realm, profile_id).status();
  }));
  const absl::Time start = absl::Now();
  const auto settle = [&]() -> absl::StatusOr<bool> {
    RETURN_IF_ERROR(Lock(connection, Duty::kPruning));
    // Not what has been shelved meanwhile, which would never end.
    return SettleOneShelf(connection,
                          std::max(absl::Now() - start - absl::Seconds(1), absl::ZeroDuration()));
  };
  return InSteps(connection, settle, go_on);
}

}  // namespace arbiter::storage
