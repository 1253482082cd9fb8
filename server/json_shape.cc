#include "server/json_shape.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace arbiter {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;

// An object or an array that is open.
struct Level {
  size_t start = 0;
  bool is_array = false;
  // The list or the map that it stands for, if any.
  const FieldDescriptor* list = nullptr;
  // That of its fields, or of its list's elements. Null where it is none of Arbiter's messages.
  const Descriptor* type = nullptr;
  size_t length = 0;
  absl::string_view key;
};

// Where the string that opens at `start` closes, or the end. Protobuf takes either kind of quote.
size_t EndOfString(absl::string_view json, size_t start) {
  size_t at = start + 1;
  while (at < json.size() && json[at] != json[start]) at += json[at] == '\\' ? 2 : 1;
  return std::min(at, json.size());
}

// Protobuf's own messages have forms of their own.
const Descriptor* MessageIn(const FieldDescriptor& field) {
  const Descriptor* type =
      (field.is_map() ? *field.message_type()->map_value() : field).message_type();
  return type != nullptr && type->file()->package() != "google.protobuf" ? type : nullptr;
}

Level Inside(const Level& outer) {
  if (outer.type == nullptr) return {};
  if (outer.list != nullptr && (outer.is_array || outer.list->is_map()))
    return {.type = outer.type};
  const std::string name(outer.key);
  const FieldDescriptor* field = outer.type->FindFieldByName(name);
  if (field == nullptr) field = outer.type->FindFieldByCamelcaseName(name);
  if (field == nullptr) return {};
  return {.list = field->is_repeated() ? field : nullptr, .type = MessageIn(*field)};
}

// Notes what the innermost level has come to, as it ends at `end`.
void Close(std::vector<Level>& open, size_t end, JsonShape& shape) {
  const Level level = open.back();
  open.pop_back();
  if (level.list == nullptr) return;
  if (level.list->is_map() != level.is_array) {
    if (open.size() == 1) shape.lists[level.list->number()] += level.length;
  } else if (!level.is_array && level.length == 0) {
    shape.empty_lists.emplace_back(level.start, end);
  }
}

std::string PathOf(const std::vector<Level>& open) {
  std::string path;
  for (const Level& level : open) {
    if (level.is_array && level.length > 0) absl::StrAppend(&path, "[", level.length - 1, "]");
    if (!level.key.empty()) absl::StrAppend(&path, path.empty() ? "" : ".", level.key);
  }
  return path;
}

}  // namespace

JsonShape ShapeOfJson(absl::string_view json, const Descriptor& type) {
  JsonShape shape;
  int nesting = 0;
  // Up to kMaxNesting of them.
  std::vector<Level> open;
  absl::string_view latest_string;
  // A value, with its name if it has one, begins with whatever follows an opening or a comma.
  bool value_may_begin = true;
  for (size_t at = 0; at < json.size(); ++at) {
    const char next = json[at];
    if (absl::ascii_isspace(next)) continue;
    const bool opens = next == '{' || next == '[';
    const bool closes = next == '}' || next == ']';
    const bool within = !open.empty() && nesting <= kMaxNesting;
    if (value_may_begin && !closes) {
      ++shape.values;
      latest_string = "";
      if (within) ++open.back().length;
    }
    value_may_begin = opens || next == ',';
    if (opens) {
      shape.nesting = std::max(shape.nesting, ++nesting);
      if (nesting > kMaxNesting) continue;
      Level& level = open.emplace_back(within ? Inside(open.back()) : Level{.type = &type});
      level.start = at;
      level.is_array = next == '[';
    } else if (closes && nesting > 0) {
      if (within) Close(open, at, shape);
      --nesting;
    } else if (next == '"' || next == '\'') {
      const size_t end = EndOfString(json, at);
      latest_string = json.substr(at + 1, end - at - 1);
      at = end;
    } else if (next == ':' && within) {
      open.back().key = latest_string;
    }
  }
  shape.open_field = PathOf(open);
  return shape;
}

}  // namespace arbiter
