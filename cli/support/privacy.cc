#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/support_service.pb.h"
#include "cli/support/calls.h"
#include "cli/support/subcommands.h"
#include "content/load.h"
#include "google/protobuf/util/json_util.h"
#include "rules/kit/words.h"

namespace arbiter::cli::support {
namespace {

struct Flags {
  ChangeFlags change;
  std::string profile_id;
  std::string file;
  bool with_entries = false;
  std::string confirmation;
};

absl::Status Export(const Flags& flags) {
  v1::ExportProfileRequest request;
  request.set_profile_id(flags.profile_id);
  request.set_with_entries(flags.with_entries);
  request.set_reason(flags.change.reason);
  ASSIGN_OR_RETURN(const auto all,
                   AllPages<v1::ExportProfileResponse>(flags.change.remote.Connect(), request));
  return PrintJson(all);
}

absl::StatusOr<v1::ExportProfileResponse> ReadExport(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::ostringstream bytes;
  if (!(bytes << file.rdbuf()))
    return absl::NotFoundError(absl::StrCat(path, " cannot be read, or is empty"));
  ASSIGN_OR_RETURN(const std::string json, content::TextOf({path, bytes.str()}));
  v1::ExportProfileResponse exported;
  const auto parsed = google::protobuf::util::JsonStringToMessage(json, &exported);
  if (parsed.ok() && exported.has_profile()) return exported;
  return absl::InvalidArgumentError(
      absl::StrCat(path, " is not what `arbiter support export` prints: ",
                   parsed.ok() ? "it has no profile" : parsed.message().ToString()));
}

absl::Status Import(const Flags& flags) {
  ASSIGN_OR_RETURN(const v1::ExportProfileResponse exported, ReadExport(flags.file));
  v1::ImportProfileRequest request;
  request.set_profile_id(flags.profile_id.empty() ? exported.profile().profile_id()
                                                  : flags.profile_id);
  *request.mutable_profile() = exported.profile();
  request.set_data(exported.data());
  ASSIGN_OR_RETURN(const auto got,
                   flags.change.remote.Connect().Call<v1::GetRealmResponse>(v1::GetRealmRequest()));
  // So that its timers have as long to run as they had.
  if (got.realm().clock() == v1::CLOCK_GAME)
    *request.mutable_time() = exported.profile().update_time();
  ASSIGN_OR_RETURN(const auto response, flags.change.Send<v1::ImportProfileResponse>(request));
  if (flags.change.remote.json) return PrintJson(response);
  std::cout << Named(request.profile_id()) << " is now in the realm " << got.realm().realm_id()
            << ".\n";
  if (const std::string& group = exported.profile().group_id(); !group.empty()) {
    std::cout << "It is in no group here, as it was in " << Named(group) << ".\n";
  }
  return absl::OkStatus();
}

absl::Status Erase(const Flags& flags) {
  if (flags.confirmation != flags.profile_id) {
    return absl::InvalidArgumentError(
        "an erasure cannot be undone: give the profile's id again, with --confirm");
  }
  v1::EraseProfileRequest request;
  request.set_profile_id(flags.profile_id);
  std::cerr << "This reads the whole realm. If it is cut short, run it again with --request-id "
            << flags.change.FirstId() << ".\n";
  ASSIGN_OR_RETURN(const auto response, flags.change.Send<v1::EraseProfileResponse>(request));
  if (flags.change.remote.json) return PrintJson(response);
  std::cout << "Erased. Other profiles' entries have " << response.stand_in_id()
            << " in its place.\n";
  return absl::OkStatus();
}

}  // namespace

std::vector<Subcommand> PrivacySubcommands() {
  auto flags = std::make_shared<Flags>();
  const Option profile{"PROFILE", "The profile's id", &flags->profile_id, /*required=*/true};
  return {
      {.name = "export",
       .summary = "Print all of a profile as JSON",
       .options = flags->change.remote.Options(
           {profile,
            {"--with-entries", "Add its journal entries, for a privacy request",
             &flags->with_entries},
            {"--reason", "Why, which puts the export in the staff log", &flags->change.reason}}),
       .run = [flags] { return Export(*flags); }},
      {.name = "import",
       .summary = "Make a profile from an export, as in another realm",
       .options = flags->change.Options(
           {{"FILE", "What `export` printed", &flags->file, /*required=*/true},
            {"--as", "Its id here [the one that it had]", &flags->profile_id}}),
       .run = [flags] { return Import(*flags); }},
      {.name = "erase",
       .summary = "Delete a profile, and take its id and its texts out of the realm for good",
       .options = flags->change.Options(
           {profile, {"--confirm", "The same id again", &flags->confirmation}}),
       .run = [flags] { return Erase(*flags); }},
  };
}

}  // namespace arbiter::cli::support
