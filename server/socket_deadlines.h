#ifndef ARBITER_SERVER_SOCKET_DEADLINES_H_
#define ARBITER_SERVER_SOCKET_DEADLINES_H_

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "base/chore.h"

namespace arbiter {

// Shuts down each socket whose peer takes too long, which its owner then sees as a hang-up. Unlike
// an idle timeout, this is not put off by a byte now and then. Thread-safe.
class SocketDeadlines {
 public:
  explicit SocketDeadlines(absl::Duration patience) : patience_(patience) {}

  // Gives the peer the whole of the patience, from now.
  void Start(int socket);
  // Must be called before the socket is closed.
  void Cancel(int socket);

 private:
  static constexpr absl::Duration kRound = absl::Milliseconds(250);

  absl::Duration ShutOverdue();

  const absl::Duration patience_;
  absl::Mutex mutex_;
  absl::flat_hash_map<int, absl::Time> deadlines_ ABSL_GUARDED_BY(mutex_);
  Chore patrol_{"deadlines", kRound, [this] { return ShutOverdue(); }};
};

}  // namespace arbiter

#endif  // ARBITER_SERVER_SOCKET_DEADLINES_H_
