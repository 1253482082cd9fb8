// The ways from a pack to a Catalog. Each runs the whole pack check.
//
//   const LoadedPack loaded = LoadFolder("my_game");
//   for (const Problem& problem : loaded.problems) std::cerr << problem.ToString() << "\n";
//   if (loaded.catalog != nullptr) Serve(loaded.catalog);

#ifndef ARBITER_CONTENT_LOAD_H_
#define ARBITER_CONTENT_LOAD_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "arbiter/v1/pack.pb.h"
#include "content/files.h"
#include "rules/core/catalog/catalog.h"
#include "rules/core/findings/problem.h"
#include "rules/rulesets/rulesets.h"

namespace arbiter::content {

struct LoadedPack {
  // OK if there is a catalog. Otherwise INVALID_ARGUMENT with the reason INVALID_PACK, whose
  // message lists the first few errors.
  absl::Status status() const;

  // In the order of their files and lines.
  std::vector<Problem> problems;
  // Null if any problem is an error.
  std::shared_ptr<const Catalog> catalog;
  // All that could be read, errors or not, which is fit only to describe. Null if that is nothing.
  std::shared_ptr<const Catalog> draft = nullptr;
};

// Reads every YAML, JSON and CSV file in and below `folder`, and every Lua file if those declare
// anything for rules.
LoadedPack LoadFolder(const std::filesystem::path& folder);

// The same from all the files of a folder that lies elsewhere.
LoadedPack LoadUpload(const std::vector<PackFile>& upload);

//   LoadFiles({{"pack.yaml", "items: [{id: coin, sell_price: 1}]"}})
LoadedPack LoadFiles(const std::vector<PackFile>& files);

// For a pack that came as a message. Its problems have paths, and no files.
LoadedPack LoadMessage(v1::Pack pack, Rulesets rulesets = BuiltInRulesets());

// Any text file as UTF-8, from whichever encoding a pack's file may have.
absl::StatusOr<std::string> TextOf(const PackFile& file);

// The files of content/starter/, which are built in.
std::vector<PackFile> StarterFiles();

// Loaded on first use.
const std::shared_ptr<const Catalog>& StarterCatalog();

// The same without all that release 1.0.0 cannot play.
const std::shared_ptr<const Catalog>& PlainStarterCatalog();

}  // namespace arbiter::content

#endif  // ARBITER_CONTENT_LOAD_H_
