#include "rules/rulesets/ability/state.h"

#include <algorithm>
#include <string>
#include <utility>

#include <cmath>
#include <iterator>
#include "base/field_rules.h"
#include "base/units.h"
#include "rules/core/progression/skills.h"
#include "rules/core/progression/vitals.h"
#include "rules/kit/scene.h"
#include "rules/language/fight.h"
#include "rules/rulesets/ability/pack/pack.h"
#include "rules/rulesets/ability/pack/values.h"

namespace arbiter::ability {
namespace {

using language::Declarations;
using language::kNever;
using language::kNone;

// An affix adds to the instance's own number, or else to its item's.
void ReadAffixes(const v1::Stack& stack, const Declarations& declarations, language::Gear& gear) {
  for (const v1::Affix& affix : stack.affixes()) {
    const int stat = declarations.stats.Find(affix.stat());
    if (stat == kNone) continue;
    const language::Word* own = gear.stats.Find(stat);
    if (own == nullptr) own = declarations.items[gear.item].stats.Find(stat);
    const language::Kind kind = declarations.stats[stat].type.kind;
    if (kind == language::Kind::kReal) {
      gear.stats.Set(
          stat, language::WordOf((own != nullptr ? language::RealIn(*own) : 0) + affix.amount()));
    } else if (language::Word sum = 0;
               kind == language::Kind::kWhole &&
               !__builtin_add_overflow(own != nullptr ? *own : 0, std::llround(affix.amount()),
                                       &sum)) {
      gear.stats.Set(stat, sum);
    }
  }
}

void ReadGear(const Stacks& worn, const Declarations& declarations, language::Fighter& fighter) {
  for (const v1::Stack& stack : worn) {
    language::Gear gear{.slot = declarations.slots.Find(stack.slot()),
                        .item = declarations.items.Find(stack.item_id()),
                        .count = CountOf(stack),
                        .is_instance = IsInstance(stack)};
    if (gear.slot == kNone || gear.item == kNone || stack.unfit()) continue;
    ReadStoredStats(stack.stats().fields(), declarations, gear.stats);
    ReadAffixes(stack, declarations, gear);
    fighter.gear.push_back(std::move(gear));
  }
  std::ranges::sort(fighter.gear, {}, &language::Gear::slot);
}

void ReadPools(const v1::FighterState& state, const Declarations& declarations,
               language::Fighter& fighter) {
  fighter.pools.resize(declarations.pools.size());
  for (const auto& [id, value] : state.pools()) {
    const int pool = declarations.pools.Find(id);
    if (pool == kNone) continue;
    const auto regen = state.regen_times().find(id);
    fighter.pools[pool] = {
        .value = value,
        .next_regen = regen != state.regen_times().end() ? FromProto(regen->second) : kNever,
        .fresh = false};
  }
}

void ReadAuras(const v1::FighterState& state, const Declarations& declarations, absl::Time now,
               SourceOf source_of, language::Fighter& fighter) {
  fighter.auras.reserve(state.auras_size());
  for (int i = 0; i < state.auras_size(); ++i) {
    const v1::ActiveAura& stored = state.auras(i);
    const int index = declarations.auras.Find(stored.aura_id());
    if (index == kNone) continue;
    const language::Aura& declared = declarations.auras[index];
    language::ActiveAura aura{
        .aura = index,
        .source = source_of(stored),
        .stacks = std::clamp<int64_t>(stored.stacks(), 1, declared.max_stacks),
        .turns = stored.turns(),
        .expiry = stored.has_expire_time() ? FromProto(stored.expire_time()) : kNever,
        .ticks = stored.ticks(),
        .granted = stored.granted(),
        .origin = i};
    if (declared.tick_every > absl::ZeroDuration()) {
      aura.next_tick = stored.has_next_tick_time() ? FromProto(stored.next_tick_time())
                                                   : now + declared.tick_every;
    }
    ReadStoredStats(stored.stats(), declarations, aura.stats);
    fighter.auras.push_back(std::move(aura));
  }
}

// A map's order differs from one process to the next, so each list is sorted.
void ReadAbilities(const v1::Profile& profile, const Declarations& declarations,
                   language::Fighter& fighter) {
  for (const std::string& id : profile.abilities()) {
    const int ability = declarations.abilities.Find(id);
    if (ability != kNone) fighter.abilities.push_back(ability);
  }
  std::ranges::sort(fighter.abilities);
  for (const auto& [id, end] : profile.fighter().cooldowns()) {
    const int timer = declarations.timers.Find(id);
    if (timer != kNone) fighter.cooldowns.push_back({timer, FromProto(end)});
  }
  std::ranges::sort(fighter.cooldowns, {}, &language::RunningCooldown::timer);
  for (const auto& [id, left] : profile.fighter().charges()) {
    const int ability = declarations.abilities.Find(id);
    if (ability == kNone || left >= declarations.abilities[ability].charges.value_or(0)) continue;
    fighter.charges.push_back({ability, left});
  }
  std::ranges::sort(fighter.charges, {}, &language::Amount::of);
}

// A time that JSON can print.
google::protobuf::Timestamp Stored(absl::Time time) {
  return ToProto(std::min(time, kLatestTime + absl::Hours(24 * 366 * 100)));
}

void WriteAuras(const language::Fighter& fighter, const Declarations& declarations,
                NameSource name_source, v1::FighterState& state) {
  google::protobuf::RepeatedPtrField<v1::ActiveAura> before;
  before.Swap(state.mutable_auras());
  for (v1::ActiveAura& aura : before) {
    if (declarations.auras.Find(aura.aura_id()) != kNone || aura.granted()) continue;
    // Should the aura come back, it owes no ticks.
    aura.clear_next_tick_time();
    state.mutable_auras()->Add(std::move(aura));
  }
  for (const language::ActiveAura& aura : fighter.auras) {
    v1::ActiveAura& stored = *state.add_auras();
    if (aura.origin != kNone) stored.Swap(&before[aura.origin]);
    stored.set_aura_id(declarations.auras[aura.aura].id);
    stored.set_stacks(aura.stacks);
    name_source(aura.granted ? kNone : aura.source, stored);
    stored.set_turns(aura.turns);
    stored.set_ticks(aura.ticks);
    stored.set_granted(aura.granted);
    stored.clear_expire_time();
    if (aura.expiry != kNever) *stored.mutable_expire_time() = Stored(aura.expiry);
    stored.clear_next_tick_time();
    if (aura.next_tick != kNever) *stored.mutable_next_tick_time() = Stored(aura.next_tick);
    WriteStats(aura.stats, declarations, *stored.mutable_stats());
  }
}

void EraseIf(auto& map, auto condition) {
  for (auto entry = map.begin(); entry != map.end();) {
    entry = condition(entry->first, entry->second) ? map.erase(entry) : std::next(entry);
  }
}

// Whether a fresh pool would regenerate.
bool IsRestless(const language::Pool& pool) {
  const bool has_max = pool.max.has_value() || pool.max_stat != kNone;
  if (pool.regen > 0) return !has_max || (pool.start.has_value() && pool.start != pool.max);
  return pool.regen < 0 && (pool.start ? *pool.start != pool.min : has_max);
}

bool AnyEndowment(const v1::Profile& profile, const Declarations& declarations, auto condition) {
  const int archetype = declarations.archetypes.Find(profile.archetype());
  if (archetype != kNone && condition(declarations.archetypes[archetype])) return true;
  return std::ranges::any_of(profile.equipment(), [&](const v1::Stack& stack) {
    const int item = declarations.items.Find(stack.item_id());
    return item != kNone && !stack.unfit() && condition(declarations.items[item]);
  });
}

}  // namespace

language::Fighter ReadFighter(const v1::Profile& profile, const Stacks& worn,
                              const Catalog& catalog, absl::Time now, SourceOf source_of) {
  const Declarations& declarations = RulebookOf(catalog)->declarations;
  language::Fighter fighter{.npc = profile.npc(),
                            .is_protected = now < FromProto(profile.protection_end_time()),
                            .archetype = declarations.archetypes.Find(profile.archetype()),
                            .hp = profile.hp(),
                            .dead = profile.dead()};
  fighter.levels.reserve(declarations.skills.size());
  for (const language::Name& skill : declarations.skills) {
    fighter.levels.push_back(LevelOf(profile, skill.id));
  }
  fighter.stats.Set(language::kMaxHp, BaseMaxHp(profile, catalog));
  ReadStoredStats(profile.stats(), declarations, fighter.stats);
  ReadGear(worn, declarations, fighter);
  ReadPools(profile.fighter(), declarations, fighter);
  ReadAuras(profile.fighter(), declarations, now, source_of, fighter);
  ReadAbilities(profile, declarations, fighter);
  return fighter;
}

void WriteFighter(const language::Fighter& fighter, const Declarations& declarations,
                  absl::Time now, NameSource name_source, v1::FighterState& state) {
  state.clear_regen_times();
  for (int pool = 0; pool < std::ssize(fighter.pools); ++pool) {
    const std::string& id = declarations.pools[pool].id;
    const language::PoolLevel& level = fighter.pools[pool];
    if (level.fresh) {
      state.mutable_pools()->erase(id);
      continue;
    }
    (*state.mutable_pools())[id] = level.value;
    if (level.next_regen != kNever) (*state.mutable_regen_times())[id] = Stored(level.next_regen);
  }
  WriteAuras(fighter, declarations, name_source, state);

  EraseIf(*state.mutable_cooldowns(), [&](const std::string& id, const auto& end) {
    return declarations.timers.Find(id) != kNone || FromProto(end) <= now;
  });
  for (const auto& [timer, end] : fighter.cooldowns) {
    (*state.mutable_cooldowns())[declarations.timers[timer].id] = Stored(end);
  }
  EraseIf(*state.mutable_charges(),
          [&](const std::string& id, int64_t) { return declarations.abilities.Find(id) != kNone; });
  for (const auto& [ability, left] : fighter.charges) {
    (*state.mutable_charges())[declarations.abilities[ability].id] = left;
  }
}

void ScheduleNextDue(v1::Profile& profile) {
  profile.clear_next_due_time();
  for (const v1::ActiveAura& aura : profile.fighter().auras()) {
    if (aura.has_next_tick_time()) NoteDueAt(aura.next_tick_time(), profile);
    if (aura.has_expire_time()) NoteDueAt(aura.expire_time(), profile);
  }
}

bool IsUnderRules(const v1::Profile& profile, const language::Rulebook& rulebook) {
  if (profile.has_fighter() || profile.max_hp_is_derived() || !profile.stats().empty()) return true;
  const Declarations& declarations = rulebook.declarations;
  const auto changes_max_hp = [](const v1::Stack& stack) {
    return (stack.has_stats() && stack.stats().fields().contains("max_hp")) ||
           std::ranges::count(stack.affixes(), "max_hp", &v1::Affix::stat) > 0;
  };
  return rulebook.Derives(language::kMaxHp) ||
         std::ranges::any_of(declarations.pools, IsRestless) ||
         std::ranges::any_of(profile.equipment(), changes_max_hp) ||
         AnyEndowment(profile, declarations, [](const language::Endowment& endowment) {
           return !endowment.auras.empty() || endowment.stats.Find(language::kMaxHp) != nullptr;
         });
}

bool HasAuraThat(bool (language::Rulebook::*property)(int) const, const v1::Profile& profile,
                 const language::Rulebook& rulebook) {
  const auto has_it = [&](int aura) { return aura != kNone && (rulebook.*property)(aura); };
  const Declarations& declarations = rulebook.declarations;
  return std::ranges::any_of(profile.fighter().auras(),
                             [&](const v1::ActiveAura& aura) {
                               return has_it(declarations.auras.Find(aura.aura_id()));
                             }) ||
         AnyEndowment(profile, declarations, [&](const language::Endowment& endowment) {
           return std::ranges::any_of(endowment.auras, has_it);
         });
}

void SetMaxHp(int64_t max_hp, int64_t base, const Catalog& catalog, v1::Profile& profile) {
  const int plain = BaseMaxHp(profile, catalog);
  profile.set_max_hp_is_derived(max_hp != base || profile.stats().contains("max_hp"));
  profile.set_max_hp(profile.max_hp_is_derived() ? std::clamp<int64_t>(max_hp, 1, kMostHp) : plain);
  ChangeHp(profile, 0);
}

void DeriveMaxHp(v1::Profile& profile, const Catalog& catalog, absl::Time now) {
  language::Fight fight{.rulebook = RulebookOf(catalog), .now = now};
  fight.fighters.push_back(ReadFighter(profile, profile.equipment(), catalog, now,
                                       [](const v1::ActiveAura&) { return kNone; }));
  language::Word max_hp = 0;
  if (Refresh(fight, 0) || ReadStat(fight, 0, language::kMaxHp, max_hp)) return;
  SetMaxHp(max_hp, *fight.fighters[0].stats.Find(language::kMaxHp), catalog, profile);
}

}  // namespace arbiter::ability
