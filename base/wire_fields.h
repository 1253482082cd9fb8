// Reads a few fields of a serialized message, where parsing all of it would cost too much.

#ifndef ARBITER_BASE_WIRE_FIELDS_H_
#define ARBITER_BASE_WIRE_FIELDS_H_

#include <cstdint>
#include <limits>

#include "absl/strings/string_view.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"

namespace arbiter {

struct WireField {
  int number = 0;
  google::protobuf::internal::WireFormatLite::WireType type = {};
  // Of an integer, or the bits of a double.
  int64_t value = 0;
  // Of a string or a message.
  absl::string_view bytes;
  // The field as it lies in its message, with its tag.
  absl::string_view whole;
};

// Visits the fields of `message` in the order in which they lie, up to any that is malformed.
// protobuf writes them by number, so in what it wrote, one past `last_number` ends the search.
void ForEachField(absl::string_view message, const auto& visit,
                  int last_number = std::numeric_limits<int>::max()) {
  using ::google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                                               static_cast<int>(message.size()));
  // With this, and not with ReadTag, a tag of two bytes is read inline too.
  constexpr uint32_t kLargestShortTag = (1U << 14U) - 1;
  int start = 0;
  while (const uint32_t tag = input.ReadTagWithCutoff(kLargestShortTag).first) {
    if (WireFormatLite::GetTagFieldNumber(tag) > last_number) return;
    uint64_t value = 0;
    int size = 0;
    bool readable = false;
    switch (WireFormatLite::GetTagWireType(tag)) {
      case WireFormatLite::WIRETYPE_VARINT:
        readable = input.ReadVarint64(&value);
        break;
      case WireFormatLite::WIRETYPE_FIXED64:
        readable = input.ReadLittleEndian64(&value);
        break;
      case WireFormatLite::WIRETYPE_LENGTH_DELIMITED:
        readable = input.ReadVarintSizeAsInt(&size) && input.Skip(size);
        break;
      default:
        readable = WireFormatLite::SkipField(&input, tag);
    }
    if (!readable) return;
    const int end = input.CurrentPosition();
    visit(WireField{.number = WireFormatLite::GetTagFieldNumber(tag),
                    .type = WireFormatLite::GetTagWireType(tag),
                    .value = static_cast<int64_t>(value),
                    .bytes = message.substr(end - size, size),
                    .whole = message.substr(start, end - start)});
    start = end;
  }
}

}  // namespace arbiter

#endif  // ARBITER_BASE_WIRE_FIELDS_H_
