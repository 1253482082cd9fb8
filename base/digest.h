// Hashes and secure random bytes.

#ifndef ARBITER_BASE_DIGEST_H_
#define ARBITER_BASE_DIGEST_H_

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "base/rows.h"

namespace arbiter {

// 128 bits: a hash, a signature, a seed or a key.
using Digest = std::array<uint8_t, 16>;

// BLAKE2b.
Digest Hash(absl::string_view bytes);
Digest KeyedHash(const Digest& key, absl::string_view bytes);

// Compares in constant time, as a signature needs.
bool Matches(const Digest& digest, absl::string_view bytes);

// From the system's secure source.
Digest RandomDigest();

absl::string_view BytesOf(const Digest& digest);
// The first 16 bytes, padded with zeros.
Digest DigestFrom(absl::string_view bytes);
// 32 lower-case digits.
std::string Hex(const Digest& digest);
// Passes over hyphens, as in a UUID. Empty if there is anything else but pairs of digits.
std::string BytesFromHex(absl::string_view digits);

// A serialization that equal messages share, whatever the order of their maps.
std::string CanonicalBytes(const Message& message);

}  // namespace arbiter

#endif  // ARBITER_BASE_DIGEST_H_
