#include "rules/engine/undo/undo.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "rules/core/death/pipeline.h"
#include "rules/core/items/data.h"
#include "rules/core/progression/skills.h"
#include "rules/engine/undo/restitution.h"
#include "rules/kit/profiles.h"

namespace arbiter::undo {
namespace {

absl::Status CannotUndo(absl::string_view why) { return Refusal("CANNOT_UNDO", why); }

bool IsPlayers(const v1::Death& death) { return !death.death_policy().empty(); }

v1::Profile PartyIn(const v1::JournalEntry& entry, const std::string& id) {
  const auto is_its_row = [&](const auto& row) {
    return row.kind() == v1::Profile::descriptor()->name() && row.id() == id;
  };
  v1::Profile party;
  party.set_profile_id(id);
  const auto row = std::ranges::find_if(entry.rows(), is_its_row);
  if (row != entry.rows().end()) party.set_version(row->version());
  const auto input = std::ranges::find_if(entry.inputs(), is_its_row);
  v1::Profile found;
  if (input == entry.inputs().end() || !found.ParseFromString(input->state())) return party;
  if (found.has_incarnation()) party.set_incarnation(found.incarnation());
  party.set_life(found.life());
  *party.mutable_equipment() = found.equipment();
  *party.mutable_bag() = found.bag();
  LeaveOutAllData(party);
  return party;
}

absl::Status Admit(const v1::UndoEntryRequest& request, Admission& admission) {
  admission.proposed = true;
  for (const v1::Profile& party : request.parties()) {
    admission.rows.push_back(RowKey::Of<v1::Profile>(party.profile_id()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Parties> LoadParties(const v1::UndoEntryRequest& request, Scene& scene) {
  Parties parties;
  for (const v1::Profile& then : request.parties()) {
    ASSIGN_OR_RETURN(const v1::Profile* found, scene.Find<v1::Profile>(then.profile_id()));
    Party& party = parties[then.profile_id()] = {.then = &then};
    if (found == nullptr || found->version() < then.version() ||
        (then.has_incarnation() && found->incarnation() != then.incarnation())) {
      continue;
    }
    ASSIGN_OR_RETURN(party.now, LoadProfile(then.profile_id(), "", scene));
  }
  return parties;
}

absl::Status ReverseXp(const v1::XpChange& change, const Party& party, Scene& scene,
                       v1::UndoEntryResponse& reply) {
  const Catalog& catalog = scene.catalog();
  if (change.milli_xp() < 0) {
    if (party.now == nullptr) return NobodyToGiveTo(change.profile_id());
    if (change.skill().empty()) {
      GainUnbankedXp(*party.now, -change.milli_xp(), v1::CAUSE_UNDO, catalog, scene.log());
    } else {
      GainXp(*party.now, change.skill(), -change.milli_xp(), v1::CAUSE_UNDO, catalog, scene.log());
    }
    return absl::OkStatus();
  }
  const int64_t taken = party.now == nullptr ? 0
                                             : LoseXp(*party.now, change.skill(), change.milli_xp(),
                                                      v1::CAUSE_UNDO, catalog, scene.log());
  if (taken == change.milli_xp()) return absl::OkStatus();
  v1::Shortfall& shortfall = *reply.add_unrecovered();
  shortfall.set_profile_id(change.profile_id());
  shortfall.set_skill(change.skill());
  shortfall.set_milli_xp(change.milli_xp() - taken);
  return absl::OkStatus();
}

absl::StatusOr<v1::UndoEntryResponse> UndoEntry(const v1::UndoEntryRequest& request, Scene& scene) {
  ASSIGN_OR_RETURN(const Parties parties, LoadParties(request, scene));
  const v1::Consequences& done = request.consequences();
  v1::UndoEntryResponse reply;
  RETURN_IF_ERROR(RestoreItems(done, parties, request.allow_copies(), scene, reply));
  for (const v1::XpChange& change : std::views::reverse(done.xp())) {
    const auto party = parties.find(change.profile_id());
    if (party != parties.end()) RETURN_IF_ERROR(ReverseXp(change, party->second, scene, reply));
  }
  for (const auto& [id, party] : parties) {
    if (party.now == nullptr) continue;
    RETURN_IF_ERROR(RunDue(*party.now, scene));
    const bool died_of_it = std::ranges::any_of(done.deaths(), [&](const v1::Death& death) {
      return IsPlayers(death) && death.profile_id() == id;
    });
    if (!died_of_it || !party.now->dead() || party.now->life() != party.then->life() + 1) continue;
    Respawn(*party.now, scene.now(), scene.catalog());
    reply.add_revived_profile_ids(id);
  }
  if (!scene.changed_rows()) return CannotUndo("every profile that it changed has been deleted");
  return reply;
}

}  // namespace

absl::StatusOr<v1::UndoEntryRequest> CommandFor(const v1::JournalEntry& entry) {
  if (entry.has_refusal()) return CannotUndo("it is a refusal, which changed nothing");
  const v1::Consequences& done = entry.consequences();
  std::set<std::string> ids;
  std::set<v1::Cause> causes;
  const auto note = [&](const auto& changes) {
    for (const auto& change : changes) {
      ids.insert(change.profile_id());
      causes.insert(change.cause());
    }
  };
  note(done.item_changes());
  note(done.xp());
  for (const v1::Death& death : done.deaths()) {
    if (IsPlayers(death)) ids.insert(death.profile_id());
  }
  ids.erase("");
  if (causes.contains(v1::CAUSE_CREATION))
    return CannotUndo("it made a profile: delete that instead");
  if (causes.contains(v1::CAUSE_DELETION)) {
    return CannotUndo("it deleted a profile, which only an export or a backup can bring back");
  }
  if (ids.empty())
    return CannotUndo("it changed no stored profile's items or XP, and killed no player");

  v1::UndoEntryRequest command;
  command.set_undone_request_id(entry.request_id());
  *command.mutable_consequences() = done;
  for (v1::Death& death : *command.mutable_consequences()->mutable_deaths()) {
    death.clear_lost();
    death.clear_dropped();
    death.clear_loot();
    death.clear_credits();
    death.clear_shares();
    LeaveOutAllData(death);
  }
  for (const std::string& id : ids) *command.add_parties() = PartyIn(entry, id);
  return command;
}

void AddCommand(CommandTable& table) { table.Add(v1::ROLE_SUPPORT, UndoEntry, Admit); }

}  // namespace arbiter::undo
