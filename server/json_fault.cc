#include "server/json_fault.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "server/json_shape.h"

namespace arbiter {
namespace {

using ::google::protobuf::Descriptor;

// The caller's own text, made as safe as Quoted makes it.
std::string Unquoted(absl::string_view text) {
  const std::string quoted = absl::StrReplaceAll(Quoted(text), {{"\\'", "'"}});
  return quoted.substr(1, quoted.size() - 2);
}

absl::Status Fault(absl::string_view place, absl::string_view name, absl::string_view fault) {
  const std::string field = absl::StrCat(place, place.empty() || name.empty() ? "" : ".", name);
  return BadField(field.empty() ? "the JSON" : Unquoted(field), fault, "MALFORMED_REQUEST");
}

// The complaint is a sentence, a line with the text around the fault, and one with a caret under
// it.
absl::Status SyntaxFault(absl::string_view complaint, absl::string_view json,
                         const Descriptor& type) {
  const size_t first_break = complaint.find('\n');
  const size_t last_break = complaint.rfind('\n');
  const absl::string_view around = complaint.substr(first_break + 1, last_break - first_break - 1);
  const size_t caret = complaint.size() - last_break - 2;
  const size_t found = around.empty() ? absl::string_view::npos : json.find(around);
  const size_t at = std::min(found, json.size()) + caret;
  return Fault(ShapeOfJson(json.substr(0, at), type).open_field, "",
               absl::StrCat("is not JSON ", at < json.size() ? "at " : "where the text ends",
                            at < json.size() ? Quoted(absl::ClippedSubstr(around, caret)) : "",
                            ": ", complaint.substr(0, first_break)));
}

// From "VALUE for type TYPE", which the parser also bends to other uses.
absl::Status ValueFault(absl::string_view place, absl::string_view complaint) {
  constexpr absl::string_view kJoint = " for type ";
  const size_t joint = complaint.rfind(kJoint);
  if (joint == absl::string_view::npos) return Fault(place, "", Unquoted(complaint));
  const absl::string_view value = complaint.substr(0, joint);
  const absl::string_view type = complaint.substr(joint + kJoint.size());
  if (absl::StartsWith(value, "Starting an object"))
    return Fault(place, type, "cannot be an object");
  if (type == "oneof" || type == "Map") return Fault(place, "", Unquoted(value));
  // As in "Field 'time', Invalid time format: noon".
  if (absl::StartsWith(value, "Field '"))
    return Fault(place, "", Unquoted(value.substr(value.find(',') + 2)));
  const std::string kind = absl::StartsWith(type, "TYPE_")
                               ? absl::AsciiStrToLower(absl::StripPrefix(type, "TYPE_"))
                               : std::string(type.substr(type.rfind('/') + 1));
  const bool is_text = absl::StartsWith(value, "\"");
  return Fault(place, "",
               absl::StrCat(is_text ? Quoted(value.substr(1, value.size() - 2)) : Unquoted(value),
                            " is no ", kind));
}

}  // namespace

absl::Status JsonFault(absl::string_view complaint, absl::string_view json,
                       const Descriptor& type) {
  if (absl::EndsWith(complaint, "^")) return SyntaxFault(complaint, json, type);
  // The rest are "(PLACE): invalid value ..." or "(PLACE) NAME: ...", with no place at the top.
  absl::string_view place;
  if (absl::ConsumePrefix(&complaint, "(")) {
    place = complaint.substr(0, complaint.find(')'));
    complaint = absl::StripLeadingAsciiWhitespace(absl::ClippedSubstr(complaint, place.size() + 1));
  }
  if (absl::ConsumePrefix(&complaint, ": invalid value ")) return ValueFault(place, complaint);
  if (absl::ConsumeSuffix(&complaint, ": Cannot find field.")) {
    return Fault(place, complaint, "there is no such field");
  }
  if (absl::ConsumeSuffix(&complaint, ": Proto field is not repeating, cannot start list.")) {
    return Fault(place, complaint, "cannot be a list");
  }
  return Fault(place, "", Unquoted(absl::StripPrefix(complaint, ": ")));
}

}  // namespace arbiter
