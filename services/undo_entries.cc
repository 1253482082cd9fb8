// UndoEntries: one command for each entry, whose id follows from that entry, so that the journal
// holds at most one undo of it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/support_service.pb.h"
#include "base/errors.h"
#include "base/overloaded.h"
#include "base/status_macros.h"
#include "rules/core/items/data.h"
#include "rules/engine/command.h"
#include "rules/engine/undo/undo.h"
#include "services/handlers.h"
#include "services/journal_reads.h"
#include "services/staff.h"
#include "storage/entry_codec.h"
#include "storage/journal.h"

namespace arbiter::services {
namespace {

using ::arbiter::storage::Connection;
using ::arbiter::storage::Reach;

constexpr size_t kMostBytesOfLists = size_t{3} << 20U;
constexpr size_t kMostBytesRehearsed = size_t{32} << 20U;

class Undoing {
 public:
  Undoing(Backend& backend, Connection& connection, Reach reach, const Rpc& rpc,
          const v1::UndoEntriesRequest& request)
      : backend_(backend), connection_(connection), reach_(reach), rpc_(rpc), request_(request) {
    response_.set_request_id(request.request_id());
    for (const std::string& id : request.request_ids()) response_.add_results()->set_request_id(id);
  }

  absl::StatusOr<v1::UndoEntriesResponse> Run() {
    ASSIGN_OR_RETURN(const std::vector<v1::UndoResult*> results, NewestFirst());
    RETURN_IF_ERROR(request_.dry_run() ? Rehearse(results) : Commit(results));
    return std::move(response_);
  }

 private:
  // So that each finds things where the later ones left them.
  absl::StatusOr<std::vector<v1::UndoResult*>> NewestFirst() {
    const std::vector<std::string> ids(request_.request_ids().begin(),
                                       request_.request_ids().end());
    ASSIGN_OR_RETURN(const auto ordinals, storage::OrdinalsOf(connection_, rpc_.realm->key, ids));
    std::map<int64_t, v1::UndoResult*, std::greater<>> by_ordinal;
    for (int i = 0; i < std::ssize(ids); ++i) {
      const std::string field = absl::StrCat("request_ids[", i, "]");
      const std::optional<int64_t> ordinal = ordinals[i];
      if (!ordinal) return NotFound(field, "entry", ids[i]);
      if (!by_ordinal.emplace(*ordinal, response_.mutable_results(i)).second) {
        return BadField(field, absl::StrCat("names ", Quoted(ids[i]), " a second time"));
      }
    }
    std::vector<v1::UndoResult*> results;
    results.reserve(by_ordinal.size());
    for (const auto& [ordinal, result] : by_ordinal) results.push_back(result);
    return results;
  }

  // Null if `result` says why there is none.
  absl::StatusOr<std::unique_ptr<Message>> CommandFor(v1::UndoResult& result) {
    ASSIGN_OR_RETURN(const v1::JournalEntry entry,
                     storage::GetEntry(connection_, rpc_.realm->key, result.request_id(), reach_));
    absl::StatusOr<v1::UndoEntryRequest> command = undo::CommandFor(entry);
    if (!command.ok()) {
      RETURN_IF_ERROR(Note(command.status(), result));
      return nullptr;
    }
    result.set_undo_request_id(IdOfUndo(entry));
    command->set_request_id(result.undo_request_id());
    command->set_call_id(request_.request_id());
    command->set_allow_copies(request_.allow_copies());
    command->set_reason(request_.reason());
    return std::make_unique<v1::UndoEntryRequest>(*std::move(command));
  }

  absl::Status Commit(const std::vector<v1::UndoResult*>& results) {
    const StaffCall call(connection_, rpc_.realm->key, rpc_.realm->secret, request_);
    v1::StaffAction action =
        ActionOf(rpc_, "UndoEntries",
                 results.size() == 1 ? "undo " + results.front()->request_id()
                                     : absl::StrCat("undo ", results.size(), " entries"));
    action.set_request_id(request_.request_id());
    action.set_reason(request_.reason());
    *action.mutable_entry_ids() = request_.request_ids();
    RETURN_IF_ERROR(call.Begin(action));
    for (v1::UndoResult* const result : results) {
      if (backend_.stopping.HasBeenNotified()) return ShuttingDown();
      ASSIGN_OR_RETURN(std::unique_ptr<Message> command, CommandFor(*result));
      if (command == nullptr) continue;
      RETURN_IF_ERROR(Note(backend_.dispatcher.Await(rpc_, std::move(command)), *result));
    }
    return call.Finish();
  }

  absl::Status Rehearse(const std::vector<v1::UndoResult*>& results) {
    std::vector<v1::UndoResult*> rehearsed;
    std::vector<std::unique_ptr<Message>> commands;
    size_t bytes = 0;
    for (v1::UndoResult* const result : results) {
      ASSIGN_OR_RETURN(std::unique_ptr<Message> command, CommandFor(*result));
      if (command == nullptr) continue;
      ASSIGN_OR_RETURN(const auto undo, storage::OrdinalsOf(connection_, rpc_.realm->key,
                                                            {&result->undo_request_id(), 1}));
      if (undo.front()) {
        NoteAlreadyUndone(*result);
        continue;
      }
      bytes += command->ByteSizeLong();
      if (bytes > kMostBytesRehearsed && !commands.empty()) {
        return BadField("request_ids", "names over 32 MiB of changes: try fewer at a time",
                        "BATCH_TOO_LARGE");
      }
      rehearsed.push_back(result);
      commands.push_back(std::move(command));
    }
    ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                     backend_.dispatcher.Rehearse(connection_, rpc_, std::move(commands)));
    for (size_t i = 0; i < answers.size(); ++i) RETURN_IF_ERROR(Note(answers[i], *rehearsed[i]));
    return absl::OkStatus();
  }

  static void NoteAlreadyUndone(v1::UndoResult& result) {
    result.set_outcome(v1::UNDO_OUTCOME_ALREADY_UNDONE);
    result.set_reason("ALREADY_UNDONE");
    result.set_message("an earlier call has undone it");
  }

  // Fails for what is no fault of the entry's.
  absl::Status Note(const Answer& answer, v1::UndoResult& result) {
    const absl::Status& error = answer.status();
    if (ReasonOf(error) == "REQUEST_ID_REUSED") {
      NoteAlreadyUndone(result);
    } else if (IsRefusal(error) || absl::IsInvalidArgument(error)) {
      result.set_outcome(v1::UNDO_OUTCOME_REFUSED);
      result.set_reason(ReasonOf(error));
      result.set_message(std::string(error.message()));
      result.clear_undo_request_id();
    } else if (answer.ok()) {
      result.set_outcome(v1::UNDO_OUTCOME_UNDONE);
      AddLists(static_cast<v1::UndoEntryResponse&>(**answer), result);
    } else {
      return error;
    }
    return absl::OkStatus();
  }

  void AddLists(v1::UndoEntryResponse& undone, v1::UndoResult& result) {
    if (bytes_of_lists_ + undone.ByteSizeLong() > kMostBytesOfLists) LeaveOutAllData(undone);
    result.set_abridged(bytes_of_lists_ + undone.ByteSizeLong() > kMostBytesOfLists);
    if (result.abridged()) return;
    bytes_of_lists_ += undone.ByteSizeLong();
    result.mutable_item_changes()->Swap(undone.mutable_item_changes());
    result.mutable_xp()->Swap(undone.mutable_xp());
    result.mutable_unrecovered()->Swap(undone.mutable_unrecovered());
    result.mutable_revived_profile_ids()->Swap(undone.mutable_revived_profile_ids());
  }

  Backend& backend_;
  Connection& connection_;
  const Reach reach_;
  const Rpc& rpc_;
  const v1::UndoEntriesRequest& request_;
  v1::UndoEntriesResponse response_;
  size_t bytes_of_lists_ = 0;
};

}  // namespace

// It begins again if it meets a large entry, and is then a retry of itself.
// An id is free again once its entry is pruned, and the undo may outlast that.
std::string IdOfUndo(const v1::JournalEntry& entry) {
  return "undo-" + Hex(KeyedHash(storage::RequestKey(entry.request_id()),
                                 entry.server_time().SerializeAsString()));
}

void AddUndoEntries(Backend& backend, Routes& routes) {
  routes.Unary<v1::UndoEntriesRequest>(
      v1::ROLE_SUPPORT, [&backend](const Rpc& rpc, v1::UndoEntriesRequest request, Reply reply) {
        EnsureRequestId(request);
        const auto undo = [&backend, rpc, request = std::move(request)](Connection& connection,
                                                                        Reach reach) {
          return ToAnswer(Undoing(backend, connection, reach, rpc, request).Run());
        };
        ReadJournal(backend, backend.support, rpc.deadline, undo, std::move(reply));
      });
}

}  // namespace arbiter::services
