#ifndef ARBITER_SERVER_CONNECT_STREAM_H_
#define ARBITER_SERVER_CONNECT_STREAM_H_

#include <cstddef>
#include <memory>

#include "server/alarms.h"
#include "server/gate.h"
#include "server/http_server.h"

namespace arbiter {

// The most that the request of a stream may have over HTTP, where it is decoded on the one thread.
inline constexpr size_t kMaxStreamRequestBytes = size_t{64} << 10U;

// Opens a call that streams its responses, in the form of the Connect protocol: each message comes
// behind a byte of flags and its length, and the last is JSON that holds the error, if any.
std::shared_ptr<BodySource> OpenConnectStream(const Envelope& envelope, const HttpRequest& request,
                                              bool json, Gate& gate, Alarms& alarms);

}  // namespace arbiter

#endif  // ARBITER_SERVER_CONNECT_STREAM_H_
