#include "content/lab.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "content/cases/offline_realm.h"
#include "content/cases/run.h"
#include "content/diff.h"
#include "content/templates.h"
#include "content/write/pack_files.h"
#include "rules/rulesets/ability/pack/pack.h"

namespace arbiter::content::lab {
namespace {

using ::google::protobuf::RepeatedPtrField;

constexpr size_t kMostListed = 1000;
constexpr size_t kMostLinesOfStory = 40;

template <typename Element>
std::span<const Element> FirstOf(const std::vector<Element>& all, size_t most = kMostListed) {
  return {all.data(), std::min(all.size(), most)};
}

void AddFiles(const std::vector<PackFile>& files, RepeatedPtrField<v1::PackFile>& list) {
  for (const auto& [name, bytes] : files) {
    v1::PackFile& file = *list.Add();
    file.set_name(name);
    file.set_content(bytes);
  }
}

void AddProblems(const std::vector<Problem>& problems, RepeatedPtrField<v1::PackProblem>& list) {
  std::vector<Problem> sorted;
  for (const Severity severity : {Severity::kError, Severity::kWarning}) {
    std::ranges::copy_if(problems, std::back_inserter(sorted),
                         [&](const Problem& problem) { return problem.severity == severity; });
  }
  for (const Problem& problem : FirstOf(sorted)) {
    v1::PackProblem& added = *list.Add();
    added.set_warning(problem.severity == Severity::kWarning);
    added.set_file(problem.file);
    added.set_line(problem.line);
    added.set_column(problem.column);
    added.set_path(problem.path);
    added.set_message(problem.message);
  }
}

absl::Status Run(const v1::Trial& trial, OfflineRealm realm, v1::TrialResult& result) {
  realm.Wait(FromProto(trial.elapsed()));
  Narration told;
  if (trial.has_forecast()) {
    ASSIGN_OR_RETURN(*result.mutable_forecast(), realm.Forecast(trial.forecast()));
  } else if (trial.has_use_ability()) {
    ASSIGN_OR_RETURN(*result.mutable_use_ability(),
                     realm.Call<v1::UseAbilityResponse>(trial.use_ability(), nullptr, &told));
  } else {
    ASSIGN_OR_RETURN(*result.mutable_resolve_attack(),
                     realm.Call<v1::ResolveAttackResponse>(trial.resolve_attack(), nullptr, &told));
  }
  result.mutable_explanation()->Add(told.due.begin(), told.due.end());
  result.mutable_explanation()->Add(told.command.begin(), told.command.end());
  return absl::OkStatus();
}

}  // namespace

std::vector<PackFile> FilesIn(const v1::PackSource& source) {
  std::vector<PackFile> files;
  for (const v1::PackFile& file : source.files()) files.push_back({file.name(), file.content()});
  return files;
}

v1::ListTemplatesResponse ListTemplates() {
  std::vector<Template> templates = Templates();
  templates.insert(templates.begin(),
                   {"starter", "The pack that a new realm starts on", StarterFiles()});
  v1::ListTemplatesResponse response;
  for (const Template& each : templates) {
    v1::PackTemplate& added = *response.add_templates();
    added.set_name(each.name);
    added.set_summary(each.summary);
    AddFiles(each.files, *added.mutable_files());
  }
  return response;
}

v1::ExportPackResponse Export(const Catalog& catalog) {
  v1::ExportPackResponse response;
  response.set_digest(catalog.digest());
  AddFiles(FilesOf(catalog, Form::kYaml), *response.mutable_files());
  return response;
}

v1::CheckPackResponse Report(const LoadedPack& loaded, bool with_pack) {
  v1::CheckPackResponse response;
  AddProblems(loaded.problems, *response.mutable_problems());
  if (loaded.catalog == nullptr) return response;
  const v1::Pack& pack = loaded.catalog->pack();
  response.set_digest(loaded.catalog->digest());
  response.set_name(pack.name());
  absl::flat_hash_map<std::string, std::string> holders;
  for (const v1::Archetype& archetype : pack.archetypes()) {
    for (const std::string& id : archetype.abilities()) holders.try_emplace(id, archetype.id());
    v1::ArchetypeOutline& outline = *response.add_archetypes();
    outline.set_id(archetype.id());
    outline.set_npc(archetype.npc());
    outline.set_attacks(archetype.has_mmo() || archetype.has_tactics());
  }
  for (const v1::Ability& each : pack.abilities()) {
    v1::AbilityOutline& outline = *response.add_abilities();
    outline.set_id(each.id());
    outline.set_rule(each.rule().empty() ? each.id() : each.rule());
    outline.set_targeted(each.targets() != v1::TARGETS_NONE);
    outline.set_archetype(holders[each.id()]);
  }
  for (std::string& name : ability::RulebookOf(*loaded.catalog)->ScriptNames()) {
    response.add_fights(std::move(name));
  }
  if (with_pack) *response.mutable_pack() = pack;
  return response;
}

v1::DiffPacksResponse Compare(const Catalog& before, const Catalog& after) {
  const std::vector<Change> changes = Diff(before, after);
  v1::DiffPacksResponse response;
  for (const Change& change : FirstOf(changes)) {
    v1::PackChange& added = *response.add_changes();
    added.set_path(change.path);
    added.mutable_lines()->Add(change.lines.begin(), change.lines.end());
    if (!change.lines.empty()) continue;
    added.set_before(change.before);
    added.set_after(change.after);
  }
  response.set_changes_left_out(static_cast<int>(changes.size()) - response.changes_size());
  return response;
}

absl::StatusOr<v1::TryPackResponse> Try(const v1::TryPackRequest& request, const Catalog& catalog,
                                        const Pause& pause) {
  v1::TryPackResponse response;
  for (const v1::Trial& trial : request.trials()) {
    v1::TrialResult& result = *response.add_results();
    const absl::Status status = Run(trial, OfflineRealm(catalog, pause), result);
    RETURN_IF_ERROR(pause());
    if (!status.ok()) *result.mutable_error() = ToProto(status);
  }
  return response;
}

absl::StatusOr<v1::TestPackResponse> Test(const v1::TestPackRequest& request,
                                          const Catalog& catalog, const Pause& pause) {
  std::vector<Problem> problems;
  const std::vector<PackFile> files = PartOf(FilesIn(request.pack()), Part::kCases, problems);
  ASSIGN_OR_RETURN(const std::vector<CaseResult> results, RunCases(files, catalog, pause));
  v1::TestPackResponse response;
  if (!problems.empty()) AddProblems(problems, *response.add_cases()->mutable_problems());
  for (const CaseResult& result : results) {
    v1::CaseOutcome& outcome = *response.add_cases();
    outcome.set_name(result.name);
    AddProblems(result.problems, *outcome.mutable_problems());
    for (const std::string& line : FirstOf(result.story, kMostLinesOfStory)) {
      outcome.add_explanation(line);
    }
  }
  return response;
}

}  // namespace arbiter::content::lab
