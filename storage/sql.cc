#include "storage/sql.h"

#include <array>
#include <charconv>
#include <span>

#include "absl/strings/match.h"
#include "google/protobuf/stubs/common.h"

namespace arbiter::storage {
namespace {

// From PostgreSQL's pg_type.
constexpr uint32_t kBool = 16;
constexpr uint32_t kBytea = 17;
constexpr uint32_t kInt8 = 20;
constexpr uint32_t kInt4 = 23;
constexpr uint32_t kText = 25;
constexpr uint32_t kTimestamptz = 1184;
constexpr uint32_t kUuid = 2950;

constexpr absl::Time kPostgresEpoch = absl::FromUnixSeconds(946'684'800);

// An array starts with five int4s: dimensions, flags, element type, size and lower bound.
constexpr size_t kArraySizeOffset = 12;

void PutBigEndian(uint64_t value, std::span<char> bytes) {
  for (size_t i = bytes.size(); i-- > 0; value >>= 8U) bytes[i] = static_cast<char>(value);
}

std::string BigEndian(uint64_t value, size_t width) {
  std::string bytes(width, '\0');
  PutBigEndian(value, bytes);
  return bytes;
}

}  // namespace

Parameter::Parameter(bool value) : type_(kBool), bytes_(BigEndian(value ? 1 : 0, 1)) {}
Parameter::Parameter(int32_t value) : type_(kInt4), bytes_(BigEndian(value, 4)) {}
Parameter::Parameter(int64_t value) : type_(kInt8), bytes_(BigEndian(value, 8)) {}
Parameter::Parameter(absl::string_view text) : type_(kText), bytes_(text) {}
Parameter::Parameter(Bytes value) : type_(kBytea), bytes_(value.bytes) {}
Parameter::Parameter(absl::Time time)
    : type_(kTimestamptz), bytes_(BigEndian(absl::ToInt64Microseconds(time - kPostgresEpoch), 8)) {}
Parameter::Parameter(const Digest& digest) : type_(kUuid), bytes_(BytesOf(digest)) {}

ArrayParameter::ArrayParameter(const Parameter& example) {
  for (const uint32_t word : {1U, 0U, example.type_, 0U, 1U}) bytes_ += BigEndian(word, 4);
}

void ArrayParameter::AddNull() { BeginElement(UINT32_MAX); }

void ArrayParameter::Append(absl::string_view element) {
  BeginElement(element.size());
  bytes_.append(element.data(), element.size());
}

void ArrayParameter::BeginElement(uint32_t length) {
  std::array<char, 4> word{};
  PutBigEndian(length, word);
  bytes_.append(word.data(), word.size());
  PutBigEndian(++size_, std::span(bytes_).subspan(kArraySizeOffset, word.size()));
}

int64_t ResultRow::Int(size_t column) const {
  const std::string& digits = String(column);
  int64_t value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

const std::string& ResultRow::String(size_t column) const {
  static const std::string kEmpty;
  return IsNull(column) ? kEmpty : *fields_[column];
}

bool IsStorableText(absl::string_view text) {
  return !absl::StrContains(text, '\0') && google::protobuf::internal::IsStructurallyValidUTF8(
                                               text.data(), static_cast<int>(text.size()));
}

}  // namespace arbiter::storage
