// A pack's files on disk.

#ifndef ARBITER_CONTENT_FILES_H_
#define ARBITER_CONTENT_FILES_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "rules/core/findings/problem.h"

namespace arbiter::content {

struct PackFile {
  // Its path within the pack: "items/weapons.csv".
  std::string name;
  std::string bytes;
};

enum class Format { kNone, kYaml, kJson, kTable, kRules, kCases };

// By the file's extension, in any case.
Format FormatOf(absl::string_view name);

// The .lua files are a part of their own, since a pack that declares nothing for them has none,
// whatever lies in its folder. The .cases files test a pack, and are never read as one.
enum class Part { kData, kRules, kCases };

// One part's files in and below `folder`, by name. Hidden files, editors' backups, notes and files
// of no Format are passed over. Adds an error for a file that is unreadable or past a limit.
std::vector<PackFile> ReadFolder(const std::filesystem::path& folder, Part part,
                                 std::vector<Problem>& problems);

// The same from all the files of a folder that lies elsewhere.
std::vector<PackFile> PartOf(const std::vector<PackFile>& upload, Part part,
                             std::vector<Problem>& problems);

// Changes whenever ReadFolder might read something else, and reads no file itself.
std::string FolderStamp(const std::filesystem::path& folder);

// Writes the files, over any of their names. Creates folders if need be.
absl::Status WriteFiles(const std::filesystem::path& folder, const std::vector<PackFile>& files);

// The same, but writes nothing if the folder already holds a pack file, or one of these names.
absl::Status WriteFolder(const std::filesystem::path& folder, const std::vector<PackFile>& files);

}  // namespace arbiter::content

#endif  // ARBITER_CONTENT_FILES_H_
