#include "storage/writes.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "storage/entry_codec.h"
#include "storage/standings.h"

namespace arbiter::storage {
namespace {

constexpr char kStore[] = R"sql(
    SELECT arbiter.store_batch(
      $1::int4,
      $2::text[]::tid[], $3::text[], $4::text[], $5::int8[], $6::text[], $7::bytea[], $8::bytea[],
      $9::text[], $10::text[], $11::int8[], $12::int8[],
      $13::uuid[], $14::int8[], $15::int8[], $16::bool[], $17::bytea[], $18::uuid[], $19::int8[]))sql";

}  // namespace

void Writes::AddRow(const Rows::Row& row, const Original& old) {
  const auto& [key, state, lacks_tail] = row;
  empty_ = false;
  rows_.keys.Add(key);
  rows_.addresses.AddOrNull(old.address.empty() ? std::nullopt : std::optional(old.address));
  RowBytes bytes;
  if (state == nullptr) {
    rows_.versions.AddNull();
    rows_.heads.AddNull();
  } else {
    bytes = lacks_tail ? RowBytes{.head = state->SerializeAsString()} : RowBytes::Of(*state);
    rows_.versions.Add(StampOf(*state).version);
    rows_.heads.Add({bytes.head});
  }
  if (lacks_tail || old.tail == bytes.tail) {
    rows_.tails.AddNull();  // It keeps the one that it has.
  } else {
    rows_.tails.Add({bytes.tail});
  }
  AddXp(key, old.head, bytes.head);
}

void Writes::AddXp(const RowKey& key, absl::string_view old_head, absl::string_view new_head) {
  const RankedXp before = RankedXpIn(key, old_head);
  const RankedXp after = RankedXpIn(key, new_head);
  if (before == after) return rows_.milli_xps.AddNull();
  rows_.milli_xps.Add(ToJson(after));
  for (const StandingMove& move : MovesBetween(before, after)) {
    moves_.profile_ids.Add(key.id);
    moves_.skills.Add(move.skill);
    moves_.from.AddOrNull(move.from);
    moves_.to.AddOrNull(move.to);
  }
}

void Writes::AddEntry(const v1::JournalEntry& entry) {
  empty_ = false;
  const Digest request = RequestKey(entry.request_id());
  entries_.requests.Add(request);
  entries_.lasting.Add(entry.lasting());
  entries_.bodies.Add({PackEntry(entry)});

  std::vector<int64_t> keys;
  for (const v1::RowVersion& row : entry.rows()) {
    const int64_t key = HistoryKey(realm_, row.kind(), row.id());
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  entries_.first_rows.AddOrNull(keys.empty() ? std::nullopt : std::optional(keys[0]));
  entries_.second_rows.AddOrNull(keys.size() < 2 ? std::nullopt : std::optional(keys[1]));
  for (size_t i = 2; i < keys.size(); ++i) {
    entries_.further_requests.Add(request);
    entries_.further_keys.Add(keys[i]);
  }
}

absl::Status Writes::Send(Connection& connection) const {
  return connection
      .Execute(kStore, realm_, rows_.addresses, rows_.keys.kinds, rows_.keys.ids, rows_.versions,
               rows_.milli_xps, rows_.heads, rows_.tails, moves_.profile_ids, moves_.skills,
               moves_.from, moves_.to, entries_.requests, entries_.first_rows, entries_.second_rows,
               entries_.lasting, entries_.bodies, entries_.further_requests, entries_.further_keys)
      .status();
}

}  // namespace arbiter::storage
