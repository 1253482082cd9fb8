#include "content/files.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <ios>
#include <set>
#include <system_error>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "content/limits.h"

namespace arbiter::content {
namespace {

namespace fs = std::filesystem;

std::string LastError() { return std::generic_category().message(errno); }

std::string ExtensionOf(const fs::path& name) {
  return absl::AsciiStrToLower(name.extension().string());
}

// Hidden files, the locks and autosaves of editors and office programs, and a saved JSON Schema.
// Backups such as items.yaml~ and items.yaml.bak need no rule, since they have no Format.
bool IsClutter(const std::string& name) {
  return name.starts_with('.') || name.starts_with('~') || name.starts_with('#') ||
         name == "__MACOSX" || absl::EndsWithIgnoreCase(name, "schema.json");
}

bool IsWorkbook(const fs::path& name) {
  const std::string extension = ExtensionOf(name);
  return extension == ".xlsx" || extension == ".xls" || extension == ".ods";
}

constexpr size_t kTopBytes = size_t{16} * 1024;

std::string TopOf(const fs::path& path) {
  if (std::error_code unseen; !fs::is_regular_file(path, unseen)) return "";
  std::string top(kTopBytes, '\0');
  std::ifstream(path, std::ios::binary).read(top.data(), kTopBytes);
  return top;
}

// Whether a line at the top of a file has a cell that says `id`, with `separator` beside it.
bool HasIdCell(std::string top, char separator) {
  // That leaves the ASCII of any encoding, with no byte order mark.
  std::erase_if(top, [](char byte) {
    return byte == '\0' || byte == '"' || byte == ' ' || !absl::ascii_isascii(byte);
  });
  top = absl::StrCat("\n", absl::AsciiStrToLower(top), "\n");
  return std::ranges::any_of(std::array{"\nid_", "_id_", "_id\r", "_id\n"}, [&](std::string cell) {
    std::ranges::replace(cell, '_', separator);
    return absl::StrContains(top, cell);
  });
}

Part PartOf(Format format) {
  if (format == Format::kCases) return Part::kCases;
  return format == Format::kRules ? Part::kRules : Part::kData;
}

// Tells one part's files from the others, wherever they are, and warns of those that were likely
// meant for the pack.
class Sieve {
 public:
  // Gives the first kTopBytes of the file, and is called only where its name is not enough.
  using Top = absl::FunctionRef<std::string()>;

  Sieve(Part part, std::vector<Problem>& problems) : part_(part), problems_(problems) {}

  bool Keeps(const fs::path& name, Top top) {
    const Format format = FormatOf(name.string());
    // Excel saves its tab-separated and UTF-16 sheets as .txt, and so do people their notes.
    if (format != Format::kNone && PartOf(format) == part_ &&
        (ExtensionOf(name) != ".txt" || HasIdCell(top(), '\t'))) {
      has_table_ = has_table_ || format == Format::kTable;
      return true;
    }
    if (part_ == Part::kData && IsWorkbook(name)) workbooks_.push_back(name);
    if (part_ == Part::kData) WarnIfMisnamed(name, top);
    return false;
  }

  void Finish() {
    if (has_table_) return;
    for (const fs::path& workbook : workbooks_) {
      Warn(workbook, "a workbook is not read: save each of its sheets as CSV");
    }
  }

 private:
  void Warn(const fs::path& name, std::string message) {
    problems_.push_back(
        {.severity = Severity::kWarning, .file = name.string(), .message = std::move(message)});
  }

  // Notepad and TextEdit add to the name that a file is given.
  void WarnIfMisnamed(const fs::path& name, Top top) {
    const std::string extension = ExtensionOf(name);
    if (extension != ".txt" && extension != ".rtf") return;
    fs::path meant = name.stem();
    if (FormatOf(meant.string()) == Format::kNone) {
      if (!HasIdCell(top(), ',') && !HasIdCell(top(), ';')) return;
      meant += ".csv";
    }
    Warn(name, absl::StrCat("the file is not read, since its name ends in ", extension,
                            ": save it as plain text, named ", meant.string()));
  }

  const Part part_;
  std::vector<Problem>& problems_;
  std::vector<fs::path> workbooks_;
  bool has_table_ = false;
};

// Finds the pack files of a folder. It follows links, as a mounted ConfigMap needs.
class Listing {
 public:
  struct Entry {
    std::string name;
    struct stat facts;
  };

  Listing(const fs::path& folder, Part part, std::vector<Problem>& problems)
      : folder_(folder), sieve_(part, problems), problems_(problems) {
    if (struct stat facts{}; stat(folder.c_str(), &facts) == 0) {
      visited_.emplace(facts.st_dev, facts.st_ino);
    }
    Visit("", 0);
    std::ranges::sort(entries_, {}, &Entry::name);
    sieve_.Finish();
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  void Fail(const fs::path& name, std::string message) {
    problems_.push_back({.file = name.string(), .message = std::move(message)});
  }

  void Visit(const fs::path& within, size_t depth) {
    if (depth > kMaxDepth) {
      return Fail(within, absl::StrCat("folders nest deeper than the limit of ", kMaxDepth));
    }
    std::error_code error;
    for (fs::directory_iterator it(folder_ / within, error), end;
         !error && it != end && entries_.size() <= kMaxFiles; it.increment(error)) {
      const fs::path name = it->path().filename();
      if (!IsClutter(name.string())) Consider(within / name, depth);
    }
    if (error) Fail(within, absl::StrCat("cannot read the folder: ", error.message()));
  }

  void Consider(const fs::path& name, size_t depth) {
    struct stat facts{};
    const std::string fault = stat((folder_ / name).c_str(), &facts) == 0 ? "" : LastError();
    if (S_ISDIR(facts.st_mode)) {
      if (visited_.emplace(facts.st_dev, facts.st_ino).second) Visit(name, depth + 1);
      return;
    }
    if (!sieve_.Keeps(name, [&] { return TopOf(folder_ / name); })) return;
    if (!fault.empty()) return Fail(name, absl::StrCat("cannot read the file: ", fault));
    if (!S_ISREG(facts.st_mode)) return Fail(name, "is not an ordinary file");
    entries_.push_back({name.string(), facts});
  }

  const fs::path& folder_;
  Sieve sieve_;
  std::vector<Problem>& problems_;
  std::vector<Entry> entries_;
  std::set<std::pair<dev_t, ino_t>> visited_;
};

bool WithinLimits(const auto& entries, auto size_of, std::vector<Problem>& problems) {
  const size_t problems_before = problems.size();
  const auto check = [&](const std::string& file, size_t bytes, size_t limit) {
    if (bytes <= limit) return;
    problems.push_back(
        {.file = file,
         .message = absl::StrCat("the ", file.empty() ? "pack" : "file", " has ", bytes,
                                 " bytes, and the limit is ", limit / kMebibyte, " MiB")});
  };
  size_t total = 0;
  for (const auto& entry : entries) {
    check(entry.name, size_of(entry), kMaxFileBytes);
    total += size_of(entry);
  }
  check("", total, kMaxPackBytes);
  if (entries.size() > kMaxFiles) {
    problems.push_back(
        {.message = absl::StrCat("the pack has more files than the limit of ", kMaxFiles)});
  }
  return problems.size() == problems_before;
}

}  // namespace

Format FormatOf(absl::string_view name) {
  const std::string extension = ExtensionOf(std::string(name));
  if (extension == ".yaml" || extension == ".yml") return Format::kYaml;
  if (extension == ".json") return Format::kJson;
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") return Format::kTable;
  if (extension == ".lua") return Format::kRules;
  if (extension == ".cases") return Format::kCases;
  return Format::kNone;
}

std::vector<PackFile> ReadFolder(const fs::path& folder, Part part,
                                 std::vector<Problem>& problems) {
  const Listing listing(folder, part, problems);
  std::vector<PackFile> files;
  const auto size_of = [](const Listing::Entry& entry) { return entry.facts.st_size; };
  if (!WithinLimits(listing.entries(), size_of, problems)) return files;
  for (const auto& [name, facts] : listing.entries()) {
    std::string bytes(facts.st_size, '\0');
    std::ifstream stream(folder / name, std::ios::binary);
    if (stream.read(bytes.data(), facts.st_size)) {
      files.push_back({name, std::move(bytes)});
      continue;
    }
    const std::string cause = stream.is_open() ? "it changed meanwhile" : LastError();
    problems.push_back({.file = name, .message = absl::StrCat("cannot read the file: ", cause)});
  }
  return files;
}

std::vector<PackFile> PartOf(const std::vector<PackFile>& upload, Part part,
                             std::vector<Problem>& problems) {
  Sieve sieve(part, problems);
  std::vector<PackFile> files;
  for (const PackFile& file : upload) {
    const fs::path name(file.name);
    if (std::ranges::any_of(name, IsClutter)) continue;
    if (sieve.Keeps(name, [&] { return file.bytes.substr(0, kTopBytes); })) files.push_back(file);
  }
  sieve.Finish();
  std::ranges::sort(files, {}, &PackFile::name);
  if (const auto twin = std::ranges::adjacent_find(files, {}, &PackFile::name);
      twin != files.end()) {
    problems.push_back({.file = twin->name, .message = "two files have this name"});
  }
  const auto size_of = [](const PackFile& file) { return file.bytes.size(); };
  if (!WithinLimits(files, size_of, problems)) files.clear();
  return files;
}

std::string FolderStamp(const fs::path& folder) {
  std::vector<Problem> problems;
  std::string stamp;
  for (const Part part : {Part::kData, Part::kRules}) {
    const Listing listing(folder, part, problems);
    for (const auto& [name, facts] : listing.entries()) {
      absl::StrAppend(&stamp, name, " ", facts.st_ino, " ", facts.st_size, " ",
                      facts.st_ctim.tv_sec, ".", facts.st_ctim.tv_nsec, "\n");
    }
  }
  for (const Problem& problem : problems) absl::StrAppend(&stamp, problem.ToString(), "\n");
  return stamp;
}

absl::Status WriteFolder(const fs::path& folder, const std::vector<PackFile>& files) {
  std::vector<Problem> ignored;
  for (const Part part : {Part::kData, Part::kRules}) {
    const Listing present(folder, part, ignored);
    if (present.entries().empty()) continue;
    return absl::AlreadyExistsError(absl::StrCat(folder.string(), " already holds ",
                                                 present.entries().front().name,
                                                 ": choose a folder with no pack files"));
  }
  for (const PackFile& file : files) {
    if (std::error_code unseen; !fs::exists(folder / file.name, unseen)) continue;
    return absl::AlreadyExistsError(absl::StrCat(folder.string(), " already holds ", file.name,
                                                 ": move it, or choose another folder"));
  }
  return WriteFiles(folder, files);
}

absl::Status WriteFiles(const fs::path& folder, const std::vector<PackFile>& files) {
  for (const PackFile& file : files) {
    const fs::path path = folder / file.name;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    std::ofstream stream(path, std::ios::binary);
    if (!(stream << file.bytes).flush()) {
      return absl::FailedPreconditionError(absl::StrCat("cannot write ", path.string(), ": ",
                                                        error ? error.message() : LastError()));
    }
  }
  return absl::OkStatus();
}

}  // namespace arbiter::content
