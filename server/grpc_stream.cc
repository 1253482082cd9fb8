#include "server/grpc_stream.h"

#include <cstddef>
#include <memory>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "base/field_rules.h"
#include "grpc/grpc.h"
#include "grpcpp/impl/codegen/server_callback_handlers.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"
#include "server/grpc_wire.h"
#include "server/log.h"
#include "server/queued_stream.h"

namespace arbiter {
namespace {

using ::google::protobuf::MethodDescriptor;
using ::grpc::ByteBuffer;

// How long a stream that has ended waits for a client that takes none of what is left for it.
constexpr absl::Duration kLinger = absl::Seconds(60);
constexpr absl::Duration kLingerWithoutKey = absl::Seconds(2);

struct Outgoing {
  ByteBuffer bytes;
  absl::AnyInvocable<void()> sent;
};

// gRPC allows one read and one write at a time, and nothing after Finish. It never runs a reaction
// within the call that started it, so operations start under the lock.
class GrpcStream final : public QueuedStream<Outgoing>,
                         public std::enable_shared_from_this<GrpcStream>,
                         private grpc::ServerBidiReactor<ByteBuffer, ByteBuffer> {
 public:
  static ServerBidiReactor* Open(const Envelope& envelope, grpc_call* call, Gate& gate,
                                 Alarms& alarms) {
    const auto stream = std::make_shared<GrpcStream>(envelope, call, alarms);
    stream->self_ = stream;
    gate.Open(envelope, stream);
    return stream.get();
  }

  GrpcStream(const Envelope& envelope, grpc_call* call, Alarms& alarms)
      : method_(*envelope.method), deadline_(envelope.deadline), alarms_(alarms), call_(call) {}

  void Read(absl::AnyInvocable<void(std::unique_ptr<Message>)> received) override {
    absl::ReleasableMutexLock lock(&mutex_);
    if (end_) {
      lock.Release();
      return received(nullptr);
    }
    received_ = std::move(received);
    StartRead(&incoming_);
  }

  void Write(const Message& response, absl::AnyInvocable<void()> sent) override {
    Outgoing outgoing{Serialize(response), std::move(sent)};
    const absl::MutexLock lock(&mutex_);
    if (end_) return;
    outgoing_.push_back(std::move(outgoing));
    if (outgoing_.size() == 1) Advance();
  }

 private:
  using QueuedStream::Finish;

  void SendEnd(const absl::Status& /*status*/) override {
    const absl::MutexLock lock(&mutex_);
    Linger();
    may_finish_ = true;
    if (outgoing_.empty()) Advance();
  }

  // Starts whatever comes next, when no write is under way.
  void Advance() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!outgoing_.empty()) return StartWrite(&outgoing_.front().bytes);
    if (may_finish_) ServerBidiReactor::Finish(ToGrpc(*end_));
  }

  // The status goes behind the responses, so a client that does not read would keep the call, and
  // its buffers, for ever.
  void Linger() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    alarms_.Set(absl::Now() + (absl::IsUnauthenticated(*end_) ? kLingerWithoutKey : kLinger),
                [weak = weak_from_this(), unsent = outgoing_.size()] {
                  if (const auto stream = weak.lock()) stream->CutOffIfStill(unsent);
                });
  }

  void CutOffIfStill(size_t unsent) {
    absl::ReleasableMutexLock lock(&mutex_);
    if (call_ == nullptr) return;
    if (outgoing_.size() < unsent) return Linger();
    cut_off_ = true;
    const grpc::Status status = ToGrpc(*end_);
    grpc_call* const call = call_;
    grpc_call_ref(call);
    lock.Release();
    // OK would tell the client that it has had everything.
    grpc_call_cancel_with_status(
        call,
        status.ok() ? GRPC_STATUS_CANCELLED : static_cast<grpc_status_code>(status.error_code()),
        status.ok() ? "the client stopped reading" : status.error_message().c_str(), nullptr);
    grpc_call_unref(call);
  }

  void OnReadDone(bool ok) override {
    absl::AnyInvocable<void(std::unique_ptr<Message>)> received;
    {
      const absl::MutexLock lock(&mutex_);
      received.swap(received_);
    }
    if (!ok) return received(nullptr);
    absl::StatusOr<std::unique_ptr<Message>> request = Unpack(method_, PayloadOf(incoming_));
    const absl::Status fault = request.ok() ? CheckRequest(**request) : request.status();
    if (fault.ok()) return received(*std::move(request));
    Finish(fault);
    received(nullptr);
  }

  void OnWriteDone(bool ok) override {
    if (!ok) OnCancel();
    absl::AnyInvocable<void()> sent;
    {
      const absl::MutexLock lock(&mutex_);
      sent.swap(outgoing_.front().sent);
      outgoing_.pop_front();
      Advance();
    }
    if (ok && sent != nullptr) sent();
  }

  void OnCancel() override {
    Finish(absl::Now() < deadline_ ? absl::CancelledError("the client went away")
                                   : absl::DeadlineExceededError("the deadline passed"));
  }

  void OnDone() override {
    const std::shared_ptr<GrpcStream> last = std::move(self_);
    const absl::MutexLock lock(&mutex_);
    call_ = nullptr;
    if (!cut_off_) return;
    Log(Level::kInfo, "cut off a stream whose client did not read its end",
        {{"method", method_.name()}, {"reason", ReasonOf(*end_)}});
  }

  const MethodDescriptor& method_;
  const absl::Time deadline_;
  Alarms& alarms_;
  // Keeps the stream for as long as gRPC uses it.
  std::shared_ptr<GrpcStream> self_;
  ByteBuffer incoming_;

  // Null once gRPC is done with it.
  grpc_call* call_ ABSL_GUARDED_BY(mutex_);
  absl::AnyInvocable<void(std::unique_ptr<Message>)> received_ ABSL_GUARDED_BY(mutex_);
  bool may_finish_ ABSL_GUARDED_BY(mutex_) = false;
  bool cut_off_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

grpc::internal::MethodHandler* NewStreamHandler(const MethodDescriptor& method, Gate& gate,
                                                Alarms& alarms, bool needs_key) {
  return new grpc::internal::CallbackBidiHandler<ByteBuffer, ByteBuffer>(
      [&, needs_key](grpc::CallbackServerContext* context) {
        Envelope envelope = EnvelopeOf(method, *context, needs_key);
        envelope.connection = context->peer();
        return GrpcStream::Open(envelope, context->c_call(), gate, alarms);
      });
}

}  // namespace arbiter
