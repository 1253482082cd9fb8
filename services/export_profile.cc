// ExportProfile: first the profile, over as many pages as its stacks need, and then its entries.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/progression_service.pb.h"
#include "arbiter/v1/support_service.pb.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "rules/engine/journal/abridgement.h"
#include "services/handlers.h"
#include "services/journal_reads.h"
#include "services/staff.h"
#include "storage/journal.h"
#include "storage/page.h"

namespace arbiter::services {
namespace {

using ::arbiter::storage::Connection;
using ::arbiter::storage::Reach;

constexpr size_t kMostBytesOfPage = size_t{3} << 20U;

// A token has these three numbers, and then the token of the profile's history.
struct Place {
  int64_t is_past_profile = 0;
  int64_t version = 0;
  // Of its bank and then its cold storage.
  int64_t stacks_sent = 0;
};

// Returns whether there are more stacks.
absl::StatusOr<bool> AddProfile(Backend& backend, Connection& connection, const Rpc& rpc,
                                const std::string& id, Place& place,
                                v1::ExportProfileResponse& response) {
  Rows rows;
  auto get_data = std::make_unique<v1::GetProfileDataRequest>();
  get_data->set_profile_id(id);
  ASSIGN_OR_RETURN(const auto data,
                   backend.dispatcher.Read(connection, rpc, std::move(get_data), rows));
  auto get = std::make_unique<v1::GetProfileRequest>();
  get->set_profile_id(id);
  ASSIGN_OR_RETURN(const auto got, backend.dispatcher.Read(connection, rpc, std::move(get), rows));
  v1::Profile& profile = *static_cast<v1::GetProfileResponse&>(*got).mutable_profile();

  v1::Profile put_by;
  put_by.mutable_bank()->Swap(profile.mutable_bank());
  put_by.mutable_cold_storage()->Swap(profile.mutable_cold_storage());
  if (place.version == 0) {
    place.version = profile.version();
    response.set_data(static_cast<const v1::GetProfileDataResponse&>(*data).data());
    *response.mutable_profile() = std::move(profile);
  } else {
    RETURN_IF_ERROR(CheckVersion("profile", profile.version(), place.version));
  }
  v1::Profile& page = *response.mutable_profile();
  size_t bytes = response.ByteSizeLong();
  for (; place.stacks_sent < put_by.bank_size() + put_by.cold_storage_size(); ++place.stacks_sent) {
    if (bytes > kMostBytesOfPage) return true;
    const int index = static_cast<int>(place.stacks_sent);
    const bool in_bank = index < put_by.bank_size();
    const v1::Stack& stack =
        in_bank ? put_by.bank(index) : put_by.cold_storage(index - put_by.bank_size());
    *(in_bank ? page.add_bank() : page.add_cold_storage()) = stack;
    bytes += stack.ByteSizeLong();
  }
  return false;
}

absl::Status LogExport(Connection& connection, const Rpc& rpc,
                       const v1::ExportProfileRequest& request) {
  if (request.reason().empty() || !request.page_token().empty()) return absl::OkStatus();
  v1::StaffAction action = ActionOf(rpc, "ExportProfile", "exported the profile");
  action.set_profile_id(request.profile_id());
  action.set_reason(request.reason());
  return storage::LogAction(connection, rpc.realm->key, action);
}

absl::StatusOr<v1::ExportProfileResponse> ExportProfile(Backend& backend, Connection& connection,
                                                        Reach reach, const Rpc& rpc,
                                                        const v1::ExportProfileRequest& request) {
  const std::string& id = request.profile_id();
  const std::string list =
      absl::StrCat("export/", rpc.realm->key, "/", request.with_entries(), "/", id);
  Place place;
  ASSIGN_OR_RETURN(
      std::string history_token,
      storage::NumbersOf(list, request.page_token(),
                         {&place.is_past_profile, &place.version, &place.stacks_sent}));
  v1::ExportProfileResponse response;
  if (place.is_past_profile == 0) {
    absl::StatusOr<bool> more = AddProfile(backend, connection, rpc, id, place, response);
    if (absl::IsNotFound(more.status()) && request.with_entries()) {
      RETURN_IF_ERROR(CheckIsKnown(connection, rpc, id));
      more = false;
    }
    RETURN_IF_ERROR(more.status());
    RETURN_IF_ERROR(LogExport(connection, rpc, request));
    if (!*more && !request.with_entries()) return response;
    place.is_past_profile = *more ? 0 : 1;
  } else {
    const auto passes = [](const v1::JournalEntry&) { return true; };
    const auto shown = [](v1::JournalEntry entry) { return journal::Shown(std::move(entry)); };
    ASSIGN_OR_RETURN(auto page,
                     storage::ListHistory(connection, rpc.realm->key, {id, {"", passes, shown}},
                                          {.size = INT32_MAX, .token = history_token}, reach));
    for (v1::JournalEntry& entry : page.items) *response.add_entries() = std::move(entry);
    if (page.next_token.empty()) return response;
    history_token = page.next_token;
  }
  response.set_next_page_token(
      storage::PageToken(list, absl::StrCat(place.is_past_profile, " ", place.version, " ",
                                            place.stacks_sent, " ", history_token)));
  return response;
}

}  // namespace

void AddExportProfile(Backend& backend, Routes& routes) {
  AddJournalRead<v1::ExportProfileRequest>(backend, routes, backend.support, ExportProfile,
                                           v1::ROLE_SUPPORT);
}

}  // namespace arbiter::services
