// The searches and reports of SupportService.

#include <utility>

#include "arbiter/v1/support_service.pb.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "rules/engine/journal/abridgement.h"
#include "rules/engine/journal/entry.h"
#include "rules/engine/journal/facts.h"
#include "rules/engine/journal/luck.h"
#include "rules/engine/journal/search.h"
#include "services/audit.h"
#include "services/handlers.h"
#include "services/journal_reads.h"
#include "storage/economy.h"
#include "storage/journal.h"
#include "storage/journal_index.h"
#include "storage/journal_search.h"
#include "storage/profiles.h"
#include "storage/staff_log.h"

namespace arbiter::services {
namespace {

using ::arbiter::storage::Connection;
using ::arbiter::storage::Reach;

constexpr int kMostEntriesForLuck = 2000;

// Whether the first page of a list may lack entries that have been committed.
absl::StatusOr<bool> IsCatchingUp(Connection& connection, Reach reach, const auto& request) {
  if (!request.page_token().empty()) return false;
  ASSIGN_OR_RETURN(const bool caught_up, storage::CatchUp(connection, journal::FactsOf, reach));
  return !caught_up;
}

v1::Profile SummaryOf(const v1::Profile& whole) {
  v1::Profile summary;
  summary.set_profile_id(whole.profile_id());
  summary.set_archetype(whole.archetype());
  summary.set_npc(whole.npc());
  summary.set_hp(whole.hp());
  summary.set_max_hp(whole.max_hp());
  summary.set_dead(whole.dead());
  summary.set_presence(whole.presence());
  *summary.mutable_update_time() = whole.update_time();
  *summary.mutable_left_out() = whole.left_out();
  if (whole.has_freeze()) *summary.mutable_freeze() = whole.freeze();
  return summary;
}

absl::StatusOr<v1::SearchProfilesResponse> SearchProfiles(
    Connection& connection, const Rpc& rpc, const v1::SearchProfilesRequest& request) {
  ASSIGN_OR_RETURN(const auto page,
                   storage::SearchProfiles(connection, rpc.realm->key, request.query(),
                                           {request.page_size(), request.page_token()}));
  v1::SearchProfilesResponse response;
  for (const v1::Profile& profile : page.items) *response.add_profiles() = SummaryOf(profile);
  response.set_next_page_token(page.next_token);
  return response;
}

absl::StatusOr<v1::SearchEntriesResponse> SearchEntries(Backend& backend, Connection& connection,
                                                        Reach reach, const Rpc& rpc,
                                                        v1::SearchEntriesRequest filters) {
  RETURN_IF_ERROR(CheckSpan(filters));
  RETURN_IF_ERROR(CheckCommandName(filters.command(), backend.commands));
  v1::SearchEntriesResponse response;
  const bool is_history = !filters.profile_id().empty();
  if (is_history) {
    RETURN_IF_ERROR(CheckIsKnown(connection, rpc, filters.profile_id()));
  } else {
    ASSIGN_OR_RETURN(const bool catching_up, IsCatchingUp(connection, reach, filters));
    response.set_catching_up(catching_up);
  }

  const storage::PageRequest wanted{filters.page_size(), filters.page_token()};
  filters.clear_page_size();
  filters.clear_page_token();
  const auto passes = [&](const v1::JournalEntry& entry) {
    return journal::Passes(entry, filters);
  };
  const auto shown = [&](v1::JournalEntry entry) {
    return journal::Shown(
        std::move(entry),
        {.item = filters.instance_id().empty() ? filters.item_id() : filters.instance_id()});
  };
  const storage::EntrySearch search{
      .start = FromProto(filters.start_time()),
      .end = filters.has_end_time() ? FromProto(filters.end_time()) : absl::InfiniteFuture(),
      .tags = journal::TagsWanted(filters),
      .filter = {CanonicalBytes(filters), passes, shown}};
  ASSIGN_OR_RETURN(auto page,
                   is_history
                       ? storage::ListHistory(connection, rpc.realm->key,
                                              {filters.profile_id(), search.filter}, wanted, reach)
                       : storage::SearchEntries(connection, rpc.realm->key, search, wanted, reach));
  std::vector<std::string> undo_ids;
  std::ranges::transform(page.items, std::back_inserter(undo_ids), IdOfUndo);
  ASSIGN_OR_RETURN(const auto undos, storage::OrdinalsOf(connection, rpc.realm->key, undo_ids));
  for (size_t i = 0; i < undos.size(); ++i) {
    if (undos[i]) response.add_undone_request_ids(page.items[i].request_id());
    *response.add_entries() = std::move(page.items[i]);
  }
  response.set_next_page_token(page.next_token);
  return response;
}

absl::StatusOr<v1::GetEconomyResponse> GetEconomy(Backend& /*backend*/, Connection& connection,
                                                  Reach reach, const Rpc& rpc,
                                                  const v1::GetEconomyRequest& request) {
  RETURN_IF_ERROR(CheckSpan(request));
  ASSIGN_OR_RETURN(const bool catching_up, IsCatchingUp(connection, reach, request));
  ASSIGN_OR_RETURN(v1::GetEconomyResponse response,
                   storage::GetEconomy(connection, rpc.realm->key, request));
  response.set_catching_up(catching_up);
  if (!response.flows().empty()) return response;
  // One that the pack has lost may still have flows.
  const Catalog& catalog = *rpc.realm->catalog;
  if (request.has_item_id())
    RETURN_IF_ERROR(catalog.Get<v1::Item>(request.item_id(), "item_id").status());
  if (request.has_skill() && !catalog.HasSkill(request.skill()))
    return NotFound("skill", "skill", request.skill());
  return response;
}

absl::StatusOr<v1::GetLuckResponse> GetLuck(Backend& backend, Connection& connection, Reach reach,
                                            const Rpc& rpc, const v1::GetLuckRequest& request) {
  RETURN_IF_ERROR(CheckSpan(request));
  RETURN_IF_ERROR(CheckIsKnown(connection, rpc, request.profile_id()));
  const journal::Archive archive = ArchiveOf(*rpc.realm, backend, connection);
  journal::Luck luck(request.profile_id(), archive);
  absl::Status weighed;
  int read = 0;
  google::protobuf::Timestamp earliest;
  const auto weigh = [&](const v1::JournalEntry& entry) {
    if (journal::IsWithin(entry, request)) weighed.Update(luck.Add(entry));
    earliest = entry.time();
    return true;
  };
  const auto count = [&](const v1::JournalEntry&) {
    ++read;
    return v1::JournalEntry();
  };
  const auto goes_on = [&](const storage::PageRequest& next) {
    return !next.token.empty() && FromProto(earliest) >= FromProto(request.start_time());
  };
  storage::PageRequest next;
  do {
    next.size = kMostEntriesForLuck - read;
    ASSIGN_OR_RETURN(const auto page,
                     storage::ListHistory(connection, rpc.realm->key,
                                          {request.profile_id(), {"", weigh, count}}, next, reach));
    next.token = page.next_token;
  } while (goes_on(next) && read < kMostEntriesForLuck);
  RETURN_IF_ERROR(weighed);

  v1::GetLuckResponse response = luck.Report();
  if (goes_on(next)) *response.mutable_cut_off_time() = earliest;
  return response;
}

absl::StatusOr<v1::ListStaffActionsResponse> ListStaffActions(
    Backend& /*backend*/, Connection& connection, Reach reach, const Rpc& rpc,
    const v1::ListStaffActionsRequest& request) {
  v1::ListStaffActionsResponse response;
  ASSIGN_OR_RETURN(const bool catching_up, IsCatchingUp(connection, reach, request));
  response.set_catching_up(catching_up);
  const bool sees_all = rpc.key == nullptr || rpc.key->realm_id().empty();
  ASSIGN_OR_RETURN(auto page,
                   storage::ListActions(connection, rpc.realm->key, sees_all, request.caller(),
                                        {request.page_size(), request.page_token()}));
  for (v1::StaffAction& action : page.items) {
    // One from the journal, which knows its realm only by number.
    if (!action.profile_id().empty()) action.set_realm_id(rpc.realm->realm.realm_id());
    *response.add_actions() = std::move(action);
  }
  response.set_next_page_token(page.next_token);
  return response;
}

}  // namespace

void AddSupportReports(Backend& backend, Routes& routes) {
  routes.Query<v1::SearchProfilesRequest>(v1::ROLE_READ, backend.support, SearchProfiles);
  AddJournalRead<v1::SearchEntriesRequest>(backend, routes, backend.support, SearchEntries);
  AddJournalRead<v1::GetEconomyRequest>(backend, routes, backend.support, GetEconomy);
  AddJournalRead<v1::GetLuckRequest>(backend, routes, backend.support, GetLuck);
  AddJournalRead<v1::ListStaffActionsRequest>(backend, routes, backend.support, ListStaffActions,
                                              v1::ROLE_SUPPORT);
}

}  // namespace arbiter::services
