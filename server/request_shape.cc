#include "server/request_shape.h"

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "base/api.h"
#include "base/wire_fields.h"
#include "google/protobuf/unknown_field_set.h"

namespace arbiter {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::UnknownField;
using ::google::protobuf::internal::WireFormatLite;

// The allocator's share of an object, and its place in a list that grows by doubling.
constexpr size_t kObjectBytes = 32;
constexpr size_t kNumberBytes = 2 * sizeof(int64_t);
constexpr size_t kUnknownBytes = 2 * sizeof(UnknownField);

size_t EmptyBytesOf(const Descriptor& type) {
  thread_local absl::flat_hash_map<const Descriptor*, size_t> known;
  size_t& bytes = known[&type];
  if (bytes == 0) {
    // A map's entry is kept as a node with two strings at most, and has no message of its own.
    bytes =
        type.options().map_entry() ? 2 * sizeof(std::string) : NewMessage(type)->SpaceUsedLong();
  }
  return bytes;
}

// For a value that is not a message. A null `field` is one that the type lacks.
size_t DecodedBytesOf(const WireField& value, const FieldDescriptor* field) {
  switch (value.type) {
    case WireFormatLite::WIRETYPE_LENGTH_DELIMITED:
      if (field != nullptr && field->is_packable()) return kNumberBytes * value.bytes.size();
      return kUnknownBytes + kObjectBytes + sizeof(std::string) + value.bytes.size();
    case WireFormatLite::WIRETYPE_START_GROUP:
      return (kUnknownBytes + kObjectBytes) * value.whole.size();
    default:
      if (field == nullptr ||
          value.type != WireFormatLite::WireTypeForFieldType(
                            static_cast<WireFormatLite::FieldType>(field->type()))) {
        return kUnknownBytes + kObjectBytes;
      }
      return field->is_repeated() ? kNumberBytes : 0;
  }
}

// False if the message is malformed.
bool AddMessage(absl::string_view message, const Descriptor& type, int nesting, size_t enough,
                BinaryShape& shape) {
  if (nesting > kMaxNesting) return false;
  shape.decoded_bytes += kObjectBytes + EmptyBytesOf(type);
  size_t unread = message.size();
  bool sound = true;
  ForEachField(message, [&](const WireField& value) {
    unread -= value.whole.size();
    const FieldDescriptor* field = type.FindFieldByNumber(value.number);
    const bool delimited = value.type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
    if (nesting == 0 && field != nullptr && field->is_repeated() && !field->is_packable()) {
      ++shape.lists[value.number];
    }
    if (!sound || shape.decoded_bytes > enough) return;
    if (delimited && field != nullptr && field->message_type() != nullptr) {
      sound = AddMessage(value.bytes, *field->message_type(), nesting + 1, enough, shape);
    } else {
      shape.decoded_bytes += DecodedBytesOf(value, field);
    }
  });
  return sound && unread == 0;
}

}  // namespace

std::optional<BinaryShape> ShapeOfBinary(absl::string_view bytes, const Descriptor& type,
                                         size_t enough) {
  BinaryShape shape;
  if (!AddMessage(bytes, type, /*nesting=*/0, enough, shape)) return std::nullopt;
  return shape;
}

}  // namespace arbiter
