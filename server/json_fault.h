#ifndef ARBITER_SERVER_JSON_FAULT_H_
#define ARBITER_SERVER_JSON_FAULT_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

namespace arbiter {

// MALFORMED_REQUEST, with the field at fault, from the `complaint` of protobuf's parser about
// `json`.
absl::Status JsonFault(absl::string_view complaint, absl::string_view json,
                       const google::protobuf::Descriptor& type);

}  // namespace arbiter

#endif  // ARBITER_SERVER_JSON_FAULT_H_
