#include "server/connect_stream.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/base/internal/endian.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "base/field_rules.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "server/connect_error.h"
#include "server/queued_stream.h"

namespace arbiter {
namespace {

constexpr size_t kHeadBytes = 5;
constexpr char kMessageFlags = 0;
constexpr char kEndFlags = 2;
// Nothing tells of a hang-up while a connection waits, so it is looked for.
constexpr absl::Duration kPatrolInterval = absl::Milliseconds(250);

absl::Status ClientWentAway() { return absl::CancelledError("the client went away"); }

std::string Framed(char flags, absl::string_view message) {
  std::string head(kHeadBytes, flags);
  absl::big_endian::Store32(&head[1], message.size());
  return absl::StrCat(head, message);
}

absl::StatusOr<std::unique_ptr<Message>> RequestIn(
    const HttpRequest& request, bool json, const google::protobuf::MethodDescriptor& method) {
  if (request.body_size > kMaxStreamRequestBytes) {
    return TooLarge(absl::StrCat("has ", request.body_size, " bytes"), kMaxStreamRequestBytes);
  }
  ASSIGN_OR_RETURN(const absl::string_view body, request.WholeBody());
  const absl::string_view bytes = absl::ClippedSubstr(body, kHeadBytes);
  if (body != Framed(kMessageFlags, bytes)) {
    return Malformed("send one message, behind a zero byte and its length in four, big-endian");
  }
  ASSIGN_OR_RETURN(auto message, Unpack(method, {bytes.size(), json, [bytes] { return bytes; }}));
  RETURN_IF_ERROR(CheckRequest(*message));
  return message;
}

struct Frame {
  std::string bytes;
  absl::AnyInvocable<void()> sent;
  bool is_last = false;
  size_t taken = 0;
};

class ConnectStream final : public QueuedStream<Frame>,
                            public BodySource,
                            public std::enable_shared_from_this<ConnectStream> {
 public:
  ConnectStream(const Envelope& envelope, const HttpRequest& request, bool json)
      : envelope_(envelope),
        json_(json),
        request_{.body_size = request.body_size, .body = request.body} {}

  void Patrol(Alarms& alarms) {
    if (ended()) return;
    const absl::Time now = absl::Now();
    if (now >= envelope_.deadline)
      return Finish(absl::DeadlineExceededError("the deadline passed"));
    if (envelope_.cancelled()) return Finish(ClientWentAway());
    alarms.Set(std::min(now + kPatrolInterval, envelope_.deadline),
               [self = shared_from_this(), &alarms] { self->Patrol(alarms); });
  }

  void Read(absl::AnyInvocable<void(std::unique_ptr<Message>)> received) override {
    if (std::exchange(was_read_, true)) return received(nullptr);
    absl::StatusOr<std::unique_ptr<Message>> request =
        RequestIn(request_, json_, *envelope_.method);
    if (!request.ok()) Finish(request.status());
    received(std::move(request).value_or(nullptr));
  }

  void Write(const Message& response, absl::AnyInvocable<void()> sent) override {
    const absl::StatusOr<std::string> bytes =
        json_ ? PrintedAsJson(response) : response.SerializeAsString();
    if (!bytes.ok()) return Finish(bytes.status());
    Send({Framed(kMessageFlags, *bytes), std::move(sent)});
  }

  std::optional<size_t> Take(std::span<char> room) override {
    absl::ReleasableMutexLock lock(&mutex_);
    if (outgoing_.empty()) return all_queued_ ? std::nullopt : std::optional<size_t>(0);
    Frame& frame = outgoing_.front();
    const size_t size = frame.bytes.copy(room.data(), room.size(), frame.taken);
    frame.taken += size;
    if (frame.taken < frame.bytes.size()) return size;
    absl::AnyInvocable<void()> sent = std::move(frame.sent);
    outgoing_.pop_front();
    lock.Release();
    if (sent != nullptr) sent();
    return size;
  }

  void Await(absl::AnyInvocable<void()> wake) override {
    {
      const absl::MutexLock lock(&mutex_);
      if (outgoing_.empty() && !all_queued_) return wake_.swap(wake);
    }
    wake();
  }

  void Abandon() override {
    Finish(ClientWentAway());
    // A callback may hold the stream itself.
    std::deque<Frame> unsent;
    const absl::MutexLock lock(&mutex_);
    unsent.swap(outgoing_);
  }

 private:
  void SendEnd(const absl::Status& status) override {
    const std::string last =
        status.ok() ? "{}" : absl::StrCat(R"({"error":)", ConnectError(status).body, "}");
    Send({.bytes = Framed(kEndFlags, last), .is_last = true});
  }

  void Send(Frame frame) {
    absl::AnyInvocable<void()> wake;
    {
      const absl::MutexLock lock(&mutex_);
      if (end_ && !frame.is_last) return;
      all_queued_ = frame.is_last;
      outgoing_.push_back(std::move(frame));
      wake.swap(wake_);
    }
    if (wake != nullptr) wake();
  }

  const Envelope envelope_;
  const bool json_;
  // Only its body.
  const HttpRequest request_;
  // Reads come one at a time.
  bool was_read_ = false;

  bool all_queued_ ABSL_GUARDED_BY(mutex_) = false;
  absl::AnyInvocable<void()> wake_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<BodySource> OpenConnectStream(const Envelope& envelope, const HttpRequest& request,
                                              bool json, Gate& gate, Alarms& alarms) {
  const auto stream = std::make_shared<ConnectStream>(envelope, request, json);
  gate.Open(envelope, stream);
  stream->Patrol(alarms);
  return stream;
}

}  // namespace arbiter
