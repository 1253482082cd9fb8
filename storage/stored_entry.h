// Fetching entries in bounded statements and bounded memory. Most entries are a few hundred bytes,
// but one that deletes a well-stocked profile may be tens of megabytes.

#ifndef ARBITER_STORAGE_STORED_ENTRY_H_
#define ARBITER_STORAGE_STORED_ENTRY_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "arbiter/v1/journal.pb.h"
#include "base/digest.h"
#include "storage/connection.h"
#include "storage/large_entries.h"

namespace arbiter::storage {

// A row of the journal, with as much of its body as came with it.
class StoredEntry {
 public:
  // From a statement made by SelectEntries.
  explicit StoredEntry(ResultRow row);

  RealmKey realm() const;
  Digest request() const;
  int64_t ordinal() const;
  const ResultRow& row() const { return row_; }
  // The column of row() that holds the query's `place`.
  static constexpr size_t kPlace = 3;

  // False if the query gave it a null body.
  bool has_body() const;
  size_t stored_bytes() const;
  // Once it is unpacked, which is what reading it costs.
  size_t bytes() const { return bytes_; }
  bool large() const { return bytes_ > kLargeBytes; }

  // Fails with TooLargeToReach() if it is large and beyond `reach`. Only a large one needs more
  // statements, so load that in the transaction that selected it.
  absl::StatusOr<v1::JournalEntry> Load(Connection& connection, Reach reach) const;
  // Faster for one entry after another, since it keeps the memory of the last.
  absl::Status LoadInto(v1::JournalEntry& entry, Connection& connection, Reach reach) const;

  // The first half of that, whatever its size.
  absl::StatusOr<std::string> Serialized(Connection& connection) const;

 private:
  ResultRow row_;
  size_t bytes_;
};

// Makes a statement for FetchEntries of a query that has a LIMIT, and the columns `realm`,
// `request`, `ordinal`, `body`, and a `place` of its own choice. `order` repeats its ORDER BY.
std::string SelectEntries(absl::string_view query, absl::string_view order);

struct FetchedEntries {
  // The query's first rows: about a megabyte of them, and at least one if it has any.
  std::vector<StoredEntry> entries;
  // False if the query ended short of its limit, and these are all of its rows.
  bool more = false;
};
FetchedEntries EntriesIn(ResultRows rows, int32_t limit);

// `limit` is the statement's last parameter.
template <typename... Values>
absl::StatusOr<FetchedEntries> FetchEntries(Connection& connection, const std::string& sql,
                                            int32_t limit, const Values&... values) {
  absl::StatusOr<ResultRows> rows = connection.Execute(sql, values..., limit);
  if (!rows.ok()) return rows.status();
  return EntriesIn(*std::move(rows), limit);
}

// How much one page or one step may unpack. Its first entry always fits, so that it gets on.
class ByteBudget {
 public:
  explicit ByteBudget(size_t bytes) : limit_(bytes) {}

  // Spends nothing if it returns false.
  bool Spend(size_t bytes) {
    if (spent_ > 0 && spent_ + bytes > limit_) return false;
    spent_ += bytes;
    return true;
  }

 private:
  const size_t limit_;
  size_t spent_ = 0;
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_STORED_ENTRY_H_
