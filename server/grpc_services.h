#ifndef ARBITER_SERVER_GRPC_SERVICES_H_
#define ARBITER_SERVER_GRPC_SERVICES_H_

#include <atomic>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/server_builder.h"
#include "server/alarms.h"
#include "server/gate.h"
#include "server/reflection.h"

namespace arbiter {

// Does for the services of AllMethods() what generated classes would, and hands their calls to the
// Gate. Unary calls come through a completion queue: the callback API passes each of them through
// a second thread, which costs a quarter of their rate.
class GrpcServices {
 public:
  GrpcServices(grpc::ServerBuilder& builder, Gate& gate, bool needs_key);
  ~GrpcServices();

  // Starts taking unary calls. The server must have been built.
  void Start();
  // Returns once they have all ended. The server must have been shut down, and not yet destroyed.
  void Finish();

 private:
  class Service;
  class UnaryCall;

  Gate& gate_;
  const bool needs_key_;
  // For streams that have ended and are not yet closed.
  Alarms alarms_;
  std::map<const google::protobuf::ServiceDescriptor*, std::unique_ptr<Service>> services_;
  const std::unique_ptr<grpc::Service> reflection_ = NewReflectionService();
  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  // Those that wait for a caller count too, so this comes to 0 only after a shutdown.
  std::atomic<int> calls_ = 0;
  absl::Notification drained_;
  std::vector<std::thread> threads_;
};

}  // namespace arbiter

#endif  // ARBITER_SERVER_GRPC_SERVICES_H_
