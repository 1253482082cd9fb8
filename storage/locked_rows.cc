#include "storage/locked_rows.h"

#include <cstdint>
#include <utility>

#include "arbiter/v1/profile.pb.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "storage/entry_codec.h"
#include "storage/memory_claim.h"
#include "storage/realm_lock.h"
#include "storage/row_codec.h"
#include "storage/tail_writer.h"

namespace arbiter::storage {
namespace {

constexpr char kAwait[] = "SELECT arbiter.await_rows($1::int4, $2::text[], $3::text[])";

constexpr char kLoad[] =
    "SELECT * FROM arbiter.lock_batch($1::int4, $2::text[], $3::text[], $4::uuid[])";

enum LoadColumn : uint8_t { kPlace, kAddress, kBody, kHasTail, kLink };

// A batch of attacks asks for a few bags, if any. One that asks for more probably wants them all.
constexpr size_t kMostSurveysOneByOne = 4;

RowKey RowOf(const PartKey& part) { return RowKey::Of<v1::Profile>(part.profile_id); }

absl::Status WriteConflict() {
  return Error(absl::StatusCode::kUnavailable, "WRITE_CONFLICT",
               "a row was not as the transaction before was to leave it: try again");
}

}  // namespace

LockedRows::LockedRows(Connection& connection, RealmKey realm)
    : connection_(connection),
      realm_(realm),
      writes_(realm, /*compact=*/connection.database().upgrade_complete()),
      tails_(connection, realm),
      found_(connection, realm) {}

absl::Status LockedRows::Await(std::span<const RowKey> keys) {
  const KeyColumns columns(keys);
  return connection_.Execute(kAwait, realm_, columns.kinds, columns.ids).status();
}

absl::Status LockedRows::Lock(std::span<const RowKey> wanted,
                              std::span<const absl::string_view> request_ids) {
  const KeyColumns wanted_keys(wanted);
  Array<Digest> requests;
  for (const absl::string_view id : request_ids) requests.Add(RequestKey(id));
  ASSIGN_OR_RETURN(results_.emplace_back(), connection_.Execute(kLoad, realm_, wanted_keys.kinds,
                                                                wanted_keys.ids, requests));
  return absl::OkStatus();
}

absl::Status LockedRows::Load(std::span<const RowKey> wanted,
                              std::span<const absl::string_view> request_ids) {
  RETURN_IF_ERROR(Lock(wanted, request_ids));
  locked_.reserve(wanted.size());
  for (const RowKey& key : wanted) loaded_.Put(key, nullptr);
  for (const ResultRow& result : results_.back()) {
    if (result.IsNull(kPlace)) {
      found_.Add(request_ids[result.Int(kLink)],
                 {.bytes = result.String(kBody), .has_more = result.Bool(kHasTail)});
      continue;
    }
    const RowKey& key = wanted[result.Int(kPlace)];
    if (result.IsNull(kAddress)) {
      loaded_.Forget(key);
      held_elsewhere_.insert(key);
      continue;
    }
    const Original& row = locked_[key] = {.address = result.String(kAddress),
                                          .head = result.String(kBody),
                                          .has_tail = result.Bool(kHasTail),
                                          .link = result.Int(kLink)};
    loaded_.Load(key, row.head, row.has_tail);
  }
  return absl::OkStatus();
}

void LockedRows::Assume(const RowKey& key, std::string head) {
  assumed_.push_back(key);
  locked_[key] = {.head = assumed_heads_.emplace_back(std::move(head))};
  loaded_.Load(key, assumed_heads_.back(), /*has_tail=*/true);
}

absl::Status LockedRows::Confirm(std::span<const absl::string_view> request_ids) {
  // Where there is an entry to add, the journal's primary key finds a repeat at less cost.
  std::vector<absl::string_view> without_entry;
  for (const absl::string_view id : request_ids) {
    if (!past_.contains(id)) without_entry.push_back(id);
  }
  RETURN_IF_ERROR(Lock(assumed_, without_entry));
  if (results_.back().size() != assumed_.size()) return WriteConflict();
  for (const ResultRow& result : results_.back()) {
    if (result.IsNull(kAddress)) return WriteConflict();
    Original& row = locked_.at(assumed_[result.Int(kPlace)]);
    if (result.String(kBody) != row.head) return WriteConflict();
    row.address = result.String(kAddress);
    row.link = result.Int(kLink);
  }
  return absl::OkStatus();
}

bool LockedRows::Lacks(const PartKey& part) const {
  const RowKey row = RowOf(part);
  return locked_.contains(row) && loaded_.FindPart(row, part.id) == nullptr &&
         loaded_.FindPart(row, ContainerOf(part.id)) == nullptr;
}

absl::StatusOr<std::optional<size_t>> LockedRows::SurveyParts(std::span<const PartKey> parts) {
  for (const PartKey& part : parts) {
    if (locked_.at(RowOf(part)).address.empty()) return WriteConflict();
  }
  RETURN_IF_ERROR(tails_.Survey(parts));
  if (++surveys_ == kMostSurveysOneByOne) RETURN_IF_ERROR(SurveyOtherBags());
  for (const PartKey& part : parts) {
    const StoredTail* tail = tails_.Find(part.profile_id);
    if (tail == nullptr || tail->unsplit_bytes == 0) continue;
    RETURN_IF_ERROR(Split(part));
    if (bytes_split_ > kTransactionBytes) return std::nullopt;
  }
  RETURN_IF_ERROR(tails_.Survey(parts));  // Those that were split.
  return tails_.BytesToFetch(parts);
}

absl::Status LockedRows::SurveyOtherBags() {
  std::vector<PartKey> bags;
  for (const auto& [key, row] : locked_) {
    if (row.has_tail && key.kind == v1::Profile::descriptor())
      bags.push_back({key.id, PartId::kBag});
  }
  return tails_.Survey(bags);
}

absl::Status LockedRows::Split(const PartKey& part) {
  const StoredTail& tail = *tails_.Find(part.profile_id);
  const size_t bytes = tail.unsplit_bytes;
  if (bytes > kStatementBytes) RETURN_IF_ERROR(connection_.Prolong());
  RETURN_IF_ERROR(tails_.Fetch({&part, 1}));
  TailWriter writer(realm_);
  // One that is corrupt, or is large only by fields of a later release, stays as it is.
  if (writer.Add(part.profile_id, tail, /*changed=*/{})) return absl::OkStatus();
  tails_.Forget(part.profile_id);
  bytes_split_ += bytes;
  return writer.Send(connection_);
}

absl::Status LockedRows::LoadParts(std::span<const PartKey> parts) {
  RETURN_IF_ERROR(tails_.Fetch(parts));
  for (const PartKey& part : parts) {
    loaded_.LoadParts(RowOf(part), tails_.Find(part.profile_id)->parts);
  }
  return absl::OkStatus();
}

void LockedRows::Apply(Rows changed, std::span<const v1::JournalEntry> entries) {
  changed_.Absorb(std::move(changed));
  for (const v1::JournalEntry& entry : entries) {
    writes_.AddEntry(entry);
    past_[entry.request_id()] = &entry;
  }
}

absl::Status LockedRows::Store() {
  if (source_.damaged) return CorruptRow(*source_.damaged);
  const std::vector<Rows::Head> rows = changed_.heads();
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, int64_t*> links;
  links.reserve(rows.size());
  for (const Rows::Head& row : rows) {
    const auto old = locked_.find(row.key);
    if (old == locked_.end() || !row.bytes) continue;
    links[{row.key.kind->name(), row.key.id}] = &old->second.link;
  }
  writes_.FileEntries([&](const v1::RowVersion& row) { return links[{row.kind(), row.id()}]; });

  for (const Rows::Head& row : rows) {
    if (const auto old = locked_.find(row.key); old != locked_.end()) {
      writes_.AddRow(row, old->second, tails_.Find(row.key.id));
    } else if (row.bytes) {
      writes_.AddRow(row, Original(), /*old_tail=*/nullptr);
    }
  }
  if (!writes_.empty()) return writes_.Send(connection_);
  return locked_.empty() ? MakeCommitWait(connection_, realm_) : absl::OkStatus();
}

}  // namespace arbiter::storage
