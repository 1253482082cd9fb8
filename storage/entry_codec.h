// Entries on their way to and from the journal table. All of this is stored, and must never change.

#ifndef ARBITER_STORAGE_ENTRY_CODEC_H_
#define ARBITER_STORAGE_ENTRY_CODEC_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "arbiter/v1/journal.pb.h"
#include "base/digest.h"
#include "storage/sql.h"

namespace arbiter::storage {

// The `request` column: a hash of the id, unless that was made by IdOfKey.
Digest RequestKey(absl::string_view request_id);
// For an entry whose own id has been erased. It keeps its key, to which links lead.
std::string IdOfKey(const Digest& request);

// Stands for a row in the history view, whether or not the row exists. It is a 64-bit hash, so a
// reader checks the realm, and that the entry names the row.
int64_t HistoryKey(RealmKey realm, absl::string_view kind, absl::string_view id);

// Leads to an entry, and on to its first or second link. See the migration `chains`.
int64_t LinkTo(const Digest& request, bool second = false);

// The `body` column is one of these bytes, the serialized entry's size as a varint, and then:
enum class BodyFormat : uint8_t {
  // An LZ4 block, with a dictionary of type names. Release 1.0.0 reads only this.
  kLz4 = 1,
  // If that size is at most 16 KiB, its EntryWords and a Zstandard frame of its skeleton, less the
  // magic number. Otherwise a whole frame of the entry. Both use dictionaries/entries.zdict.
  kZstd = 2,
};

std::string PackEntry(const v1::JournalEntry& entry, BodyFormat format = BodyFormat::kZstd);
absl::StatusOr<v1::JournalEntry> UnpackEntry(absl::string_view body);

// The two halves of UnpackEntry.
absl::StatusOr<std::string> DecompressEntry(absl::string_view body);
absl::Status ParseEntry(const std::string& serialized, v1::JournalEntry& entry);

// The serialized entry's size, from the first few bytes of its body. 0 if they are corrupt.
size_t UnpackedSize(absl::string_view body);

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_ENTRY_CODEC_H_
