#include "storage/realm_scan.h"

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/digest.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "storage/opening_balances.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {
namespace {

constexpr int32_t kRowsPerStatement = 250;
constexpr int32_t kPieceBytes = 8192;

absl::Status ScanEntries(Connection& connection, RealmKey realm, LargeEntries& large_entries,
                         const RealmVisitor& visit) {
  constexpr char kQuery[] = R"sql(
      SELECT realm, request, ordinal, NULL AS place, body FROM arbiter.journal
      WHERE realm = $1::int4 AND request > $2::uuid ORDER BY request LIMIT $3::int4)sql";
  const std::string sql = SelectEntries(kQuery, "request");
  for (Digest after = {};;) {
    ASSIGN_OR_RETURN(const FetchedEntries fetched,
                     FetchEntries(connection, sql, kRowsPerStatement, realm, after));
    for (const StoredEntry& stored : fetched.entries) {
      std::optional<LargeEntries::Turn> turn;
      if (stored.large()) turn.emplace(large_entries);
      const absl::StatusOr<v1::JournalEntry> entry = stored.Load(connection, Reach::kAny);
      if (!entry.ok() && FaultOf(entry.status()) != Fault::kData) return entry.status();
      RETURN_IF_ERROR(
          entry.ok() ? visit.entry(*entry)
                     : visit.unreadable(absl::StrCat("the entry with ordinal ", stored.ordinal())));
    }
    if (!fetched.more) return absl::OkStatus();
    after = fetched.entries.back().request();
  }
}

bool ParseRankedXp(const std::string& json, std::map<std::string, int64_t>& ranked) {
  google::protobuf::Struct skills;
  if (!google::protobuf::util::JsonStringToMessage(json, &skills).ok()) return false;
  for (const auto& [skill, milli_xp] : skills.fields()) {
    ranked[skill] = std::llround(milli_xp.number_value());
  }
  return true;
}

absl::Status VisitProfile(const std::string& id, const std::string& ranked_json,
                          const std::string& state, const RealmVisitor& visit) {
  v1::Profile profile;
  std::map<std::string, int64_t> ranked;
  if (!profile.ParseFromString(state) || !ParseRankedXp(ranked_json, ranked)) {
    return visit.unreadable(absl::StrCat("the profile ", Quoted(id)));
  }
  // A row that was copied by hand has the id of its original inside.
  profile.set_profile_id(id);
  return visit.profile(profile, ranked);
}

absl::Status ScanProfiles(Connection& connection, RealmKey realm, LargeEntries& large_entries,
                          const RealmVisitor& visit) {
  // A profile's size is known only once the view has put it together. With a cursor that happens
  // once, however many statements its pieces take. OFFSET 0 keeps it from happening for each piece.
  constexpr char kDeclare[] = R"sql(
      DECLARE pieces NO SCROLL CURSOR FOR
      SELECT substring(state, at + 1, $2::int4), octet_length(state), id,
             CASE WHEN at + $2::int4 >= octet_length(state) THEN coalesce(milli_xp, '{}') END
      FROM (SELECT id, milli_xp, state || '' AS state FROM arbiter.whole_rows
            WHERE realm = $1::int4 AND kind = 'Profile' OFFSET 0) AS profiles,
           generate_series(0, greatest(octet_length(state) - 1, 0), $2::int4) AS at)sql";
  enum Column : uint8_t { kPiece, kSize, kId, kRankedXpIfLast };
  RETURN_IF_ERROR(connection.Execute(kDeclare, realm, kPieceBytes).status());
  const std::string fetch = absl::StrCat("FETCH ", kRowsPerStatement, " FROM pieces");
  std::optional<LargeEntries::Turn> turn;
  std::string state;
  while (true) {
    ASSIGN_OR_RETURN(const ResultRows rows, connection.Execute(fetch));
    for (const ResultRow& row : rows) {
      if (state.empty()) {
        const auto size = static_cast<size_t>(row.Int(kSize));
        if (size > kLargeBytes) turn.emplace(large_entries);
        state.reserve(size);
      }
      state.append(row.String(kPiece));
      if (row.IsNull(kRankedXpIfLast)) continue;
      RETURN_IF_ERROR(VisitProfile(row.String(kId), row.String(kRankedXpIfLast),
                                   std::exchange(state, {}), visit));
      turn.reset();
    }
    if (std::ssize(rows) < kRowsPerStatement) return connection.Execute("CLOSE pieces").status();
  }
}

}  // namespace

absl::Status ScanRealm(Connection& connection, RealmKey realm, LargeEntries& large_entries,
                       const RealmVisitor& visit) {
  RETURN_IF_ERROR(ScanEntries(connection, realm, large_entries, visit));
  RETURN_IF_ERROR(
      ScanOpeningBalances(connection, realm, [&](const absl::StatusOr<v1::Posting>& balance) {
        return balance.ok() ? visit.opening_balance(*balance)
                            : visit.unreadable(std::string(balance.status().message()));
      }));
  return ScanProfiles(connection, realm, large_entries, visit);
}

}  // namespace arbiter::storage
