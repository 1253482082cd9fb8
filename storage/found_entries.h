#ifndef ARBITER_STORAGE_FOUND_ENTRIES_H_
#define ARBITER_STORAGE_FOUND_ENTRIES_H_

#include <cstddef>
#include <deque>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "arbiter/v1/journal.pb.h"
#include "base/decision.h"
#include "storage/connection.h"
#include "storage/sql.h"

namespace arbiter::storage {

// The entries that a transaction's request ids already have. A small request may repeat a very
// large entry, so each stays packed until there is known to be room for it.
class FoundEntries {
 public:
  // As much of a body as came with the lookup.
  struct Start {
    absl::string_view bytes;
    bool has_more;
  };

  FoundEntries(Connection& connection, RealmKey realm) : connection_(connection), realm_(realm) {}

  // The bytes of both must outlive this.
  void Add(absl::string_view request_id, Start start) { starts_[request_id] = start; }

  // Unpacked or not, since each repeat makes a reply of its own from its entry.
  size_t BytesOf(std::span<const std::string> request_ids) const;
  // Adds those that `past` lacks, where they last as long as this does.
  absl::Status Unpack(std::span<const std::string> request_ids, PastEntries& past);

 private:
  absl::StatusOr<v1::JournalEntry> Fetch(absl::string_view request_id);

  Connection& connection_;
  const RealmKey realm_;
  absl::flat_hash_map<absl::string_view, Start> starts_;
  std::deque<v1::JournalEntry> unpacked_;
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_FOUND_ENTRIES_H_
