// The console's own files, and which web pages may call.

#ifndef ARBITER_SERVER_CONSOLE_PAGES_H_
#define ARBITER_SERVER_CONSOLE_PAGES_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "server/http_server.h"
#include "server/listener.h"
#include "tools/bazel/embedded_file.h"

namespace arbiter {

// Empty if the console is off.
using ConsoleFiles = std::span<const EmbeddedFile>;

// Nothing unless the request is for a file of the console, or for the way to it.
std::optional<HttpResponse> ConsolePage(const HttpRequest& request, ConsoleFiles files);

// Refuses a call from any web page but the console with CROSS_ORIGIN. Otherwise it tells whether
// the call needs a key, as the console's do on any port beyond loopback.
absl::StatusOr<bool> CheckOrigin(const HttpRequest& request, const Listener& listener,
                                 ConsoleFiles files);

}  // namespace arbiter

#endif  // ARBITER_SERVER_CONSOLE_PAGES_H_
