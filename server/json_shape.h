// What a JSON request would come to, found in one pass and without decoding it.

#ifndef ARBITER_SERVER_JSON_SHAPE_H_
#define ARBITER_SERVER_JSON_SHAPE_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "server/request_shape.h"

namespace arbiter {

struct JsonShape {
  // Objects, arrays, strings, numbers and literals, but not the names of fields.
  size_t values = 0;
  int nesting = 0;
  ListLengths lists;
  // The offsets of the braces of each {} that stands where a list belongs.
  std::vector<std::pair<size_t, size_t>> empty_lists;
  // The field in which the text ends, if it is cut short: "commands[1].stacks".
  std::string open_field;
};

// It does not check the syntax, but sees at least as much as a parser would before it failed.
JsonShape ShapeOfJson(absl::string_view json, const google::protobuf::Descriptor& type);

}  // namespace arbiter

#endif  // ARBITER_SERVER_JSON_SHAPE_H_
