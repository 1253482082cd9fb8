#include "tests/cases/run.h"

#include "absl/strings/str_cat.h"
#include "content/cases/run.h"
#include "content/load.h"
#include "content/templates.h"
#include "gtest/gtest.h"

namespace arbiter::content {

std::vector<PackFile> PackOfTemplate(absl::string_view name) {
  std::vector<PackFile> files;
  for (const Template& each : Templates()) {
    if (each.name == name) files = each.files;
  }
  std::erase_if(files, [](const PackFile& file) {
    return FormatOf(file.name) == Format::kNone || FormatOf(file.name) == Format::kCases;
  });
  return files;
}

std::string ProblemsOf(const std::vector<PackFile>& pack, const std::string& cases) {
  const LoadedPack loaded = LoadFiles(pack);
  for (const Problem& problem : loaded.problems) ADD_FAILURE() << problem.ToString();
  if (loaded.catalog == nullptr) return "no pack";
  std::string lines;
  const auto results = RunCases({{"a.cases", cases}}, *loaded.catalog);
  for (const CaseResult& result : results.value()) {
    for (const Problem& problem : result.problems)
      absl::StrAppend(&lines, problem.ToString(), "\n");
  }
  return lines;
}

}  // namespace arbiter::content
