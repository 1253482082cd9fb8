#include "server/gateway.h"

#include <microhttpd.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/api.h"
#include "base/errors.h"
#include "base/status_macros.h"
#include "server/connect_error.h"
#include "server/connect_stream.h"

namespace arbiter {
namespace {

using ::google::protobuf::MethodDescriptor;

// The content types of an RPC.
struct Codecs {
  absl::string_view json;
  absl::string_view binary;
};
constexpr Codecs kUnary = {"application/json", "application/proto"};
constexpr Codecs kStreaming = {"application/connect+json", "application/connect+proto"};

// Why a request is no call. To some faults the protocol gives a status that is not their code's.
struct Fault {
  absl::Status error;
  int http_status = 0;
};

absl::Status Unimplemented(absl::string_view message) {
  return Error(absl::StatusCode::kUnimplemented, "UNIMPLEMENTED", message);
}

const Codecs& CodecsOf(const MethodDescriptor* method) {
  return method != nullptr && method->server_streaming() ? kStreaming : kUnary;
}

absl::string_view ContentTypeOf(const HttpRequest& request) {
  const absl::string_view header = request.header("Content-Type");
  return absl::StripAsciiWhitespace(header.substr(0, header.find(';')));
}

std::optional<Fault> FaultOfForm(const HttpRequest& request, const MethodDescriptor* method) {
  if (method == nullptr) {
    return Fault{
        Unimplemented(absl::StrCat("no RPC is at ", Quoted(request.path),
                                   ": a path looks like /arbiter.v1.CombatService/ResolveAttack")),
        MHD_HTTP_NOT_FOUND};
  }
  if (request.method != "POST")
    return Fault{Unimplemented("use POST"), MHD_HTTP_METHOD_NOT_ALLOWED};
  if (method->client_streaming()) {
    return Fault{
        Unimplemented(absl::StrCat(method->name(), " is a stream both ways: call it over gRPC")),
        MHD_HTTP_NOT_IMPLEMENTED};
  }
  const auto& [json, binary] = CodecsOf(method);
  const absl::string_view type = ContentTypeOf(request);
  if (absl::EqualsIgnoreCase(type, json) || absl::EqualsIgnoreCase(type, binary))
    return std::nullopt;
  const std::string advice = absl::StrCat("send the header `Content-Type: ", json, "`");
  return Fault{method->server_streaming()
                   ? Unimplemented(absl::StrCat(method->name(), " is a stream: ", advice))
                   : Malformed(advice),
               MHD_HTTP_UNSUPPORTED_MEDIA_TYPE};
}

absl::StatusOr<Envelope> EnvelopeOf(const HttpRequest& request, const MethodDescriptor& method,
                                    bool needs_key) {
  for (const char* header : {"Content-Encoding", "Connect-Content-Encoding"}) {
    if (const auto encoding = request.header(header); encoding.empty() || encoding == "identity")
      continue;
    return Unimplemented(
        absl::StrCat("the only ", header, " is identity: send the body uncompressed"));
  }
  if (const absl::string_view version = request.header("Connect-Protocol-Version");
      !version.empty() && version != "1") {
    return Malformed("the only Connect-Protocol-Version is 1");
  }
  Envelope envelope{.method = &method,
                    .realm_id = std::string(request.header(kRealmHeader.data())),
                    .authorization = std::string(request.header("Authorization")),
                    .needs_key = needs_key,
                    .cancelled = request.abandoned};
  if (method.server_streaming()) envelope.connection = absl::StrCat("http:", request.socket);
  if (const absl::string_view timeout = request.header("Connect-Timeout-Ms"); !timeout.empty()) {
    int64_t milliseconds = 0;
    if (!absl::SimpleAtoi(timeout, &milliseconds) || milliseconds <= 0) {
      return Malformed("Connect-Timeout-Ms must be a whole number above 0");
    }
    envelope.deadline = absl::Now() + absl::Milliseconds(milliseconds);
  }
  return envelope;
}

prometheus::Counter& RefusalsOf(const std::string& reason, Metrics& metrics) {
  return metrics.Counter(
      "arbiter_http_refusals_total",
      "HTTP requests that were refused for their path or a header, and reached no RPC.",
      {{"reason", reason}});
}

HttpResponse ResponseWith(absl::StatusOr<std::string> body, absl::string_view content_type) {
  if (!body.ok()) return ConnectError(body.status());
  return {MHD_HTTP_OK, std::string(content_type), *std::move(body)};
}

void CallUnary(Envelope envelope, const HttpRequest& request, bool json, Gate& gate,
               HttpServer::Respond respond) {
  Payload payload{request.body_size, json, [&request] { return request.WholeBody(); }};
  if (json) {
    return gate.CallForJson(
        std::move(envelope), std::move(payload),
        [respond = std::move(respond)](absl::StatusOr<std::string> body) mutable {
          respond(ResponseWith(std::move(body), kUnary.json));
        });
  }
  gate.Call(std::move(envelope), std::move(payload),
            [respond = std::move(respond)](const Answer& answer) mutable {
              respond(answer.ok() ? ResponseWith((*answer)->SerializeAsString(), kUnary.binary)
                                  : ConnectError(answer.status()));
            });
}

}  // namespace

Gateway::Gateway(Listener listener, Gate& gate, Metrics& metrics, ConsoleFiles console)
    : listener_(std::move(listener)), gate_(gate), metrics_(metrics), console_(console) {
  // A rate over a series misses the event that creates it.
  for (const char* reason : {"CROSS_ORIGIN", "MALFORMED_REQUEST", "UNIMPLEMENTED"})
    RefusalsOf(reason, metrics);
}

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(const Listener& listener, Gate& gate,
                                                        Metrics& metrics, ConsoleFiles console) {
  std::unique_ptr<Gateway> gateway(new Gateway(listener, gate, metrics, console));
  ASSIGN_OR_RETURN(gateway->server_,
                   HttpServer::Start(listener, std::bind_front(&Gateway::BodyLimit, gateway.get()),
                                     std::bind_front(&Gateway::Serve, gateway.get())));
  return gateway;
}

Gateway::~Gateway() { gate_.EndStreams(); }

size_t Gateway::BodyLimit(const HttpRequest& request) const {
  const MethodDescriptor* method = MethodAt(request.path);
  if (method == nullptr) return 0;
  const bool trusted = !listener_.needs_key || gate_.Knows(request.header("Authorization"));
  // A small body is enough for the first calls of a key that is not in memory yet.
  return trusted ? MaxRequestBytes(*method) : HttpServer::kSmallBodyBytes;
}

void Gateway::Serve(const HttpRequest& request, HttpServer::Respond respond) {
  if (auto page = ConsolePage(request, console_)) return respond(*std::move(page));
  const absl::StatusOr<bool> needs_key = CheckOrigin(request, listener_, console_);
  if (!needs_key.ok()) return respond(Refuse(needs_key.status()));

  const MethodDescriptor* method = MethodAt(request.path);
  const Codecs& codecs = CodecsOf(method);
  if (const std::optional<Fault> fault = FaultOfForm(request, method)) {
    HttpResponse response = Refuse(fault->error);
    response.status = fault->http_status;
    response.headers = {{"Allow", "POST"},
                        {"Accept-Post", absl::StrCat(codecs.json, ", ", codecs.binary)}};
    return respond(std::move(response));
  }
  absl::StatusOr<Envelope> envelope = EnvelopeOf(request, *method, *needs_key);
  if (!envelope.ok()) return respond(Refuse(envelope.status()));

  const bool json = absl::EqualsIgnoreCase(ContentTypeOf(request), codecs.json);
  if (!method->server_streaming()) {
    return CallUnary(*std::move(envelope), request, json, gate_, std::move(respond));
  }
  respond({.status = MHD_HTTP_OK,
           .content_type = std::string(json ? codecs.json : codecs.binary),
           .source = OpenConnectStream(*envelope, request, json, gate_, alarms_)});
}

HttpResponse Gateway::Refuse(const absl::Status& error) {
  RefusalsOf(ReasonOf(error), metrics_).Increment();
  return ConnectError(error);
}

}  // namespace arbiter
