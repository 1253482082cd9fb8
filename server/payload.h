// From the bytes of a request to its message. Two bytes may decode to hundreds, so a request is
// sized up first, in one pass that allocates nothing.

#ifndef ARBITER_SERVER_PAYLOAD_H_
#define ARBITER_SERVER_PAYLOAD_H_

#include <cstddef>
#include <memory>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/rows.h"
#include "google/protobuf/descriptor.h"

namespace arbiter {

// A request as it arrived. It is decoded only once its key has been checked.
struct Payload {
  // Whether decoding it is quick whatever it holds: a few milliseconds at worst.
  bool small() const { return size <= (json ? size_t{8} << 10U : size_t{64} << 10U); }

  size_t size = 0;
  // Otherwise it is in protobuf's binary format.
  bool json = false;
  // It may be called once, from any thread, until the reply. The bytes last as long as this does.
  absl::AnyInvocable<absl::StatusOr<absl::string_view>()> bytes;
};

// The most memory that a request may take once decoded, without a pack and with one.
inline constexpr size_t kMaxDecodedBytes = size_t{48} << 20U;
inline constexpr size_t kMaxDecodedPackBytes = size_t{128} << 20U;

absl::Status Malformed(absl::string_view message);
// `excess` is such as "has 70000 bytes".
absl::Status TooLarge(absl::string_view excess, size_t limit);

// Refuses a payload for its size alone.
absl::Status CheckSize(const google::protobuf::MethodDescriptor& method, const Payload& payload);

// The request of this RPC that a payload holds. Unless the payload is small, `make_room` hears how
// much memory the request will take, before it takes any, and may refuse.
absl::StatusOr<std::unique_ptr<Message>> Unpack(
    const google::protobuf::MethodDescriptor& method, Payload payload,
    absl::FunctionRef<absl::Status(size_t bytes)> make_room = [](size_t) {
      return absl::OkStatus();
    });

}  // namespace arbiter

#endif  // ARBITER_SERVER_PAYLOAD_H_
