#ifndef ARBITER_SERVER_HTTP_SERVER_H_
#define ARBITER_SERVER_HTTP_SERVER_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/address.h"
#include "server/listener.h"

namespace arbiter {

struct HttpRequest {
  // OVERLOADED if it was not kept.
  absl::StatusOr<absl::string_view> WholeBody() const;

  absl::string_view method;
  absl::string_view path;
  // By name in any case. Empty if there is none. Only for the handler's own thread.
  std::function<absl::string_view(const char* name)> header;
  // How long the body was. It is not kept if it was too long, or the server had no room for it.
  size_t body_size = 0;
  std::string body;
  // Whether the client has hung up.
  std::function<bool()> abandoned;
  // Tells its connection from all others that are open.
  int socket = -1;
};

// A body that is sent as it comes. The server calls it from one thread, and it must not block.
class BodySource {
 public:
  virtual ~BodySource() = default;

  // Puts the next bytes in `room`, and gives their number, which may be 0. Nothing at the end.
  virtual std::optional<size_t> Take(std::span<char> room) = 0;
  // Calls `wake` once Take has more to give. It must come to that before the server is destroyed.
  virtual void Await(absl::AnyInvocable<void()> wake) = 0;
  // No more will be taken.
  virtual void Abandon() = 0;
};

struct HttpResponse {
  int status = 0;
  std::string content_type;
  std::string body;
  std::vector<std::pair<const char*, std::string>> headers = {};
  // In place of `body`.
  std::shared_ptr<BodySource> source = nullptr;
};

// HTTP/1.1 on libmicrohttpd. A connection that waits for its answer holds no thread.
class HttpServer {
 public:
  static constexpr int kMaxConnections = 4096;
  // There is always room for a body this small.
  static constexpr size_t kSmallBodyBytes = size_t{16} << 10U;
  // No larger body is kept while the bodies in hand come to this much.
  static constexpr size_t kMaxHeldBytes = size_t{128} << 20U;

  // Call it exactly once, from any thread. The request lasts until then.
  using Respond = absl::AnyInvocable<void(HttpResponse)>;
  // How long a body to keep, by the headers alone.
  using BodyLimit = std::function<size_t(const HttpRequest&)>;
  // Must not block.
  using Handler = std::function<void(const HttpRequest&, Respond)>;

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Listener& listener,
                                                           BodyLimit body_limit, Handler handler);

  // Stops taking requests, and waits for those in hand to be answered.
  virtual ~HttpServer() = default;

  // With the port that it got.
  virtual const Address& address() const = 0;
};

}  // namespace arbiter

#endif  // ARBITER_SERVER_HTTP_SERVER_H_
