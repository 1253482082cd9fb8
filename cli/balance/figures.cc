#include "cli/balance/figures.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace arbiter::cli {
namespace {

std::string PackName(const std::string& digest) { return "pack " + digest.substr(0, 12); }

std::string MethodOf(const v1::SimulateResponse& simulation) {
  return absl::StrCat(Shown(simulation.fights(), Unit::kNumber),
                      simulation.fights() == 1 ? " fight under " : " fights under ",
                      simulation.ruleset_name(), " from seed ", simulation.seed(),
                      ", with 95% confidence intervals");
}

std::string TurnsUnder(const std::string& ruleset) {
  if (ruleset == "mmo") return "Attacks";
  if (ruleset == "tactics") return "Exchanges";
  if (ruleset == "dungeon") return "Ticks";
  return ruleset == "venture" ? "Encounters" : "Turns";
}

// A dungeon run and an outing are won by getting home.
std::string GoalUnder(const std::string& ruleset) {
  if (ruleset == "dungeon") return "extract";
  return ruleset == "venture" ? "bank" : "kill";
}

void AddLengths(const v1::SimulateResponse& simulation, const std::string& series, Report& report) {
  if (!simulation.has_seconds_to_kill()) return;
  report.charts.push_back({"seconds_to_kill", "Seconds to " + GoalUnder(simulation.ruleset_name()),
                           Unit::kSeconds, simulation.seconds_to_kill(), series});
}

}  // namespace

Report ReportOf(const v1::ForecastResponse& forecast) {
  Report report;
  report.method = absl::StrCat("Exact odds under ",
                               forecast.ruleset() == v1::RULESET_MMO ? "mmo, " : "tactics, ",
                               PackName(forecast.pack_digest()));
  if (!forecast.can_win()) {
    report.notice = absl::StrCat("This fight cannot be won: ", forecast.obstacle().message(), ".");
  }
  const auto add = [&](std::string key, std::string label, double value, Unit unit = Unit::kNumber,
                       std::string subject = "") {
    Reading reading{.unit = unit};
    reading.estimate.set_value(value);
    report.figures.push_back({std::move(key), std::move(label), {reading}, std::move(subject)});
  };

  // Under mmo nothing strikes back, so a chance to win that is shown must not suggest otherwise.
  if (forecast.has_defender_win_chance()) {
    add("attacker_win_chance", "Attacker wins", forecast.attacker_win_chance(), Unit::kShare);
    add("defender_win_chance", "Defender wins", forecast.defender_win_chance(), Unit::kShare);
  } else if (forecast.attacker_win_chance() < 1) {
    add("attacker_win_chance", "Kills with what it has", forecast.attacker_win_chance(),
        Unit::kShare);
  }
  if (!forecast.has_damage()) return report;
  add("hit_chance", "Hit chance", forecast.hit_chance(), Unit::kShare);
  add("max_hit", "Max hit", forecast.max_hit());
  add("damage_per_second", "Damage per second", forecast.damage_per_second());
  report.charts.push_back({"damage", "Damage of an attack", Unit::kNumber, forecast.damage()});

  if (!forecast.has_attacks_to_kill()) return report;
  add("expected_attacks_to_kill", "Attacks to kill", forecast.expected_attacks_to_kill());
  add("seconds_to_kill", "Time to kill", forecast.seconds_to_kill().mean(), Unit::kSeconds);
  for (const v1::KillXp& paid : forecast.xp_per_kill()) {
    add("xp_per_kill", "XP per kill, " + paid.skill(), paid.xp(), Unit::kNumber, paid.skill());
  }
  add("xp_per_hour", "XP per hour", forecast.xp_per_hour());
  for (const v1::KillCost& cost : forecast.spent_per_kill()) {
    add("spent_per_kill", "Spent per kill, " + cost.item_id(), cost.count(), Unit::kNumber,
        cost.item_id());
  }
  report.charts.push_back(
      {"attacks_to_kill", "Attacks to kill", Unit::kNumber, forecast.attacks_to_kill()});
  report.charts.push_back(
      {"seconds_to_kill", "Seconds to kill", Unit::kSeconds, forecast.seconds_to_kill()});
  return report;
}

Report ReportOf(const v1::SimulateResponse& simulation) {
  const std::string& ruleset = simulation.ruleset_name();
  Report report;
  report.method = absl::StrCat(MethodOf(simulation), ", ", PackName(simulation.pack_digest()));
  report.figures = {
      {"win_rate", "Win rate", {{simulation.win_rate(), Unit::kShare}}},
      {"loss_rate", "Loss rate", {{simulation.loss_rate(), Unit::kShare}}},
      {"draw_rate", "Draw rate", {{simulation.draw_rate(), Unit::kShare}}},
      {"turns_per_fight", TurnsUnder(ruleset) + " per fight", {{simulation.turns_per_fight()}}},
      {"seconds_to_kill",
       "Time to " + GoalUnder(ruleset),
       {{simulation.mean_seconds_to_kill(), Unit::kSeconds}}},
      {"xp_per_fight", "XP per fight", {{simulation.xp_per_fight()}}},
      {"xp_per_hour", "XP per hour", {{simulation.xp_per_hour()}}},
  };
  AddLengths(simulation, "", report);
  return report;
}

Report ReportOf(const v1::Comparison& comparison) {
  const v1::SimulateResponse& before = comparison.before();
  const v1::SimulateResponse& after = comparison.after();
  Report report;
  report.method = absl::StrCat(MethodOf(after), ", from ", PackName(before.pack_digest()), " to ",
                               PackName(after.pack_digest()));
  report.series = {"before", "after", "change"};
  report.figures = {
      {"win_rate",
       "Win rate",
       {{before.win_rate(), Unit::kShare},
        {after.win_rate(), Unit::kShare},
        {comparison.win_rate_change(), Unit::kPoints}}},
      {"seconds_to_kill",
       "Time to " + GoalUnder(after.ruleset_name()),
       {{before.mean_seconds_to_kill(), Unit::kSeconds},
        {after.mean_seconds_to_kill(), Unit::kSeconds},
        {comparison.seconds_to_kill_change(), Unit::kGrowth}}},
      {"xp_per_hour",
       "XP per hour",
       {{before.xp_per_hour()},
        {after.xp_per_hour()},
        {comparison.xp_per_hour_change(), Unit::kGrowth}}},
  };
  AddLengths(before, "before", report);
  AddLengths(after, "after", report);
  return report;
}

}  // namespace arbiter::cli
