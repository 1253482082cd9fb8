#include "rules/kit/scene.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/tail.h"
#include "rules/core/items/moves.h"
#include "rules/kit/counters.h"
#include "rules/kit/inputs.h"

namespace arbiter {
namespace {

bool IsLasting(const v1::Consequences& log) {
  return !log.deaths().empty() ||
         std::ranges::any_of(log.item_changes(), [](const v1::ItemChange& change) {
           return change.cause() != v1::CAUSE_SPENT;
         });
}

// By stored profiles, as UnitsIn counts them.
uint64_t UnitsGained(const v1::Consequences& log) {
  uint64_t gained = 0;
  for (const v1::ItemChange& change : log.item_changes()) {
    if (change.profile_id().empty()) continue;
    const auto units = static_cast<uint64_t>(CountOf(change.stack()));
    if (change.to() != kNowhere) gained += units;
    if (change.from() != kNowhere) gained -= units;
  }
  return gained;
}

}  // namespace

const v1::RefState* Scene::Recall(absl::string_view ref) {
  const auto* side = rows_.Find<v1::RefState>(ref);
  if (side != nullptr) seen_[RowKey::Of<v1::RefState>(ref)] = nullptr;
  return side;
}

absl::StatusOr<const Catalog*> Scene::PackOf(const std::string& digest) {
  if (digest == catalog().digest()) return &catalog();
  if (auto pack = context_.find_pack(digest))
    return earlier_packs_.emplace_back(std::move(pack)).get();
  return Await({.pack = digest});
}

absl::Status Scene::Await(Errand errand) {
  errand_ = std::move(errand);
  return absl::UnavailableError("an errand is yet to be run");
}

void Scene::NoteNextDueTime() {
  for (const Rows::Row& row : draft_.layer()) {
    const v1::Profile* profile = AsProfile(row.state);
    if (profile != nullptr && profile->has_next_due_time())
      NoteDueAt(profile->next_due_time(), due_);
  }
}

std::vector<Increment> Scene::TakeCounts() {
  for (const v1::Death& death : log_.deaths()) Count(kDeathCounter, 1, death.cause());
  for (const v1::XpChange& change : log_.xp()) {
    if (change.skill().empty()) continue;  // Unbanked XP counts when it reaches a skill.
    Count(kXpCounter, static_cast<double>(change.milli_xp()) / kThousand, change.cause());
  }
  for (const v1::ItemChange& change : log_.item_changes()) {
    if (!IsSource(change) && !IsSink(change)) continue;
    const auto units = static_cast<double>(CountOf(change.stack()));
    const auto price =
        static_cast<double>(catalog().HeldItem(change.stack().item_id()).sell_price());
    Count(IsSource(change) ? kItemSourceCounter : kItemSinkCounter, units, change.cause());
    Count(IsSource(change) ? kValueSourceCounter : kValueSinkCounter, units * price,
          change.cause());
  }
  if (!log_.level_ups().empty()) Count(kLevelUpCounter, log_.level_ups_size());
  return std::move(counts_);
}

absl::Status Scene::Record(const Message& request, const Message& reply, v1::JournalEntry& entry) {
  uint64_t units = 0;
  for (const Rows::Row& row : draft_.layer()) {
    AddRowVersion(row.key, rows_.Stamp(row.key).value_or(RowStamp()).version + 1, entry);
    if (const v1::Profile* profile = AsProfile(row.state)) units += UnitsIn(*profile);
  }
  if (units != units_edited_ + tails_.units() + UnitsGained(log_)) {
    return absl::InternalError("the command changed items other than as its journal entry says");
  }

  entry.set_lasting(entry.by_staff() || IsLasting(log_));
  if (!snapshot_ || entry.lasting() || !due_.events().empty()) RecordInputs(request, reply, entry);
  if (snapshot_) *entry.mutable_snapshot() = *std::move(snapshot_);
  *entry.mutable_consequences() = std::move(log_);
  return absl::OkStatus();
}

void Scene::RecordInputs(const Message& request, const Message& reply, v1::JournalEntry& entry) {
  InputTrimmer trimmer(request, reply, log_);
  for (const RowKey& key : admission_.rows) seen_.try_emplace(key);
  for (const auto& [key, glanced] : seen_) {
    v1::RowInput& input = *entry.add_inputs();
    input.set_kind(key.kind->name());
    input.set_id(key.id);
    // One that was edited has parsed, so its bytes are sound.
    if (glanced == nullptr && key.kind == v1::Profile::descriptor() && draft_.InLayer(key) &&
        !tails_.HasRead(key.id)) {
      const std::optional<absl::string_view> head = rows_.UnparsedHead(key);
      if (std::optional<std::string> bytes = head ? InputFromHead(*head) : std::nullopt) {
        input.set_state(*std::move(bytes));
        continue;
      }
    }
    const Message* state = glanced != nullptr ? glanced.get() : rows_.Find(key);
    if (state == nullptr) continue;
    if (glanced != nullptr || key.kind != v1::Profile::descriptor()) {
      input.set_state(state->SerializeAsString());
      continue;
    }
    v1::Profile found = tails_.AsFound(static_cast<const v1::Profile&>(*state));
    trimmer.Trim(found);
    input.set_state(found.SerializeAsString());
  }
}

absl::Status Scene::NoSuchRow(const RowKey& key, absl::string_view field) {
  return NotFound(field, absl::AsciiStrToLower(key.kind->name()), key.id);
}

absl::Status Scene::RowExists(const RowKey& key, absl::string_view field) {
  return Error(absl::StatusCode::kAlreadyExists,
               absl::StrCat(absl::AsciiStrToUpper(key.kind->name()), "_EXISTS"),
               absl::StrCat(field, ": there is already a ", absl::AsciiStrToLower(key.kind->name()),
                            " ", Quoted(key.id)));
}

absl::Status Scene::CheckLoaded(const RowKey& key) {
  if (draft_.Knows(key)) return absl::OkStatus();
  missing_.push_back(key);
  return absl::UnavailableError("a row is not loaded yet");
}

void AddRowVersion(const RowKey& key, int64_t version, v1::JournalEntry& entry) {
  v1::RowVersion& row = *entry.add_rows();
  row.set_kind(key.kind->name());
  row.set_id(key.id);
  row.set_version(version);
}

}  // namespace arbiter
