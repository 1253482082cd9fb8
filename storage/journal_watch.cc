#include "storage/journal_watch.h"

#include <cstddef>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "storage/entry_codec.h"
#include "storage/era.h"
#include "storage/page.h"
#include "storage/realm_lock.h"
#include "storage/snapshot.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {
namespace {

constexpr int32_t kStretchEntries = 1000;
constexpr size_t kStretchBytes = size_t{1} << 20U;

std::string ListName(RealmKey realm) { return absl::StrCat("watch/", realm); }

// A failover uses the transaction ids of lost commits again, so a place is safe to give out only
// once all before it is replicated.
absl::Status AwaitStandbys(Connection& connection, RealmKey realm) {
  absl::Status status = connection.Transact([&] { return MakeCommitWait(connection, realm); });
  if (status.ok() || FaultOf(status) != Fault::kInDoubt) return status;
  return Error(absl::StatusCode::kUnavailable, "DATABASE_UNAVAILABLE",
               "the database has not confirmed that the latest entries are durable: watch again");
}

absl::Status Expired(absl::string_view cause) {
  return Error(absl::StatusCode::kOutOfRange, "CURSOR_EXPIRED",
               absl::StrCat(cause, ": watch again with from_oldest"));
}

// Runs `read` in a snapshot, with the span that it has.
absl::Status ReadWithSpan(Connection& connection, RealmKey realm, Reach reach,
                          absl::FunctionRef<absl::Status(const JournalSpan&)> read) {
  constexpr char kSql[] = R"sql(
      SELECT p.xid, p.ordinal, horizon
      FROM arbiter.current_era LEFT JOIN arbiter.pruned_through p ON p.realm = $1::int4)sql";
  bool has_era = false;
  const auto attempt = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const ResultRows rows, connection.Execute(kSql, realm));
    has_era = !rows.empty();
    if (!has_era) return absl::OkStatus();
    const ResultRow& row = rows.front();
    return read(
        {.oldest = {.xid = row.Int(0), .ordinal = row.Int(1)}, .present = {.xid = row.Int(2)}});
  };
  RETURN_IF_ERROR(ReadSnapshot(connection, attempt, PatienceFor(reach)));
  if (has_era) return absl::OkStatus();
  RETURN_IF_ERROR(EnsureEra(connection));
  RETURN_IF_ERROR(ReadSnapshot(connection, attempt, PatienceFor(reach)));
  return has_era ? absl::OkStatus() : Corrupt("the journal's era");
}

absl::Status ReadStretch(Connection& connection, RealmKey realm, JournalPlace place,
                         const JournalSpan& span, Reach reach, JournalStretch& stretch) {
  if (place < span.oldest) return Expired("entries after the cursor have been pruned");
  if (place > span.present) return Expired("the cursor is from before a restore");
  ASSIGN_OR_RETURN(const FetchedEntries fetched,
                   FetchAfter(connection, realm, place, span.present, kStretchEntries));
  stretch.more = fetched.more;
  ByteBudget budget(kStretchBytes);
  for (const StoredEntry& stored : fetched.entries) {
    if (stored.has_body() && !budget.Spend(stored.bytes())) {
      stretch.more = true;
      break;
    }
    stretch.end = {.xid = stored.row().Int(StoredEntry::kPlace), .ordinal = stored.ordinal()};
    if (!stored.has_body()) continue;
    ASSIGN_OR_RETURN(v1::JournalEntry entry, stored.Load(connection, reach));
    stretch.entries.push_back({std::move(entry), stretch.end});
  }
  if (!stretch.more) stretch.end = span.present;
  return absl::OkStatus();
}

// A base backup goes on in the same era, and so gives out the places of lost entries again. What
// an earlier era has lost does no harm, unless an operator has since zeroed its places.
absl::Status CheckNotLost(Connection& connection, RealmKey realm, JournalPlace place,
                          const std::string& request_prefix) {
  constexpr char kSql[] = R"sql(
      SELECT FROM arbiter.current_era
      WHERE ($1::int8 >= first_xid OR $2::int8 <= (SELECT max(ordinal) FROM arbiter.zeroed_entries))
        AND NOT EXISTS (SELECT FROM arbiter.journal
                        WHERE xid = $1::text::xid8 AND ordinal = $2::int8
                          AND starts_with(request::text, $3::text)))sql";
  if (place.xid == 0 || place.ordinal == 0) return absl::OkStatus();
  return ReadWithSpan(
      connection, realm, Reach::kSmall, [&](const JournalSpan& span) -> absl::Status {
        if (place <= span.oldest) return absl::OkStatus();
        ASSIGN_OR_RETURN(const ResultRows lost,
                         connection.Execute(kSql, place.xid, place.ordinal, request_prefix));
        return lost.empty() ? absl::OkStatus() : Expired("the cursor is from before a restore");
      });
}

}  // namespace

std::string CursorAt(RealmKey realm, JournalPlace place, absl::string_view request_id) {
  constexpr size_t kDigitsBeforeHyphen = 8;  // In a UUID.
  const std::string request_prefix =
      request_id.empty() ? "" : Hex(RequestKey(request_id)).substr(0, kDigitsBeforeHyphen);
  return PageToken(ListName(realm),
                   absl::StrCat(place.xid, " ", place.ordinal, " ", request_prefix));
}

absl::StatusOr<JournalPlace> PlaceOfCursor(Connection& connection, RealmKey realm,
                                           absl::string_view cursor) {
  std::vector<std::string> parts =
      absl::StrSplit(PlaceOf(ListName(realm), cursor).value_or(""), ' ');
  parts.resize(3);  // 1.0.0 writes, and reads, only the first two.
  JournalPlace place;
  if (!absl::SimpleAtoi(parts[0], &place.xid) || !absl::SimpleAtoi(parts[1], &place.ordinal)) {
    return BadField("cursor", "must be the cursor of an earlier message of this realm's watch");
  }
  RETURN_IF_ERROR(CheckNotLost(connection, realm, place, parts[2]));
  return place;
}

absl::StatusOr<JournalSpan> GetJournalSpan(Connection& connection, RealmKey realm) {
  JournalSpan span;
  RETURN_IF_ERROR(ReadWithSpan(connection, realm, Reach::kSmall, [&](const JournalSpan& read) {
    span = read;
    return absl::OkStatus();
  }));
  RETURN_IF_ERROR(AwaitStandbys(connection, realm));
  return span;
}

absl::StatusOr<JournalStretch> ReadJournalAfter(Connection& connection, RealmKey realm,
                                                JournalPlace place, Reach reach) {
  JournalStretch stretch;
  RETURN_IF_ERROR(ReadWithSpan(connection, realm, reach, [&](const JournalSpan& span) {
    return ReadStretch(connection, realm, place, span, reach, stretch);
  }));
  if (!stretch.entries.empty()) RETURN_IF_ERROR(AwaitStandbys(connection, realm));
  return stretch;
}

absl::StatusOr<absl::Duration> GetWatchLag(Connection& connection) {
  constexpr char kSql[] = R"sql(
      SELECT (extract(epoch FROM clock_timestamp() - write_time) * 1000)::int8 FROM arbiter.journal
      WHERE xid >= (SELECT horizon::text::xid8 FROM arbiter.current_era) ORDER BY xid LIMIT 1)sql";
  ASSIGN_OR_RETURN(const ResultRows rows, connection.Execute(kSql));
  return absl::Milliseconds(rows.empty() ? 0 : rows.front().Int(0));
}

}  // namespace arbiter::storage
