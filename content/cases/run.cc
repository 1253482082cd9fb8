#include "content/cases/run.h"

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "arbiter/v1/ability_service.pb.h"
#include "base/errors.h"
#include "content/cases/cast.h"
#include "content/cases/nodes.h"
#include "content/cases/odds.h"
#include "content/cases/offline_realm.h"
#include "content/cases/outcome.h"
#include "content/cases/reader.h"
#include "content/limits.h"
#include "content/read/encoding.h"
#include "content/read/yaml.h"
#include "rules/kit/words.h"
#include "rules/rulesets/ability/pack/pack.h"

namespace arbiter::content {
namespace {

// Otherwise every case with a kill would need the rolls of its loot.
v1::Pack WithoutLoot(v1::Pack pack) {
  for (v1::Archetype& archetype : *pack.mutable_archetypes()) archetype.clear_loot();
  return pack;
}

// Has the rules check a fighter, and complete its state.
absl::Status Enlist(const v1::Fighter& fighter, const OfflineRealm& realm, Cast& cast) {
  v1::AdvanceRequest request;
  *request.add_fighters() = fighter;
  ASSIGN_OR_RETURN(const auto reply, realm.Call<v1::AdvanceResponse>(request));
  cast.Add(fighter);
  cast.Update(reply.fighters(0));
  return absl::OkStatus();
}

std::vector<Fault> Play(const Case& played, OfflineRealm realm, Narration& narration) {
  Cast cast;
  std::vector<std::string> everyone;
  for (const auto& [position, fighter] : played.fighters) {
    if (const absl::Status status = Enlist(fighter, realm, cast); !status.ok()) {
      absl::string_view fault = status.message();
      const bool has_field = absl::ConsumePrefix(&fault, "fighters[0]");
      return {{position,
               absl::StrCat("fighters.", Named(fighter.ref()), has_field ? "" : ": ", fault)}};
    }
    everyone.push_back(fighter.ref());
  }
  for (const Step& step : played.steps) {
    narration = {};
    std::vector<Fault> faults = step.asks_odds
                                    ? CheckOdds(step, cast, realm)
                                    : CheckOutcome(step, everyone, cast, realm, narration);
    if (!faults.empty()) return faults;
  }
  return {};
}

Problem ProblemAt(Position position, const std::string& name, const std::string& message) {
  return {.file = *position.file,
          .line = position.line,
          .column = position.column,
          .path = name.empty() ? "" : absl::StrReplaceAll(Quoted(name), {{"\\'", "'"}}),
          .message = message};
}

CaseResult RunCase(const Node::Child& entry, const Catalog& catalog, const Pause& pause) {
  CaseResult result{.name = entry.key->text};
  try {
    Narration narration;
    const Case read = ReadCase(entry, ability::RulebookOf(catalog)->declarations);
    for (const auto& [position, message] : Play(read, {catalog, pause}, narration)) {
      result.problems.push_back(ProblemAt(position, result.name, message));
    }
    if (result.problems.empty()) return result;
    result.story = std::move(narration.due);
    result.story.insert(result.story.end(), narration.command.begin(), narration.command.end());
  } catch (const Malformed& malformed) {
    result.problems.push_back(ProblemAt(malformed.position, result.name, malformed.message));
  }
  return result;
}

// Throws Malformed.
std::vector<Node::Child> CasesIn(const PackFile& file, Tree& tree, int64_t& alias_budget) {
  std::vector<Node::Child> cases;
  for (const Node* document : ParseYaml(file.name, DecodedText(file), tree, alias_budget)) {
    if (document->kind == Node::Kind::kNull) continue;
    if (document->kind != Node::Kind::kMapping) {
      Reject(document->position, "",
             "expected cases, each under its name: \"A miss does no harm:\"");
    }
    for (const Node::Child& entry : MappingIn({document, document}, "")) {
      if (!entry.key->text.starts_with("x-")) cases.push_back(entry);
    }
  }
  if (cases.empty()) Reject({&file.name, 1, 1}, "", "the file has no cases");
  return cases;
}

}  // namespace

absl::StatusOr<std::vector<CaseResult>> RunCases(const std::vector<PackFile>& files,
                                                 const Catalog& catalog, const Pause& pause) {
  const Catalog played(WithoutLoot(catalog.pack()));
  int64_t alias_budget = kMaxAliasedValues;
  std::vector<CaseResult> results;
  for (const PackFile& file : files) {
    try {
      Tree tree;
      for (const Node::Child& entry : CasesIn(file, tree, alias_budget)) {
        results.push_back(RunCase(entry, played, pause));
        RETURN_IF_ERROR(pause());
      }
    } catch (const Malformed& malformed) {
      results.push_back({.problems = {ProblemAt(malformed.position, "", malformed.message)}});
    }
  }
  return results;
}

}  // namespace arbiter::content
