// Running a read of the journal on the thread that its entries' size calls for.

#ifndef ARBITER_SERVICES_JOURNAL_READS_H_
#define ARBITER_SERVICES_JOURNAL_READS_H_

#include <string>
#include <utility>

#include "absl/time/time.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "server/routes.h"
#include "services/backend.h"
#include "storage/connection.h"
#include "storage/journal.h"
#include "storage/large_entries.h"
#include "storage/reader.h"

namespace arbiter::services {

// As `reader.Submit`, of `read(connection, reach)`. If that meets a large entry it runs again in
// its turn, on a thread that no small read waits for.
template <typename Read, typename Done>
void ReadJournal(Backend& backend, storage::Reader& reader, absl::Time deadline, Read read,
                 Done done) {
  reader.Submit(
      deadline,
      [read](storage::Connection& connection) { return read(connection, storage::Reach::kSmall); },
      [&backend, deadline, read, done = std::move(done)](auto result) mutable {
        if (!storage::IsTooLargeToReach(result.status())) return done(std::move(result));
        backend.large_reader.Submit(
            deadline,
            [&backend, read](storage::Connection& connection) {
              const storage::LargeEntries::Turn turn(backend.large_entries);
              return read(connection, storage::Reach::kAny);
            },
            std::move(done));
      });
}

// Routes a unary RPC to `handle(backend, connection, reach, rpc, request)`.
template <typename Request, typename Handler>
void AddJournalRead(Backend& backend, Routes& routes, storage::Reader& reader, Handler handle,
                    v1::Role role = v1::ROLE_READ) {
  routes.Unary<Request>(
      role, [&backend, &reader, handle](const Rpc& rpc, Request request, Reply reply) {
        const auto read = [&backend, handle, rpc, request = std::move(request)](
                              storage::Connection& connection, storage::Reach reach) -> Answer {
          if (rpc.cancelled()) return absl::CancelledError("the client went away");
          return ToAnswer(handle(backend, connection, reach, rpc, request));
        };
        ReadJournal(backend, reader, rpc.deadline, read, std::move(reply));
      });
}

// A span that ends before it starts is a mistake.
absl::Status CheckSpan(const auto& request) {
  if (!request.has_end_time() || FromProto(request.start_time()) <= FromProto(request.end_time())) {
    return absl::OkStatus();
  }
  return BadField("end_time", "must not be before start_time");
}

// PROFILE_NOT_FOUND unless the realm has the profile, or has entries of one that was deleted.
inline absl::Status CheckIsKnown(storage::Connection& connection, const Rpc& rpc,
                                 const std::string& profile_id) {
  ASSIGN_OR_RETURN(const bool known,
                   storage::HasRowOrHistory(connection, rpc.realm->key, profile_id));
  return known ? absl::OkStatus() : NotFound("profile_id", "profile", profile_id);
}

// The id of the entry that undoes this one, whether or not there is one.
std::string IdOfUndo(const v1::JournalEntry& entry);

// A command that no entry can have is a mistake.
absl::Status CheckCommandName(const std::string& command, const CommandTable& commands);

}  // namespace arbiter::services

#endif  // ARBITER_SERVICES_JOURNAL_READS_H_
