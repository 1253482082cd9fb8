#include "server/connect_error.h"

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/api.h"
#include "base/errors.h"
#include "base/json.h"
#include "google/protobuf/wrappers.pb.h"

namespace arbiter {
namespace {

struct Code {
  absl::string_view name;
  int http_status;
};

// By the number of the canonical code.
constexpr auto kCodes = std::to_array<Code>({
    {"ok", 200},
    {"canceled", 499},
    {"unknown", 500},
    {"invalid_argument", 400},
    {"deadline_exceeded", 504},
    {"not_found", 404},
    {"already_exists", 409},
    {"permission_denied", 403},
    {"resource_exhausted", 429},
    {"failed_precondition", 400},
    {"aborted", 409},
    {"out_of_range", 400},
    {"unimplemented", 501},
    {"internal", 500},
    {"unavailable", 503},
    {"data_loss", 500},
    {"unauthenticated", 401},
});

std::string JsonOf(const Message& message) { return PrintedAsJson(message).value_or("null"); }

std::string JsonOf(const std::string& text) {
  google::protobuf::StringValue value;
  value.set_value(text);
  return JsonOf(value);
}

std::string DetailOf(const google::protobuf::Any& detail) {
  const std::string type = detail.type_url().substr(detail.type_url().rfind('/') + 1);
  std::string value = absl::Base64Escape(detail.value());
  std::erase(value, '=');
  const std::unique_ptr<Message> known = Unpack(detail);
  const std::string rest =
      known != nullptr ? absl::StrCat(R"(,"debug":)", JsonOf(*known), ",", JsonOf(detail).substr(1))
                       : "}";
  return absl::StrFormat(R"({"type":%s,"value":"%s"%s)", JsonOf(type), value, rest);
}

}  // namespace

HttpResponse ConnectError(const absl::Status& error) {
  const google::rpc::Status status = ToProto(error);
  std::vector<std::string> details;
  for (const google::protobuf::Any& detail : status.details()) details.push_back(DetailOf(detail));
  const Code& code = kCodes.at(static_cast<size_t>(error.code()));
  HttpResponse response{code.http_status, "application/json",
                        absl::StrFormat(R"({"code":"%s","message":%s,"details":[%s]})", code.name,
                                        JsonOf(status.message()), absl::StrJoin(details, ","))};
  if (absl::IsUnauthenticated(error)) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace arbiter
