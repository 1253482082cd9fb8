#include "base/digest.h"

#include <sodium.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "absl/strings/escaping.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace arbiter {
namespace {

void StartSodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) std::abort();
}

Digest Blake2b(std::span<const uint8_t> key, absl::string_view bytes) {
  StartSodium();
  Digest digest;
  crypto_generichash_blake2b(digest.data(), digest.size(),
                             reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
                             key.data(), key.size());
  return digest;
}

}  // namespace

Digest Hash(absl::string_view bytes) { return Blake2b({}, bytes); }

Digest KeyedHash(const Digest& key, absl::string_view bytes) { return Blake2b(key, bytes); }

bool Matches(const Digest& digest, absl::string_view bytes) {
  return bytes.size() == digest.size() &&
         sodium_memcmp(digest.data(), bytes.data(), digest.size()) == 0;
}

Digest RandomDigest() {
  // Every call draws one or two, and a system call for each would show.
  thread_local std::array<Digest, 16> drawn;
  thread_local size_t left = 0;
  if (left == 0) {
    StartSodium();
    randombytes_buf(drawn.data(), sizeof drawn);
    left = drawn.size();
  }
  return drawn[--left];
}

absl::string_view BytesOf(const Digest& digest) {
  return {reinterpret_cast<const char*>(digest.data()), digest.size()};
}

Digest DigestFrom(absl::string_view bytes) {
  Digest digest{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), digest.size()), digest.begin());
  return digest;
}

std::string Hex(const Digest& digest) { return absl::BytesToHexString(BytesOf(digest)); }

std::string BytesFromHex(absl::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  size_t size = 0;
  const int fault = sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(),
                                   digits.data(), digits.size(), "-", &size, nullptr);
  bytes.resize(fault == 0 ? size : 0);
  return bytes;
}

std::string CanonicalBytes(const Message& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  {
    google::protobuf::io::ArrayOutputStream sink(bytes.data(), static_cast<int>(bytes.size()));
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&stream);
  }
  return bytes;
}

}  // namespace arbiter
