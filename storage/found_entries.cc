#include "storage/found_entries.h"

#include "base/errors.h"
#include "base/status_macros.h"
#include "storage/entry_codec.h"
#include "storage/large_entries.h"
#include "storage/stored_entry.h"

namespace arbiter::storage {

size_t FoundEntries::BytesOf(std::span<const std::string> request_ids) const {
  size_t bytes = 0;
  for (const std::string& id : request_ids) {
    if (const auto found = starts_.find(id); found != starts_.end()) {
      bytes += UnpackedSize(found->second.bytes);
    }
  }
  return bytes;
}

absl::Status FoundEntries::Unpack(std::span<const std::string> request_ids, PastEntries& past) {
  for (const std::string& id : request_ids) {
    const auto found = starts_.find(id);
    if (found == starts_.end() || past.contains(id)) continue;
    const Start& start = found->second;
    ASSIGN_OR_RETURN(unpacked_.emplace_back(),
                     start.has_more ? Fetch(id) : UnpackEntry(start.bytes));
    past[id] = &unpacked_.back();
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::JournalEntry> FoundEntries::Fetch(absl::string_view request_id) {
  // The lock keeps pruning and erasure away between the slices of its body.
  constexpr char kQuery[] = R"sql(
      SELECT realm, request, ordinal, NULL AS place, body FROM arbiter.journal
      WHERE realm = $1::int4 AND request = $2::uuid LIMIT $3::int4 FOR SHARE)sql";
  RETURN_IF_ERROR(connection_.Prolong());
  ASSIGN_OR_RETURN(const FetchedEntries fetched,
                   FetchEntries(connection_, SelectEntries(kQuery, "ordinal"), /*limit=*/1, realm_,
                                RequestKey(request_id)));
  if (fetched.entries.empty()) {
    return Error(absl::StatusCode::kUnavailable, "WRITE_CONFLICT",
                 "the entry of this request id was pruned while it was being read: try again");
  }
  return fetched.entries.front().Load(connection_, Reach::kAny);
}

}  // namespace arbiter::storage
