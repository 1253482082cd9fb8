#ifndef ARBITER_BASE_CHORE_H_
#define ARBITER_BASE_CHORE_H_

#include <pthread.h>

#include <thread>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace arbiter {

// Does something again and again on a thread of its own, until it is destroyed. As a member it goes
// last, after all that its step uses.
class Chore {
 public:
  // Each step returns the pause before the next. `top -H` shows the name, of up to 15 bytes.
  Chore(const char* name, absl::Duration first_pause, absl::AnyInvocable<absl::Duration()> step)
      : thread_([this, name, pause = first_pause, step = std::move(step)]() mutable {
          pthread_setname_np(pthread_self(), name);
          while (!stopping_.WaitForNotificationWithTimeout(pause)) pause = step();
        }) {}

  // Waits for a step that is under way.
  ~Chore() {
    stopping_.Notify();
    thread_.join();
  }

 private:
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace arbiter

#endif  // ARBITER_BASE_CHORE_H_
