#ifndef ARBITER_STORAGE_LOCKED_ROWS_H_
#define ARBITER_STORAGE_LOCKED_ROWS_H_

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "arbiter/v1/journal.pb.h"
#include "base/decision.h"
#include "base/parts.h"
#include "base/rows.h"
#include "storage/connection.h"
#include "storage/found_entries.h"
#include "storage/sql.h"
#include "storage/tail_reader.h"
#include "storage/writes.h"

namespace arbiter::storage {

// What one transaction has locked, and what its commands have made of it so far. Load and Store
// are a round trip each, however large the batch. Parts take a few more, if any are asked for.
class LockedRows {
 public:
  LockedRows(Connection& connection, RealmKey realm);
  LockedRows(const LockedRows&) = delete;
  LockedRows& operator=(const LockedRows&) = delete;

  // Waits for these rows, and locks them. Here and below, keys must be in order, with none twice.
  absl::Status Await(std::span<const RowKey> keys);

  // Locks and loads those of `wanted` that nobody else holds, and then looks the ids up.
  absl::Status Load(std::span<const RowKey> wanted, std::span<const absl::string_view> request_ids);

  // past() lacks the entries that Load found until they are recalled.
  size_t BytesToRecall(std::span<const std::string> ids) const { return found_.BytesOf(ids); }
  absl::Status Recall(std::span<const std::string> ids) { return found_.Unpack(ids, past_); }

  // Takes a row to have this head, without locking it yet.
  void Assume(const RowKey& key, std::string head);
  // Locks the assumed rows. If one is not as assumed, or an id is not new, this or Store fails with
  // WRITE_CONFLICT, since what has been decided is void.
  absl::Status Confirm(std::span<const absl::string_view> request_ids);

  // Whether this is a part of a profile that rows() has, and is yet to be loaded. A container
  // stands for its fingerprints too.
  bool Lacks(const PartKey& part) const;
  // Says how many bytes LoadParts would fetch. First it cuts up any large tail among them that an
  // earlier release left inline, and gives nothing if that must go on in another transaction. The
  // parts must be lacking, and in order. Those of an assumed row fail with WRITE_CONFLICT.
  absl::StatusOr<std::optional<size_t>> SurveyParts(std::span<const PartKey> parts);
  absl::Status LoadParts(std::span<const PartKey> parts);

  // In bytes: what has been cut up, read by rules and journalled so far.
  size_t work() const { return bytes_split_ + source_.part_bytes_read + writes_.bytes(); }
  // Whether SurveyParts has written anything.
  bool has_split() const { return bytes_split_ > 0; }

  // Whether another transaction holds this wanted row, which rows() then does not know.
  bool HeldElsewhere(const RowKey& key) const { return held_elsewhere_.contains(key); }

  const Rows& rows() const { return changed_; }
  const PastEntries& past() const { return past_; }

  // Makes a decision part of the transaction. `entries` must stay in place until after Store.
  void Apply(Rows changed, std::span<const v1::JournalEntry> entries);

  // Writes each changed row once, and the entries. If there is nothing to write, it still sees to
  // it that the commit waits for the disk and the standbys.
  absl::Status Store();

 private:
  // Runs lock_batch, and keeps its result in `results_`.
  absl::Status Lock(std::span<const RowKey> wanted, std::span<const absl::string_view> request_ids);
  absl::Status SurveyOtherBags();
  absl::Status Split(const PartKey& part);

  Connection& connection_;
  const RealmKey realm_;
  Writes writes_;

  // Holds the bytes of the originals.
  std::vector<ResultRows> results_;
  // One that is only assumed has no address yet.
  absl::flat_hash_map<RowKey, Original> locked_;
  TailReader tails_;
  size_t surveys_ = 0;
  size_t bytes_split_ = 0;
  std::vector<RowKey> assumed_;
  std::deque<std::string> assumed_heads_;

  RowSource source_;
  Rows loaded_{source_};
  Rows changed_{&loaded_};
  absl::flat_hash_set<RowKey> held_elsewhere_;

  FoundEntries found_;
  PastEntries past_;
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_LOCKED_ROWS_H_
