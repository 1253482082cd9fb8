#include "server/console_pages.h"

#include <microhttpd.h>

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/errors.h"

namespace arbiter {
namespace {

constexpr char kPolicy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::string ContentTypeOf(absl::string_view name) {
  if (absl::EndsWith(name, ".html")) return "text/html; charset=utf-8";
  if (absl::EndsWith(name, ".js")) return "text/javascript; charset=utf-8";
  if (absl::EndsWith(name, ".css")) return "text/css; charset=utf-8";
  return absl::EndsWith(name, ".svg") ? "image/svg+xml" : "text/plain; charset=utf-8";
}

bool NamesThisMachine(absl::string_view host) {
  if (absl::StartsWith(host, "[")) return true;
  const std::string name = absl::AsciiStrToLower(host.substr(0, host.find(':')));
  return name == "localhost" || name.find_first_not_of("0123456789.") == std::string::npos;
}

// Of either scheme, since a proxy may have taken the TLS off.
bool IsOwn(absl::string_view origin, absl::string_view host) {
  return (absl::ConsumePrefix(&origin, "http://") || absl::ConsumePrefix(&origin, "https://")) &&
         absl::EqualsIgnoreCase(origin, host);
}

}  // namespace

std::optional<HttpResponse> ConsolePage(const HttpRequest& request, ConsoleFiles files) {
  if (files.empty() || (request.method != "GET" && request.method != "HEAD")) return std::nullopt;
  absl::string_view name = request.path;
  if (name == "/" || name == "/console") {
    return HttpResponse{MHD_HTTP_FOUND, ContentTypeOf(name), "", {{"Location", "console/"}}};
  }
  if (!absl::ConsumePrefix(&name, "/console/")) return std::nullopt;
  const auto file =
      std::ranges::find(files, name.empty() ? "index.html" : name, &EmbeddedFile::path);
  if (file == files.end()) return std::nullopt;
  // The name of an asset has a hash of its bytes.
  const bool lasts = absl::StartsWith(name, "assets/");
  return HttpResponse{MHD_HTTP_OK,
                      ContentTypeOf(file->path),
                      std::string(file->bytes),
                      {{"Content-Security-Policy", kPolicy},
                       {"Cross-Origin-Opener-Policy", "same-origin"},
                       {"Referrer-Policy", "same-origin"},
                       {"Cache-Control", lasts ? "max-age=31536000, immutable" : "no-cache"}}};
}

absl::StatusOr<bool> CheckOrigin(const HttpRequest& request, const Listener& listener,
                                 ConsoleFiles files) {
  // A browser sends one with every POST.
  const absl::string_view origin = request.header("Origin");
  const absl::string_view host = request.header("Host");
  const bool is_local = listener.address.IsLoopback();
  // A site may have pointed its own name at a port that trusts its callers for being local.
  const bool is_rebound = is_local && !listener.needs_key && !NamesThisMachine(host);
  if (is_rebound || (!origin.empty() && (files.empty() || !IsOwn(origin, host)))) {
    return Error(absl::StatusCode::kPermissionDenied, "CROSS_ORIGIN",
                 "no web page but the console may call Arbiter: send no Origin header, and on "
                 "loopback, a Host that is localhost or an IP address");
  }
  return listener.needs_key || (!origin.empty() && !is_local);
}

}  // namespace arbiter
