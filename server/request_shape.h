// What a request would come to, found without decoding it.

#ifndef ARBITER_SERVER_REQUEST_SHAPE_H_
#define ARBITER_SERVER_REQUEST_SHAPE_H_

#include <cstddef>
#include <optional>

#include "absl/container/btree_map.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

namespace arbiter {

// Both of protobuf's parsers stop here.
inline constexpr int kMaxNesting = 100;

// The lengths of the request's own lists and maps, by field number.
using ListLengths = absl::btree_map<int, size_t>;

struct BinaryShape {
  // About how much memory the message takes. Counting stops somewhere past `enough`.
  size_t decoded_bytes = 0;
  ListLengths lists;
};

// Nothing if the bytes are malformed, or nested too deeply.
std::optional<BinaryShape> ShapeOfBinary(absl::string_view bytes,
                                         const google::protobuf::Descriptor& type, size_t enough);

}  // namespace arbiter

#endif  // ARBITER_SERVER_REQUEST_SHAPE_H_
