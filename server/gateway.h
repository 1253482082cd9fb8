#ifndef ARBITER_SERVER_GATEWAY_H_
#define ARBITER_SERVER_GATEWAY_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "server/alarms.h"
#include "server/console_pages.h"
#include "server/gate.h"
#include "server/http_server.h"
#include "server/listener.h"
#include "server/metrics.h"

namespace arbiter {

// The HTTP port. It serves each RPC that takes one request as POST /arbiter.v1.Service/Method, in
// the Connect protocol and through the Gate, and it serves the console. It knows no RPC by name.
class Gateway {
 public:
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(const Listener& listener, Gate& gate,
                                                        Metrics& metrics, ConsoleFiles console);

  // Ends the streams, and waits for the other calls to be answered.
  ~Gateway();

  // With the port that it got.
  const Address& address() const { return server_->address(); }

 private:
  Gateway(Listener listener, Gate& gate, Metrics& metrics, ConsoleFiles console);

  size_t BodyLimit(const HttpRequest& request) const;
  void Serve(const HttpRequest& request, HttpServer::Respond respond);
  // Counts a request that reaches no RPC.
  HttpResponse Refuse(const absl::Status& error);

  const Listener listener_;
  Gate& gate_;
  Metrics& metrics_;
  const ConsoleFiles console_;
  // For streams.
  Alarms alarms_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace arbiter

#endif  // ARBITER_SERVER_GATEWAY_H_
