#include "storage/stored_entry.h"

#include <algorithm>

#include "absl/strings/substitute.h"
#include "base/status_macros.h"
#include "storage/entry_codec.h"
#include "storage/freed_memory.h"

namespace arbiter::storage {
namespace {

enum Column : uint8_t { kRealm, kRequest, kOrdinal, kStoredBytes = 4, kFirstSlice };

// As stored. A statement ends with the entry that reaches it.
constexpr size_t kStatementBytes = size_t{1} << 20U;
// The most of one body in one statement. An entry that is not large comes in one.
constexpr size_t kSliceBytes = kLargeBytes;

}  // namespace

StoredEntry::StoredEntry(ResultRow row)
    : row_(std::move(row)),
      bytes_(std::max(stored_bytes(), UnpackedSize(row_.String(kFirstSlice)))) {}

RealmKey StoredEntry::realm() const { return static_cast<RealmKey>(row_.Int(kRealm)); }
Digest StoredEntry::request() const { return DigestFrom(row_.String(kRequest)); }
int64_t StoredEntry::ordinal() const { return row_.Int(kOrdinal); }
bool StoredEntry::has_body() const { return !row_.IsNull(kStoredBytes); }
size_t StoredEntry::stored_bytes() const { return row_.Int(kStoredBytes); }

absl::StatusOr<v1::JournalEntry> StoredEntry::Load(Connection& connection, Reach reach) const {
  v1::JournalEntry entry;
  RETURN_IF_ERROR(LoadInto(entry, connection, reach));
  return entry;
}

absl::Status StoredEntry::LoadInto(v1::JournalEntry& entry, Connection& connection,
                                   Reach reach) const {
  if (!large()) {
    ASSIGN_OR_RETURN(const std::string serialized, DecompressEntry(row_.String(kFirstSlice)));
    return ParseEntry(serialized, entry);
  }
  if (reach == Reach::kSmall) return TooLargeToReach();
  // Of the body, the serialized entry and the message, at most two are in memory at once.
  ASSIGN_OR_RETURN(std::string serialized, Serialized(connection));
  ReturnFreedMemory();
  absl::Status parsed = ParseEntry(serialized, entry);
  std::string().swap(serialized);
  ReturnFreedMemory();
  return parsed;
}

absl::StatusOr<std::string> StoredEntry::Serialized(Connection& connection) const {
  constexpr char kSql[] = R"sql(
      SELECT substring(body, $3::int4 + 1, $4::int4) FROM arbiter.journal
      WHERE realm = $1::int4 AND request = $2::uuid)sql";
  std::string body;
  body.reserve(stored_bytes());
  body.append(row_.String(kFirstSlice));
  for (size_t offset = kSliceBytes; offset < stored_bytes(); offset += kSliceBytes) {
    ASSIGN_OR_RETURN(const ResultRows rows,
                     connection.Execute(kSql, realm(), request(), static_cast<int32_t>(offset),
                                        static_cast<int32_t>(kSliceBytes)));
    if (rows.empty()) return Corrupt("a journal entry");
    body.append(rows.front().String(0));
  }
  return DecompressEntry(body);
}

std::string SelectEntries(absl::string_view query, absl::string_view order) {
  // PostgreSQL knows a body's length without reading it.
  constexpr absl::string_view kSql = R"sql(
      SELECT realm, uuid_send(request), ordinal, place, octet_length(body), substring(body, 1, $2)
      FROM (SELECT *, sum(octet_length(body)) OVER earlier AS bytes_before FROM ($0) AS wanted
            WINDOW earlier AS (ORDER BY $1 ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
           ) AS weighed
      WHERE coalesce(bytes_before, 0) < $3 ORDER BY $1)sql";
  return absl::Substitute(kSql, query, order, kSliceBytes, kStatementBytes);
}

FetchedEntries EntriesIn(ResultRows rows, int32_t limit) {
  FetchedEntries fetched;
  size_t bytes = 0;
  for (ResultRow& row : rows) bytes += fetched.entries.emplace_back(std::move(row)).stored_bytes();
  fetched.more = std::ssize(rows) == limit || bytes >= kStatementBytes;
  return fetched;
}

}  // namespace arbiter::storage
