#include "server/payload.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/api.h"
#include "base/errors.h"
#include "base/field_rules.h"
#include "base/status_macros.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "server/json_fault.h"
#include "server/json_shape.h"
#include "server/request_shape.h"

namespace arbiter {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::MethodDescriptor;

// The parser's time goes by the value, so each counts as this much of a request's limit in bytes.
constexpr size_t kBytesPerJsonValue = 8;

constexpr char kTypeUrlPrefix[] = "type.googleapis.com";
constexpr absl::string_view kByteOrderMark = "\xEF\xBB\xBF";

absl::Status NotBinary(const Descriptor& type) {
  return Malformed(absl::StrCat("the bytes are not a ", type.full_name(),
                                ", or one of its strings is not UTF-8"));
}

// Gives the error that CheckRequest would, had the request been decoded.
absl::Status CheckLengths(const ListLengths& lists, const Descriptor& type) {
  for (const auto& [number, length] : lists) {
    const FieldDescriptor& field = *type.FindFieldByNumber(number);
    if (const std::string fault = LengthFault(RulesOf(field), length); !fault.empty()) {
      return BadField(field.name(), fault);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> JsonToBinary(absl::string_view json, const MethodDescriptor& method) {
  const Descriptor& type = *method.input_type();
  absl::ConsumePrefix(&json, kByteOrderMark);
  const JsonShape shape = ShapeOfJson(json, type);
  if (shape.nesting > kMaxNesting) {
    return Malformed(absl::StrCat("the JSON is nested ", shape.nesting, " deep, and the limit is ",
                                  kMaxNesting));
  }
  RETURN_IF_ERROR(CheckLengths(shape.lists, type));
  if (const size_t limit = MaxRequestBytes(method) / kBytesPerJsonValue; shape.values > limit) {
    return TooLarge(absl::StrCat("has ", shape.values, " JSON values"), limit);
  }
  // Lua cannot tell an empty list from an empty object, which the parser would take for an element.
  std::string mended;
  if (!shape.empty_lists.empty()) {
    mended = std::string(json);
    for (const auto& [start, end] : shape.empty_lists) {
      mended[start] = '[';
      if (mended[end] == '}') mended[end] = ']';
    }
    json = mended;
  }
  static auto* const resolver = google::protobuf::util::NewTypeResolverForDescriptorPool(
      kTypeUrlPrefix, google::protobuf::DescriptorPool::generated_pool());
  std::string binary;
  const auto parsed = google::protobuf::util::JsonToBinaryString(
      resolver, absl::StrCat(kTypeUrlPrefix, "/", type.full_name()), {json.data(), json.size()},
      &binary);
  if (!parsed.ok())
    return JsonFault({parsed.message().data(), parsed.message().size()}, json, type);
  return binary;
}

// How much memory the request will take.
absl::StatusOr<size_t> Weigh(absl::string_view binary, const MethodDescriptor& method) {
  const Descriptor& type = *method.input_type();
  const size_t limit =
      MaxRequestBytes(method) > kMaxRequestBytes ? kMaxDecodedPackBytes : kMaxDecodedBytes;
  const std::optional<BinaryShape> shape = ShapeOfBinary(binary, type, limit);
  if (!shape) return NotBinary(type);
  RETURN_IF_ERROR(CheckLengths(shape->lists, type));
  if (shape->decoded_bytes > limit) return TooLarge("takes too many bytes once decoded", limit);
  return shape->decoded_bytes;
}

}  // namespace

absl::Status Malformed(absl::string_view message) {
  return Error(absl::StatusCode::kInvalidArgument, "MALFORMED_REQUEST", message);
}

absl::Status TooLarge(absl::string_view excess, size_t limit) {
  return Error(absl::StatusCode::kInvalidArgument, "REQUEST_TOO_LARGE",
               absl::StrCat("the request ", excess, ", and the limit is ", limit));
}

absl::Status CheckSize(const MethodDescriptor& method, const Payload& payload) {
  if (payload.size <= kMaxRequestBytes || payload.size <= MaxRequestBytes(method)) {
    return absl::OkStatus();
  }
  return TooLarge(absl::StrCat("has ", payload.size, " bytes"), MaxRequestBytes(method));
}

absl::StatusOr<std::unique_ptr<Message>> Unpack(
    const MethodDescriptor& method, Payload payload,
    absl::FunctionRef<absl::Status(size_t bytes)> make_room) {
  RETURN_IF_ERROR(CheckSize(method, payload));
  ASSIGN_OR_RETURN(absl::string_view bytes, payload.bytes());
  std::string converted;
  if (payload.json && !bytes.empty()) {
    ASSIGN_OR_RETURN(converted, JsonToBinary(bytes, method));
    bytes = converted;
  }
  if (!payload.small()) {
    ASSIGN_OR_RETURN(const size_t weight, Weigh(bytes, method));
    RETURN_IF_ERROR(make_room(weight));
  }
  std::unique_ptr<Message> request = NewMessage(*method.input_type());
  if (!request->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return NotBinary(*method.input_type());
  }
  return request;
}

}  // namespace arbiter
