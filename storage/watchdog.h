#ifndef ARBITER_STORAGE_WATCHDOG_H_
#define ARBITER_STORAGE_WATCHDOG_H_

#include <atomic>
#include <chrono>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/chore.h"

namespace arbiter::storage {

// Shuts down sockets whose answers are overdue, which is the only way to end a blocked libpq call
// short of cancelling it. A cancelled commit could report success without being replicated.
// Thread-safe.
class Watchdog {
 public:
  // `socket` must stay open until Release.
  void Watch(int socket, absl::Duration limit);

  // Returns whether the socket was shut down.
  bool Release(int socket);

  // Says that the connections opened before now lead to a server that is gone, or is no longer the
  // primary. A hang says so too, and ends every other wait at once rather than each in its turn.
  void Distrust() { ++generation_; }
  int64_t generation() const { return generation_; }

 private:
  using Clock = std::chrono::steady_clock;

  // Patrolling on a fixed round spares each statement the waking of a thread.
  static constexpr absl::Duration kRound = absl::Milliseconds(50);

  absl::Duration Patrol();

  std::atomic<int64_t> generation_ = 0;
  absl::Mutex mutex_;
  // A socket leaves when it is released or shut down.
  absl::flat_hash_map<int, Clock::time_point> deadlines_ ABSL_GUARDED_BY(mutex_);
  Chore patrol_{"watchdog", kRound, [this] { return Patrol(); }};
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_WATCHDOG_H_
