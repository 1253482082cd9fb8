#ifndef ARBITER_CONTENT_CASES_RUN_H_
#define ARBITER_CONTENT_CASES_RUN_H_

// Runs the cases that designers keep beside a pack. It needs no server and no database.
//
//   ASSIGN_OR_RETURN(const auto results, RunCases(files, *loaded.catalog));
//   for (const CaseResult& result : results) {
//     for (const Problem& problem : result.problems) std::cout << problem.ToString() << "\n";
//   }

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/decision.h"
#include "content/files.h"
#include "rules/core/catalog/catalog.h"
#include "rules/core/findings/problem.h"

namespace arbiter::content {

struct CaseResult {
  // Empty for a file that could not be read, which counts as one case.
  std::string name;
  // With none, it has passed. A case ends with its first step that has any.
  std::vector<Problem> problems;
  // What happened in that step, as an explanation tells it.
  std::vector<std::string> story;
};

// One result for each case, in the order of the files. It fails only if a pause does.
absl::StatusOr<std::vector<CaseResult>> RunCases(const std::vector<PackFile>& files,
                                                 const Catalog& catalog,
                                                 const Pause& pause = absl::OkStatus);

}  // namespace arbiter::content

#endif  // ARBITER_CONTENT_CASES_RUN_H_
