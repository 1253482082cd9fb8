#include "storage/lane.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/batch_limits.h"
#include "base/errors.h"
#include "base/invariant.h"
#include "base/status_macros.h"
#include "base/tail.h"
#include "storage/sql.h"
#include "storage/turned_away.h"

namespace arbiter::storage {
namespace {

// A run that loses a race sees the winner's row or entry the next time, so few are needed.
constexpr int kMaxRuns = 4;
// Each round adds a row, and a call may name about this many.
constexpr int kMaxRounds = 1000;

absl::Status BrokenContract(absl::string_view what) {
  return Error(absl::StatusCode::kInternal, "STORAGE_FAILED", absl::StrCat("a command ", what));
}

absl::Status LockedTooLong(absl::Duration wait) {
  return Error(absl::StatusCode::kUnavailable, "ROW_LOCKED",
               absl::StrCat("another transaction has held a lock that this call needs for ",
                            absl::FormatDuration(wait), ": try again"));
}

absl::Status CheckWrites(const Rows& changed, const Rows& locked) {
  if (!changed.AllInLayer([&](const RowKey& key, bool) { return locked.Knows(key); })) {
    return BrokenContract("changed a row that it had not asked for");
  }
  if (!changed.AllInLayer(
          [](const RowKey& key, bool exists) { return !exists || IsStorableText(key.id); })) {
    return BadField("id", "must be valid UTF-8 with no NUL character");
  }
  return absl::OkStatus();
}

}  // namespace

// What one run of a transaction made of a job. With no answer, the job is put off.
struct Lane::JobResult {
  std::optional<Answer> answer;
  // Whether the answer came from the rows, and so holds only if the transaction commits.
  bool decided = false;
  std::vector<v1::JournalEntry> entries;
  std::optional<RowKey> blocker;
  std::vector<RowKey> missing;
};

struct Lane::Attempt {
  Reserved reserved;
  bool loaded = false;
  std::vector<JobResult> results;
  size_t decided = 0;
  // It had nothing to make durable, and was rolled back.
  bool idle = false;
};

// Where a transaction stood when it came to a job.
struct Lane::Turn {
  // Only the first job to load anything may take a transaction past its size.
  bool HasRoom(const MemoryClaim& memory, size_t bytes) const {
    return loaded_before == 0 || memory.loaded() + bytes <= kTransactionBytes;
  }

  size_t commands;
  size_t loaded_before;
  // The bytes of the entries that the job repeats.
  size_t recalled;
};

// What some jobs ask for between them. Each list of rows is in key order.
struct Lane::Needs {
  explicit Needs(std::span<const Job> jobs) {
    std::vector<RowKey> named;
    for (const Job& job : jobs) {
      const Submission& submission = job.submission;
      named.insert(named.end(), submission.rows.begin(), submission.rows.end());
      request_ids.insert(request_ids.end(), submission.request_ids.begin(),
                         submission.request_ids.end());
    }
    std::ranges::sort(named);
    for (RowKey& row : named) {
      if (rows.empty() || rows.back() != row) {
        rows.push_back(std::move(row));
      } else if (shared.empty() || shared.back() != row) {
        shared.push_back(std::move(row));
      }
    }
  }

  std::vector<RowKey> rows;
  // Those that more than one job names.
  std::vector<RowKey> shared;
  std::vector<absl::string_view> request_ids;
};

void Lane::Run(Batch batch) {
  batch_ = std::move(batch);
  reserved_.clear();
  open_ = true;
  std::vector<Job> jobs = DropExpired(std::exchange(batch_.jobs, {}));
  if (jobs.empty()) {
    batch_.timed_out = !batch_.await_all;  // Nothing was learned, so a stuck line stays stuck.
  } else if (batch_.ahead != nullptr) {
    Follow(std::move(jobs));
  } else {
    Commit(std::move(jobs));
  }
  schedule_.GiveBack(std::move(batch_));
  for (Ending& ending : endings_) {
    schedule_.Reply(ending.job, std::move(ending.answer), ending.committed);
  }
  endings_.clear();
  locked_.reset();
}

std::vector<Job> Lane::DropExpired(std::vector<Job> jobs) {
  const absl::Time now = absl::Now();
  std::vector<Job> live;
  live.reserve(jobs.size());
  for (Job& job : jobs) {
    if (now >= job.submission.deadline) {
      schedule_.Reply(job, TooLate());
    } else if (now - job.blocked_since >= options_.max_lock_wait) {
      schedule_.Reply(job, LockedTooLong(options_.max_lock_wait));
    } else {
      live.push_back(std::move(job));
    }
  }
  return live;
}

// Tries once from the preview of the batch ahead, and then in the usual way.
void Lane::Follow(std::vector<Job> jobs) {
  Attempt attempt;
  const absl::Status status = Transact(jobs, attempt);
  const bool may_go_on = std::exchange(batch_.ahead, nullptr)->AwaitEnd();
  if (!may_go_on) {
    INVARIANT(attempt.decided == 0 || (!status.ok() && FaultOf(status) != Fault::kInDoubt));
    batch_.jobs = std::move(jobs);  // Transact has not stored them, since it asks the same.
  } else if (status.ok() || FaultOf(status) == Fault::kInDoubt) {
    EndJobs(jobs, attempt, status);
  } else {
    Commit(std::move(jobs));
  }
}

// Commits the jobs together if it can. If one of them spoils that, halving finds it.
void Lane::Commit(std::vector<Job> jobs) {
  Attempt attempt;
  absl::Status status;
  for (int run = 0; run < kMaxRuns; ++run) {
    attempt = {.reserved = reserved_};
    status = Transact(jobs, attempt);
    if (status.ok() || FaultOf(status) != Fault::kConflict) break;
  }
  if (status.ok()) return EndJobs(jobs, attempt, status);

  const Fault fault = FaultOf(status);
  if (fault == Fault::kInDoubt) return EndJobs(jobs, attempt, status);
  if (fault == Fault::kUnavailable) return Fail(jobs, status);
  if (fault == Fault::kLockTimeout && !attempt.loaded) {
    batch_.timed_out = true;
    return PutOff(jobs, batch_.line.value_or(kNoRow));
  }
  if (jobs.size() == 1) {
    return fault == Fault::kLockTimeout ? PutOff(jobs, kNoRow) : Fail(jobs, status);
  }
  open_ = false;
  const auto first = std::make_move_iterator(jobs.begin());
  const auto middle = first + (std::ssize(jobs) / 2);
  Commit(std::vector<Job>(first, middle));
  Commit(std::vector<Job>(middle, std::make_move_iterator(jobs.end())));
}

absl::Status Lane::Transact(std::vector<Job>& jobs, Attempt& attempt) {
  const absl::Time start = absl::Now();
  MemoryClaim memory;
  const auto body = [&]() -> absl::Status {
    LockedRows& locked = locked_.emplace(connection_, batch_.realm);
    RETURN_IF_ERROR(AwaitRows(jobs, locked));
    const Needs needs(jobs);
    RETURN_IF_ERROR(Load(needs, locked));
    attempt.loaded = true;
    attempt.results.reserve(jobs.size());
    for (Job& job : jobs) {
      ASSIGN_OR_RETURN(JobResult made, Decide(job, locked, attempt.reserved, memory));
      const JobResult& result = attempt.results.emplace_back(std::move(made));
      if (result.decided) ++attempt.decided;
      if (result.answer) continue;
      for (const RowKey& row : job.submission.rows) attempt.reserved.emplace(row, result.blocker);
    }
    // With nothing to make durable, rolling back frees the rows sooner.
    attempt.idle = attempt.decided == 0 && !locked.has_split();
    if (attempt.idle) return absl::CancelledError();

    if (batch_.ahead != nullptr) {
      if (!batch_.ahead->AwaitEnd(options_.patience)) return absl::CancelledError();
      RETURN_IF_ERROR(locked.Confirm(needs.request_ids));
    }
    if (attempt.decided == jobs.size()) Announce(needs, locked);
    return locked.Store();
  };
  absl::Status status = connection_.Transact(body, {.lock_timeout = batch_.lock_timeout});
  if (attempt.idle) return absl::OkStatus();
  if (status.ok() && attempt.decided > 0) options_.on_commit(attempt.decided, absl::Now() - start);
  return status;
}

// Jobs that joined the line during the wait come along, so that a row which replicas take in turns
// is not taken for a few of them at a time.
absl::Status Lane::AwaitRows(std::vector<Job>& jobs, LockedRows& locked) {
  if (!batch_.line || (!batch_.await_all && *batch_.line == kNoRow)) return absl::OkStatus();
  RETURN_IF_ERROR(locked.Await(batch_.await_all ? Needs(jobs).rows : std::vector{*batch_.line}));
  if (std::exchange(open_, false)) {
    absl::c_move(DropExpired(schedule_.TakeLatecomers(batch_, jobs)), std::back_inserter(jobs));
  }
  return absl::OkStatus();
}

absl::Status Lane::Load(const Needs& needs, LockedRows& locked) const {
  if (batch_.ahead == nullptr) return locked.Load(needs.rows, needs.request_ids);
  const RowHeads& heads = batch_.ahead->heads();
  std::vector<RowKey> others;
  for (const RowKey& row : needs.rows) {
    if (const auto head = heads.find(row); head != heads.end()) {
      locked.Assume(row, head->second);
    } else {
      others.push_back(row);
    }
  }
  return locked.Load(others, /*request_ids=*/{});
}

void Lane::Announce(const Needs& needs, const LockedRows& locked) {
  if (batch_.line || batch_.preview != nullptr) return;
  RowHeads heads;
  for (const RowKey& row : needs.shared) {
    if (const Message* state = locked.rows().Find(row)) heads[row] = HeadOf(*state);
  }
  if (!heads.empty()) schedule_.Announce(batch_, std::move(heads));
}

absl::StatusOr<Lane::JobResult> Lane::Decide(Job& job, LockedRows& locked, const Reserved& reserved,
                                             MemoryClaim& memory) {
  Submission& submission = job.submission;
  if (absl::Now() >= submission.deadline) return JobResult{.answer = TooLate()};
  for (const RowKey& row : submission.rows) {
    if (locked.HeldElsewhere(row)) return JobResult{.blocker = row};
    INVARIANT(locked.rows().Knows(row));
  }
  bool must_follow = false;
  for (const RowKey& row : submission.rows) {
    const auto ahead = reserved.find(row);
    if (ahead == reserved.end()) continue;
    if (ahead->second) return JobResult{.blocker = ahead->second};
    must_follow = true;
  }

  if (memory.loaded() + locked.work() > kTransactionBytes) return JobResult{};

  const Turn turn = {.commands = submission.request_ids.size(),
                     .loaded_before = memory.loaded(),
                     .recalled = locked.BytesToRecall(submission.request_ids)};
  if (!turn.HasRoom(memory, turn.recalled)) return JobResult{};
  if (absl::Status refusal = memory.Add(turn.recalled); !refusal.ok()) {
    return JobResult{.answer = std::move(refusal)};
  }
  RETURN_IF_ERROR(locked.Recall(submission.request_ids));

  // One that must follow is asked all the same, so that the next run has the rows of both.
  Decision decision = submission.decide(locked.rows(), locked.past());
  while (!decision.missing_parts.empty() && decision.missing.empty() && !must_follow) {
    // Its draft goes first, since that may be as large as what is to come.
    std::vector<PartKey> parts = std::exchange(decision, Decision()).missing_parts;
    ASSIGN_OR_RETURN(std::optional<JobResult> instead,
                     Supply(std::move(parts), turn, locked, memory));
    if (instead) return *std::move(instead);
    decision = submission.decide(locked.rows(), locked.past());
  }
  if (!decision.missing.empty()) {
    std::erase_if(decision.missing,
                  [&](const RowKey& row) { return absl::c_linear_search(submission.rows, row); });
    if (decision.missing.empty() || job.rounds == kMaxRounds) {
      return JobResult{.answer = BrokenContract("would not stop asking for rows")};
    }
    return JobResult{.missing = std::move(decision.missing)};
  }
  if (must_follow) return JobResult{};
  if (absl::Status status = CheckWrites(decision.changed, locked.rows()); !status.ok()) {
    return JobResult{.answer = std::move(status)};
  }
  memory.Tidy();
  // Moving the vector leaves its entries where Apply saw them.
  locked.Apply(std::move(decision.changed), decision.entries);
  memory.Tidy();
  return JobResult{.answer = std::move(decision.answer),
                   .decided = true,
                   .entries = std::move(decision.entries)};
}

// Loads the parts that a job has asked for, or else says what becomes of it.
absl::StatusOr<std::optional<Lane::JobResult>> Lane::Supply(std::vector<PartKey> parts,
                                                            const Turn& turn, LockedRows& locked,
                                                            MemoryClaim& memory) {
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  if (!std::ranges::all_of(parts, [&](const PartKey& part) { return locked.Lacks(part); })) {
    return JobResult{.answer = BrokenContract("asked for a part that it has, or of no profile")};
  }
  ASSIGN_OR_RETURN(const std::optional<size_t> bytes, locked.SurveyParts(parts));
  if (!bytes || !turn.HasRoom(memory, *bytes)) return JobResult{};
  const size_t own = memory.loaded() - turn.loaded_before - turn.recalled + *bytes;
  absl::Status refusal = turn.commands > 1 ? kBatchLoadLimit.Check(own) : absl::OkStatus();
  if (refusal.ok()) refusal = memory.Add(*bytes);
  if (!refusal.ok()) return JobResult{.answer = std::move(refusal)};

  // Each of its commands may go through all of it, while the database waits.
  if (own * turn.commands > kTransactionBytes) RETURN_IF_ERROR(connection_.Prolong());
  RETURN_IF_ERROR(locked.LoadParts(parts));
  memory.Tidy();
  return std::nullopt;
}

void Lane::EndJobs(std::span<Job> jobs, Attempt& attempt, const absl::Status& commit) {
  INVARIANT(attempt.results.size() == jobs.size());
  INVARIANT(commit.ok() || FaultOf(commit) == Fault::kInDoubt);
  reserved_ = std::move(attempt.reserved);
  for (size_t i = 0; i < jobs.size(); ++i) {
    Job& job = jobs[i];
    JobResult& result = attempt.results[i];
    if (result.decided && !commit.ok()) {
      endings_.push_back({std::move(job), commit});
    } else if (result.answer) {
      endings_.push_back({std::move(job), *std::move(result.answer), std::move(result.entries)});
    } else {
      if (!result.missing.empty()) ++job.rounds;
      absl::c_move(result.missing, std::back_inserter(job.submission.rows));
      job.blocker = std::move(result.blocker);
      batch_.jobs.push_back(std::move(job));
    }
  }
}

void Lane::PutOff(std::span<Job> jobs, const RowKey& blocker) {
  for (Job& job : jobs) {
    job.blocker = blocker;
    batch_.jobs.push_back(std::move(job));
  }
}

void Lane::Fail(std::span<Job> jobs, const absl::Status& error) {
  for (Job& job : jobs) schedule_.Reply(job, error);
}

}  // namespace arbiter::storage
