#include "content/load.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "base/field_rules.h"
#include "content/check/checks.h"
#include "content/read/encoding.h"
#include "content/read/reader.h"
#include "content/read/tree.h"
#include "content/starter_files.h"
#include "rules/core/catalog/canonical.h"
#include "rules/core/catalog/first_release.h"
#include "rules/core/findings/findings.h"

namespace arbiter::content {
namespace {

bool IsError(const Problem& problem) { return problem.severity == Severity::kError; }

// `pack` has its fallbacks.
LoadedPack Checked(const v1::Pack& pack, Findings findings, Rulesets rulesets) {
  v1::Pack normal = pack;
  NormalizeHoldings(normal);
  CallEach(rulesets, &Ruleset::prepare_pack, normal);
  auto catalog = std::make_shared<const Catalog>(std::move(normal));
  // First, since a value's first error is the one that is reported.
  CheckFields(pack, rulesets, findings);
  CheckProgression(pack, *catalog, findings);
  CheckHoldings(pack, *catalog, findings);
  CheckAffixes(pack, rulesets, findings);
  CallEach(rulesets, &Ruleset::check_pack, pack, *catalog, findings);
  const bool is_sound = !findings.has_errors();
  return {.problems = std::move(findings).Finish(pack),
          .catalog = is_sound ? catalog : nullptr,
          .draft = catalog};
}

// A flood of errors in a file whose list was guessed means that the guess was likely wrong.
void DoubtGuesses(const ListChooser& chooser, std::vector<Problem>& problems) {
  constexpr int kFlood = 20;
  constexpr int kKept = 3;
  for (const auto& [file, list] : chooser.guesses()) {
    const auto is_its_error = [&](const Problem& problem) {
      return problem.file == file && IsError(problem);
    };
    if (std::ranges::count_if(problems, is_its_error) < kFlood) continue;
    int seen = 0;
    std::erase_if(problems,
                  [&](const Problem& each) { return is_its_error(each) && ++seen > kKept; });
    problems.insert(std::ranges::find_if(problems, is_its_error),
                    {.file = file,
                     .line = 1,
                     .column = 1,
                     .message = absl::StrCat(
                         "it is unclear which list this file holds: its fields suggest ", list,
                         ", but that gives many errors, of which the first follow. Name the file "
                         "or its folder for its list, such as items")});
  }
}

// `rule_files` is called only for a pack that has a use for them, and gives null if it fails.
LoadedPack Load(const std::vector<PackFile>& files,
                absl::FunctionRef<const std::vector<PackFile>*()> rule_files,
                bool own_rules_win = false) {
  Findings findings;
  ListChooser chooser(own_rules_win);
  v1::Pack pack = ReadFiles(files, chooser, findings);
  // A contested file holds what it would with no own rules, as long as the pack is sound with none.
  const bool may_read_again = chooser.contested() && !own_rules_win;
  if (DeclaresOwnRules(pack)) {
    if (may_read_again) return Load(files, rule_files, /*own_rules_win=*/true);
    const std::vector<PackFile>* rules = rule_files();
    if (rules == nullptr) return {};
    ReadRuleFiles(*rules, pack, findings);
  }
  LoadedPack loaded = Checked(pack, std::move(findings), BuiltInRulesets());
  DoubtGuesses(chooser, loaded.problems);
  if (loaded.catalog != nullptr || !may_read_again) return loaded;
  return Load(files, rule_files, /*own_rules_win=*/true);
}

// `read_part(Part, problems)` gives the files of a folder.
LoadedPack LoadParts(const auto& read_part) {
  LoadedPack loaded;
  const std::vector<PackFile> files = read_part(Part::kData, loaded.problems);
  if (files.empty() && std::ranges::none_of(loaded.problems, IsError)) {
    loaded.problems.push_back({.message = "the folder has no YAML, JSON or CSV file"});
  }
  // Without one of its files, a pack would seem to have many faults that it does not.
  if (std::ranges::none_of(loaded.problems, IsError)) {
    std::vector<PackFile> rules;
    LoadedPack read = Load(files, [&] {
      rules = read_part(Part::kRules, loaded.problems);
      return std::ranges::none_of(loaded.problems, IsError) ? &rules : nullptr;
    });
    loaded.catalog = std::move(read.catalog);
    loaded.draft = std::move(read.draft);
    loaded.problems.insert(loaded.problems.end(), read.problems.begin(), read.problems.end());
  }
  return loaded;
}

// The result is never freed.
const std::shared_ptr<const Catalog>& BuiltIn(LoadedPack pack) {
  const auto& loaded = *new LoadedPack(std::move(pack));
  if (loaded.catalog == nullptr) {
    std::cerr << "content/starter: " << loaded.status().message() << "\n";
    std::abort();
  }
  return loaded.catalog;
}

}  // namespace

absl::Status LoadedPack::status() const {
  if (catalog != nullptr) return absl::OkStatus();
  // A status travels in gRPC's trailers, which are small.
  constexpr int kMostListed = 5;
  std::string message = "the pack has errors";
  int errors = 0;
  for (const Problem& problem : problems) {
    if (IsError(problem) && ++errors <= kMostListed) {
      absl::StrAppend(&message, "\n", problem.ToString());
    }
  }
  if (errors > kMostListed) absl::StrAppend(&message, "\n`arbiter content check` lists the rest");
  return Error(absl::StatusCode::kInvalidArgument, "INVALID_PACK", message);
}

LoadedPack LoadFolder(const std::filesystem::path& folder) {
  LoadedPack loaded = LoadParts(std::bind_front(ReadFolder, std::cref(folder)));
  for (Problem& problem : loaded.problems) {
    problem.file = (problem.file.empty() ? folder : folder / problem.file).string();
  }
  return loaded;
}

LoadedPack LoadUpload(const std::vector<PackFile>& upload) {
  return LoadParts(std::bind_front(PartOf, std::cref(upload)));
}

LoadedPack LoadFiles(const std::vector<PackFile>& files) {
  return Load(files, [&] { return &files; });
}

LoadedPack LoadMessage(v1::Pack pack, Rulesets rulesets) {
  ApplyFallbacks(pack);
  return Checked(pack, Findings(), rulesets);
}

absl::StatusOr<std::string> TextOf(const PackFile& file) {
  try {
    return DecodedText(file);
  } catch (const Malformed& fault) {
    return absl::InvalidArgumentError(absl::StrCat(file.name, ": ", fault.message));
  }
}

std::vector<PackFile> StarterFiles() {
  std::vector<PackFile> files;
  for (const auto& [name, bytes] : EmbeddedStarterFiles()) {
    files.push_back({std::string(name), std::string(bytes)});
  }
  return files;
}

const std::shared_ptr<const Catalog>& StarterCatalog() {
  static const auto& starter = BuiltIn(LoadFiles(StarterFiles()));
  return starter;
}

const std::shared_ptr<const Catalog>& PlainStarterCatalog() {
  static const auto& starter = BuiltIn([] {
    // What these files list would make no sense without its later fields.
    constexpr absl::string_view kLater[] = {"abilities.", "graves.", "thrown."};
    std::vector<PackFile> files = StarterFiles();
    for (const absl::string_view start : kLater) {
      std::erase_if(files,
                    [&](const PackFile& file) { return absl::StartsWith(file.name, start); });
    }
    return LoadMessage(ForFirstRelease(LoadFiles(files).draft->pack()));
  }());
  return starter;
}

}  // namespace arbiter::content
