#include "server/grpc_services.h"

#include <algorithm>
#include <utility>

#include "absl/functional/any_invocable.h"
#include "base/api.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/async_unary_call.h"
#include "server/grpc_stream.h"
#include "server/grpc_wire.h"

namespace arbiter {
namespace {

using ::google::protobuf::MethodDescriptor;
using ::google::protobuf::ServiceDescriptor;

// One for each core, within these bounds. More threads than cores serve no more calls.
constexpr unsigned kFewestThreads = 2;
constexpr unsigned kMostThreads = 8;

// What each tag in the queue points to.
using Event = absl::AnyInvocable<void(bool ok)>;

}  // namespace

class GrpcServices::Service final : public grpc::Service {
 public:
  Service(const ServiceDescriptor& descriptor, Gate& gate, Alarms& alarms, bool needs_key) {
    using ::grpc::internal::RpcMethod;
    for (int i = 0; i < descriptor.method_count(); ++i) {
      const MethodDescriptor& method = *descriptor.method(i);
      const bool streams = method.server_streaming();
      AddMethod(new grpc::internal::RpcServiceMethod(
          PathOf(method).c_str(), streams ? RpcMethod::BIDI_STREAMING : RpcMethod::NORMAL_RPC,
          /*handler=*/nullptr));
      if (streams) {
        MarkMethodRawCallback(i, NewStreamHandler(method, gate, alarms, needs_key));
      } else {
        MarkMethodRaw(i);
      }
    }
  }

  using grpc::Service::RequestAsyncUnary;
};

// It waits for a caller, leaves another to wait for the next, and deletes itself at its end.
class GrpcServices::UnaryCall {
 public:
  static void Await(GrpcServices& host, Service& service, const MethodDescriptor& method) {
    ++host.calls_;
    auto* call = new UnaryCall(host, service, method);
    call->context_.AsyncNotifyWhenDone(&call->closed_);
    service.RequestAsyncUnary(method.index(), &call->context_, &call->request_, &call->writer_,
                              host.queue_.get(), host.queue_.get(), &call->arrived_);
  }

 private:
  UnaryCall(GrpcServices& host, Service& service, const MethodDescriptor& method)
      : host_(host), service_(service), method_(method) {}

  void Serve() {
    Await(host_, service_, method_);
    Envelope envelope = EnvelopeOf(method_, context_, host_.needs_key_);
    envelope.cancelled = [this] { return cancelled_.load(); };
    host_.gate_.Call(std::move(envelope), PayloadOf(request_), [this](const Answer& answer) {
      if (!answer.ok()) return writer_.FinishWithError(ToGrpc(answer.status()), &answered_);
      writer_.Finish(Serialize(**answer), grpc::Status::OK, &answered_);
    });
  }

  void Release() {
    if (--events_to_come_ == 0) End();
  }

  void End() {
    GrpcServices& host = host_;
    delete this;
    if (--host.calls_ == 0) host.drained_.Notify();
  }

  GrpcServices& host_;
  Service& service_;
  const MethodDescriptor& method_;

  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  grpc::ServerAsyncResponseWriter<grpc::ByteBuffer> writer_{&context_};
  std::atomic<bool> cancelled_ = false;

  // If no caller came before the shutdown, the other two events never come.
  Event arrived_ = [this](bool ok) { ok ? Serve() : End(); };
  Event answered_ = [this](bool) { Release(); };
  Event closed_ = [this](bool) {
    cancelled_ = context_.IsCancelled();
    Release();
  };
  std::atomic<int> events_to_come_ = 2;
};

GrpcServices::GrpcServices(grpc::ServerBuilder& builder, Gate& gate, bool needs_key)
    : gate_(gate), needs_key_(needs_key), queue_(builder.AddCompletionQueue()) {
  builder.RegisterService(reflection_.get());
  for (const MethodDescriptor* method : AllMethods()) {
    std::unique_ptr<Service>& service = services_[method->service()];
    if (service != nullptr) continue;
    service = std::make_unique<Service>(*method->service(), gate, alarms_, needs_key);
    builder.RegisterService(service.get());
  }
}

GrpcServices::~GrpcServices() = default;

void GrpcServices::Start() {
  for (const MethodDescriptor* method : AllMethods()) {
    if (!method->server_streaming())
      UnaryCall::Await(*this, *services_.at(method->service()), *method);
  }
  threads_.resize(std::clamp(std::thread::hardware_concurrency(), kFewestThreads, kMostThreads));
  for (std::thread& thread : threads_) {
    thread = std::thread([this] {
      void* tag = nullptr;
      for (bool ok = false; queue_->Next(&tag, &ok);) (*static_cast<Event*>(tag))(ok);
    });
  }
}

void GrpcServices::Finish() {
  drained_.WaitForNotification();
  queue_->Shutdown();
  for (std::thread& thread : threads_) thread.join();
}

}  // namespace arbiter
