#include "base/errors.h"

#include <cstddef>

#include <algorithm>
#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/units.h"
#include "google/protobuf/stubs/common.h"
#include "google/rpc/error_details.pb.h"

namespace arbiter {
namespace {

using ::google::rpc::BadRequest;
using ::google::rpc::ErrorInfo;
using ::google::rpc::RetryInfo;

constexpr absl::string_view kNoteKey = "arbiter/note";

template <typename Detail>
std::string TypeUrl() {
  return absl::StrCat("type.googleapis.com/", Detail::descriptor()->full_name());
}

template <typename Detail>
void Attach(const Detail& detail, absl::Status& error) {
  // Not a temporary: Clang and Debian's Abseil mangle the name of Cord(std::string&&) differently.
  const std::string bytes = detail.SerializeAsString();
  error.SetPayload(TypeUrl<Detail>(), absl::Cord(bytes));
}

template <typename Detail>
std::optional<Detail> DetailOf(const absl::Status& error) {
  const auto payload = error.GetPayload(TypeUrl<Detail>());
  Detail detail;
  if (!payload || !detail.ParseFromString(std::string(*payload))) return std::nullopt;
  return detail;
}

// Copies the bytes, since a map need not serialize the same way twice.
template <typename Detail>
void CopyDetail(const absl::Status& error, google::rpc::Status& proto) {
  const auto payload = error.GetPayload(TypeUrl<Detail>());
  if (!payload) return;
  google::protobuf::Any& any = *proto.add_details();
  any.set_type_url(TypeUrl<Detail>());
  any.set_value(std::string(*payload));
}

}  // namespace

absl::Status Error(absl::StatusCode code, absl::string_view reason, absl::string_view message,
                   ErrorFacts facts) {
  ErrorInfo info;
  info.set_reason(std::string(reason));
  info.set_domain("arbiter");
  for (const auto& [key, value] : facts) (*info.mutable_metadata())[std::string(key)] = value;
  absl::Status error(code, message);
  Attach(info, error);
  return error;
}

absl::Status Refusal(absl::string_view reason, absl::string_view message, ErrorFacts facts) {
  return Error(absl::StatusCode::kFailedPrecondition, reason, message, facts);
}

absl::Status BadField(absl::string_view field, absl::string_view fault, absl::string_view reason) {
  absl::Status error =
      Error(absl::StatusCode::kInvalidArgument, reason, absl::StrCat(field, ": ", fault));
  BadRequest request;
  BadRequest::FieldViolation& violation = *request.add_field_violations();
  violation.set_field(std::string(field));
  violation.set_description(std::string(fault));
  Attach(request, error);
  return error;
}

absl::Status NotFound(absl::string_view field, absl::string_view kind, absl::string_view id,
                      absl::string_view hint) {
  const std::string subject = absl::StrReplaceAll(absl::AsciiStrToUpper(kind), {{" ", "_"}});
  return Error(absl::StatusCode::kNotFound, absl::StrCat(subject, "_NOT_FOUND"),
               absl::StrCat(field, ": there is no ", kind, " ", Quoted(id), hint),
               {{"field", std::string(field)}});
}

absl::Status CheckVersion(absl::string_view thing, int64_t version, int64_t expected) {
  if (version == expected) return absl::OkStatus();
  return Error(absl::StatusCode::kAborted, "VERSION_MISMATCH",
               absl::StrCat("the ", thing, " is at version ", version, ", not ", expected,
                            ": read it again"),
               {{"version", absl::StrCat(version)}});
}

absl::Status WithRetryDelay(absl::Status error, absl::Duration delay) {
  RetryInfo retry;
  *retry.mutable_retry_delay() = ToProto(delay);
  Attach(retry, error);
  return error;
}

absl::Status WithNote(absl::Status error, absl::string_view note) {
  if (!note.empty()) error.SetPayload(kNoteKey, absl::Cord(note));
  return error;
}

std::string NoteOf(const absl::Status& error) {
  return std::string(error.GetPayload(kNoteKey).value_or(absl::Cord()));
}

std::string ReasonOf(const absl::Status& error) {
  const std::optional<ErrorInfo> info = DetailOf<ErrorInfo>(error);
  return info ? info->reason() : absl::StatusCodeToString(error.code());
}

std::string FactOf(const absl::Status& error, absl::string_view key) {
  ErrorInfo info = DetailOf<ErrorInfo>(error).value_or(ErrorInfo());
  return (*info.mutable_metadata())[std::string(key)];
}

std::optional<absl::Duration> RetryDelayOf(const absl::Status& error) {
  const std::optional<RetryInfo> retry = DetailOf<RetryInfo>(error);
  if (!retry) return std::nullopt;
  return FromProto(retry->retry_delay());
}

google::rpc::Status ToProto(const absl::Status& error) {
  google::rpc::Status proto;
  proto.set_code(static_cast<int>(error.code()));
  proto.set_message(std::string(error.message()));
  const bool has_reason = error.GetPayload(TypeUrl<ErrorInfo>()).has_value();
  CopyDetail<ErrorInfo>(has_reason ? error : Error(error.code(), ReasonOf(error), ""), proto);
  CopyDetail<RetryInfo>(error, proto);
  CopyDetail<BadRequest>(error, proto);
  return proto;
}

absl::Status FromProto(const google::rpc::Status& error) {
  absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  for (const google::protobuf::Any& detail : error.details()) {
    status.SetPayload(detail.type_url(), absl::Cord(detail.value()));
  }
  return status;
}

std::string Quoted(absl::string_view text) {
  size_t length = std::min<size_t>(text.size(), 128);
  const auto continues_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  const std::string shown(text.substr(0, length));
  // A message that is not UTF-8 could not be sent.
  const auto escape = google::protobuf::internal::IsStructurallyValidUTF8(shown)
                          ? absl::Utf8SafeCEscape
                          : absl::CEscape;
  return absl::StrCat("\"", escape(shown), length < text.size() ? "...\"" : "\"");
}

}  // namespace arbiter
