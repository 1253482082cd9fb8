// The order in which the journal is followed as it grows.
//
// Transactions do not commit in the order that they number their entries, so a reader that went by
// those numbers would pass over a late commit. This one goes by transaction id, and stays below the
// oldest transaction that is still running, where nothing more can appear. The ids are
// shifted so that they go on rising in a copy of the database: see the migration `journal_eras`.

#ifndef ARBITER_STORAGE_JOURNAL_ORDER_H_
#define ARBITER_STORAGE_JOURNAL_ORDER_H_

#include <compare>
#include <cstdint>

#include "absl/status/statusor.h"
#include "storage/connection.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {

// Just after the entry with these numbers, which need not exist.
struct JournalPlace {
  friend auto operator<=>(const JournalPlace&, const JournalPlace&) = default;

  int64_t xid = 0;
  int64_t ordinal = 0;
};

inline constexpr RealmKey kAllRealms = 0;

// Up to `limit` entries after `place` and before `present`, with their xid as their `place`.
// Only those of `realm` have bodies.
absl::StatusOr<FetchedEntries> FetchAfter(Connection& connection, RealmKey realm,
                                          JournalPlace place, JournalPlace present, int32_t limit);

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_JOURNAL_ORDER_H_
