#include "storage/dump.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <future>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "storage/connection.h"
#include "storage/link.h"

namespace arbiter::storage {
namespace {

namespace fs = std::filesystem;

// These two go around a dump's SQL. Until the second has been sent, nothing is committed.
constexpr char kBeforeLoad[] = R"sql(
    BEGIN;
    SELECT pg_advisory_xact_lock(%d);
    DO $$ BEGIN
      IF EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace('arbiter')) THEN
        RAISE 'it is not empty: restore into a new database, or stop its replicas and drop its'
              ' schema "arbiter"';
      ELSIF to_regnamespace('arbiter') IS NULL THEN
        CREATE SCHEMA arbiter;
      END IF;
    END $$;
)sql";
constexpr char kAfterLoad[] = R"sql(
    DO $$
    DECLARE
      loaded regclass;
    BEGIN
      IF to_regclass('arbiter.migrations') IS NULL THEN
        RAISE 'the dump is not of an Arbiter database';
      ELSIF NOT EXISTS (SELECT FROM arbiter.migrations) THEN
        RAISE 'the dump has Arbiter''s tables, but none of their data';
      ELSIF EXISTS (SELECT FROM arbiter.migrations WHERE version > %d AND NOT compatible) THEN
        RAISE 'the dump''s schema is too new: restore it with a later release of Arbiter';
      END IF;
      FOR loaded IN SELECT oid FROM pg_class
                    WHERE relnamespace = 'arbiter'::regnamespace AND relkind = 'r' LOOP
        EXECUTE 'ANALYZE ' || loaded;
      END LOOP;
    END $$;
    SET LOCAL synchronous_commit = on;
    COMMIT;
)sql";

absl::StatusOr<int64_t> ServerMajor(Database& database) {
  ASSIGN_OR_RETURN(const ResultRows rows,
                   Connection(database).Execute("SELECT current_setting('server_version_num')"));
  return rows.front().Int(0) / 10'000;
}

// pg_dump must be as new as its server, and a newer one makes a file that fewer machines can read.
absl::StatusOr<fs::path> ClientsToDump(int64_t server_major) {
  std::vector<Installation> installed = InstallationsWith({"pg_dump", "pg_restore"});
  std::erase_if(installed, [&](const Installation& each) { return each.major < server_major; });
  if (!installed.empty()) return std::ranges::min(installed, {}, &Installation::major).folder;
  return absl::FailedPreconditionError(absl::StrFormat(
      "PostgreSQL %1$d needs a pg_dump of that version or later: install the package "
      "postgresql-client-%1$d, or put its programs on PATH",
      server_major));
}

// The newest pg_restore reads the most files.
absl::StatusOr<fs::path> ClientsToLoad() {
  const std::vector<Installation> installed = InstallationsWith({"pg_restore", "psql"});
  if (!installed.empty()) return std::ranges::max(installed, {}, &Installation::major).folder;
  return absl::FailedPreconditionError(
      "pg_restore and psql are not installed: install the package postgresql-client");
}

// Adds the way to the database, with no secret among the arguments.
absl::StatusOr<ClientRun> ConnectedTo(const Database& database, ClientRun run) {
  auto keywords = ParseConnectionString(database.parameters()).value();
  run.password = std::exchange(keywords["password"], "");
  keywords.erase("password");
  // Replicas end the stalled sessions that have their own name.
  keywords["application_name"] = "arbiter dump";
  std::string parameters;
  for (const auto& [keyword, value] : keywords) {
    if (keyword.ends_with("password") || keyword.ends_with("secret") ||
        keyword.starts_with("scram_")) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the URL's ", keyword, " would show in process lists: put it in a pg_service.conf"));
    }
    parameters += Setting(keyword, value);
  }
  run.arguments.insert(run.arguments.end(), {"--no-password", "--dbname=" + parameters});
  return run;
}

// A client that runs beside this thread, and holds the far end of a pipe for as long as it lives.
struct PipedClient {
  std::future<absl::Status> result;
  std::fstream pipe;  // Last, so that it is closed before `result` waits.
};

// `direction` is std::ios::in to read what it writes, or std::ios::out to write what it reads.
absl::StatusOr<PipedClient> StartPiped(ClientRun run, std::ios::openmode direction) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Cannot("run", run.arguments.front());
  const bool reading = direction == std::ios::in;
  const Descriptor near(ends[reading ? 0 : 1]);
  Descriptor far(ends[reading ? 1 : 0]);
  (reading ? run.output : run.input) = far.number();

  // A standard stream can be opened only by a name.
  std::fstream pipe(absl::StrCat("/proc/self/fd/", near.number()), direction);
  if (!pipe) return Cannot("run", run.arguments.front());
  auto to_its_end = [run = std::move(run), far = std::move(far)]() mutable {
    const Descriptor held = std::move(far);
    return RunClient(std::move(run));
  };
  return PipedClient{std::async(std::launch::async, std::move(to_its_end)), std::move(pipe)};
}

// The statements that only some servers take, and that change no data. Release 1.0.0's columns
// name LZ4, and pg_restore sets every timeout that its own version has.
bool IsUnportable(absl::string_view statement, int64_t server_major) {
  return (absl::StartsWith(statement, "ALTER TABLE ONLY arbiter.") &&
          absl::EndsWith(statement, " SET COMPRESSION lz4;")) ||
         (statement == "SET transaction_timeout = 0;" && server_major < 17);
}

// Rows are users' text, and pass untouched.
void CopyPortably(std::istream& script, std::ostream& server, int64_t server_major) {
  bool in_rows = false;
  for (std::string line; server && std::getline(script, line);) {
    if (in_rows || !IsUnportable(line, server_major)) server << line << '\n';
    in_rows = in_rows ? line != "\\." : line.starts_with("COPY ") && line.ends_with(" FROM stdin;");
  }
}

absl::Status ExplainVersion(const absl::Status& read) {
  if (!absl::StrContains(read.message(), "unsupported version")) return read;
  return absl::FailedPreconditionError(
      "a later PostgreSQL made the dump: install that version's postgresql-client, or put its "
      "programs on PATH");
}

}  // namespace

absl::Status WriteDump(Database& database, const fs::path& file, const Interrupted& interrupted) {
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(file, ignored))) {
    return absl::AlreadyExistsError(
        absl::StrCat(file.string(), " exists, and a backup replaces nothing: give a new name"));
  }
  ASSIGN_OR_RETURN(const int64_t server_major, ServerMajor(database));
  ASSIGN_OR_RETURN(const fs::path clients, ClientsToDump(server_major));

  std::string draft = fs::absolute(file, ignored).string() + ".partial-XXXXXX";
  const Descriptor output(mkostemp(draft.data(), O_CLOEXEC));
  if (output.number() < 0) return Cannot("create", file);
  const absl::Cleanup remove_draft = [&] { fs::remove(draft, ignored); };

  // Entries are compressed already, so a higher level would gain little. On its standard output,
  // pg_dump 17 would append the final table of contents, and not put it in place.
  ASSIGN_OR_RETURN(
      ClientRun dump,
      ConnectedTo(database,
                  {.arguments = {clients / "pg_dump", "--format=custom", "--compress=1",
                                 "--schema=arbiter", "--no-toast-compression", "--file=" + draft},
                   .interrupted = interrupted}));
  RETURN_IF_ERROR(RunClient(std::move(dump)));
  if (fsync(output.number()) != 0) return Cannot("write", file);
  RETURN_IF_ERROR(RunClient(
      {.arguments = {clients / "pg_restore", "--file=-", draft}, .interrupted = interrupted}));
  return RenameDurably(draft, file);
}

absl::StatusOr<Descriptor> OpenDump(const fs::path& file) {
  ASSIGN_OR_RETURN(Descriptor dump, Descriptor::Open(file, O_RDONLY));
  constexpr absl::string_view kMagic = "PGDMP";
  std::string start(kMagic.size(), '\0');
  const int error = pread(dump.number(), start.data(), start.size(), 0) < 0 ? errno : 0;
  if (start == kMagic || error == ESPIPE) return dump;  // A pipe is left for pg_restore to judge.
  return absl::InvalidArgumentError(absl::StrCat(
      file.string(), " is not a file from arbiter backup or pg_dump --format=custom: ",
      error == EISDIR ? "to use a base backup, move it to NEW/postgres and serve --data-dir NEW"
                      : "a dump in plain SQL is loaded with psql"));
}

absl::Status LoadDump(const Descriptor& dump, Database& database, const Interrupted& interrupted) {
  RETURN_IF_ERROR(database.AppliedVersion().status());  // Refuses an unfit server.
  ASSIGN_OR_RETURN(const int64_t server_major, ServerMajor(database));
  ASSIGN_OR_RETURN(const fs::path clients, ClientsToLoad());
  ASSIGN_OR_RETURN(
      ClientRun psql,
      ConnectedTo(database, {.arguments = {clients / "psql", "--no-psqlrc", "--quiet",
                                           "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"},
                             .interrupted = interrupted}));
  ASSIGN_OR_RETURN(PipedClient server, StartPiped(std::move(psql), std::ios::out));
  ASSIGN_OR_RETURN(PipedClient script,
                   StartPiped({.arguments = {clients / "pg_restore", "--file=-", "--schema=arbiter",
                                             "--no-owner", "--no-privileges", "--no-tablespaces",
                                             "--no-publications"},
                               .input = dump.number(),
                               .interrupted = interrupted},
                              std::ios::in));

  server.pipe << absl::StrFormat(kBeforeLoad, Database::kSchemaLock) << std::flush;
  CopyPortably(script.pipe, server.pipe, server_major);
  const bool copied = script.pipe.eof();
  script.pipe.close();
  const absl::Status read = ExplainVersion(script.result.get());
  if (copied && read.ok()) server.pipe << absl::StrFormat(kAfterLoad, Database::SchemaVersion());
  server.pipe.close();
  const absl::Status loaded = server.result.get();

  // Whichever stopped first made the other fail.
  if (copied) return read.ok() ? loaded : read;
  return loaded.ok() ? absl::UnknownError("psql did not take all of the dump") : loaded;
}

}  // namespace arbiter::storage
