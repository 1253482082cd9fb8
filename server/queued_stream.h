#ifndef ARBITER_SERVER_QUEUED_STREAM_H_
#define ARBITER_SERVER_QUEUED_STREAM_H_

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "server/rpc.h"

namespace arbiter {

// How a stream ends, on either transport. `Outgoing` is a response as that transport queues it.
template <typename Outgoing>
class QueuedStream : public Stream {
 public:
  using Listener = absl::AnyInvocable<void(const absl::Status&)>;

  void Finish(absl::Status status) final {
    std::vector<Listener> listeners;
    {
      const absl::MutexLock lock(&mutex_);
      if (end_) return;
      end_ = status;
      listeners.swap(listeners_);
      // A caller whose key is revoked gets only the response that is already on its way.
      if (absl::IsUnauthenticated(status) && !outgoing_.empty()) outgoing_.resize(1);
    }
    // The call is counted before its client can see it end.
    for (Listener& listener : listeners) listener(status);
    SendEnd(status);
  }

  void OnEnd(Listener listener) final {
    absl::ReleasableMutexLock lock(&mutex_);
    if (!end_) return listeners_.push_back(std::move(listener));
    const absl::Status status = *end_;
    lock.Release();
    listener(status);
  }

  bool ended() const final {
    const absl::MutexLock lock(&mutex_);
    return end_.has_value();
  }

 protected:
  // Called once, to tell the client after the responses that are queued.
  virtual void SendEnd(const absl::Status& status) = 0;

  mutable absl::Mutex mutex_;
  // The first may be on its way.
  std::deque<Outgoing> outgoing_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> end_ ABSL_GUARDED_BY(mutex_);

 private:
  std::vector<Listener> listeners_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace arbiter

#endif  // ARBITER_SERVER_QUEUED_STREAM_H_
