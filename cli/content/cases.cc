// `arbiter content test`.

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/content/subcommands.h"
#include "content/cases/run.h"
#include "content/files.h"
#include "content/load.h"

namespace arbiter::cli {
namespace {

using ::arbiter::content::CaseResult;
using ::arbiter::content::Problem;

constexpr size_t kMostLinesOfStory = 40;

void Print(const CaseResult& result, const std::filesystem::path& folder) {
  for (Problem problem : result.problems) {
    problem.file = (folder / problem.file).string();
    std::cout << problem.ToString() << '\n';
  }
  const size_t shown = std::min(result.story.size(), kMostLinesOfStory);
  for (size_t i = 0; i < shown; ++i) std::cout << "    " << result.story[i] << '\n';
  if (shown < result.story.size()) std::cout << "    ...\n";
}

absl::Status Test(const std::filesystem::path& folder) {
  const content::LoadedPack loaded = content::LoadFolder(folder);
  for (const Problem& problem : loaded.problems) std::cout << problem.ToString() << '\n';
  std::vector<Problem> unread;
  const std::vector<content::PackFile> files =
      content::ReadFolder(folder, content::Part::kCases, unread);
  const absl::string_view advice =
      "write cases in files whose names end in .cases, as any .yaml file is a part of the pack";
  if (loaded.catalog == nullptr) {
    const bool may_be_misnamed = files.empty() && loaded.draft != nullptr;
    return absl::InvalidArgumentError(
        may_be_misnamed ? absl::StrCat("the pack has errors, and no cases: ", advice)
                        : "the pack has errors");
  }
  Print({.problems = unread}, folder);
  if (!unread.empty()) return absl::InvalidArgumentError("the cases could not be read");
  if (files.empty())
    return absl::NotFoundError(absl::StrCat(folder.string(), " has no cases: ", advice));

  ASSIGN_OR_RETURN(const auto results, content::RunCases(files, *loaded.catalog));
  for (const CaseResult& result : results) Print(result, folder);
  const auto failed = std::ranges::count_if(
      results, [](const CaseResult& result) { return !result.problems.empty(); });
  const std::string all = absl::StrCat(results.size(), results.size() == 1 ? " case" : " cases");
  std::cout.flush();
  if (failed > 0)
    return absl::FailedPreconditionError(absl::StrCat(failed, " of ", all, " failed"));
  std::cout << all << " passed.\n";
  return absl::OkStatus();
}

}  // namespace

Subcommand TestContent() {
  const auto folder = std::make_shared<std::string>(".");
  return {.name = "test",
          .summary = "Run the cases that lie beside a pack; needs no server",
          .options = {{"DIR", "The pack's folder", folder.get()}},
          .run = [folder] { return Test(*folder); }};
}

}  // namespace arbiter::cli
