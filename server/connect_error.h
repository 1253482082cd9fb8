#ifndef ARBITER_SERVER_CONNECT_ERROR_H_
#define ARBITER_SERVER_CONNECT_ERROR_H_

#include "absl/status/status.h"
#include "server/http_server.h"

namespace arbiter {

// An error as the Connect protocol sends it. Each detail also has the fields that it would have
// inside a reply, so that a JSON client reads the reason of any error as details[0].reason:
//
//   {"code": "not_found", "message": "...",
//    "details": [{"type": "google.rpc.ErrorInfo", "value": "Cg...", "debug": {"reason": "..."},
//                 "@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "..."}]}
HttpResponse ConnectError(const absl::Status& error);

}  // namespace arbiter

#endif  // ARBITER_SERVER_CONNECT_ERROR_H_
