#include "storage/entry_codec.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/invariant.h"
#include "base/status_macros.h"
#include "base/varint.h"
#include "google/protobuf/io/coded_stream.h"
#include "storage/connection.h"
#include "storage/dictionaries.h"
#include "storage/entry_words.h"

namespace arbiter::storage {
namespace {

using ::google::protobuf::io::CodedInputStream;

constexpr absl::string_view kErasedId = "erased~";

namespace lz4 {

// A corrupt size must not ask for much memory.
constexpr size_t kMaxExpansion = 255;

// Runs of bytes that many entries have, some with the tags and lengths around them.
constexpr absl::string_view kDictionary =
    "type.googleapis.com/google.rpc.RetryInfo"
    "type.googleapis.com/google.rpc.ErrorInfo"
    "type.googleapis.com/arbiter.v1.ApplyDamageRequest"
    "type.googleapis.com/arbiter.v1.ApplyDamageResponse"
    "type.googleapis.com/arbiter.v1.CastSpellRequest"
    "type.googleapis.com/arbiter.v1.CastSpellResponse"
    "\022\006ranged\030\022\005magic\030\022\007defense\030\022\010strength\030\022\006attack\030"
    "\022\011hitpoints\030"
    "\012\007Profile\022"
    "\012\063type.googleapis.com/arbiter.v1.ResolveAttackRequest\022"
    "\012\064type.googleapis.com/arbiter.v1.ResolveAttackResponse\022";

void Append(const std::string& plain, std::string& body) {
  const size_t header = body.size();
  const int size = static_cast<int>(plain.size());
  const int bound = LZ4_compressBound(size);
  body.resize(header + bound);
  LZ4_stream_t stream;
  LZ4_initStream(&stream, sizeof stream);
  LZ4_loadDict(&stream, kDictionary.data(), kDictionary.size());
  body.resize(header + LZ4_compress_fast_continue(&stream, plain.data(), &body[header], size, bound,
                                                  /*acceleration=*/1));
}

std::string Expand(absl::string_view block, size_t size) {
  std::string plain(std::min(size, block.size() * kMaxExpansion), '\0');
  plain.resize(std::max(
      0, LZ4_decompress_safe_usingDict(block.data(), plain.data(), static_cast<int>(block.size()),
                                       static_cast<int>(plain.size()), kDictionary.data(),
                                       kDictionary.size())));
  return plain;
}

}  // namespace lz4

namespace zstd {

constexpr int kLevel = 1;
constexpr size_t kMaxExpansion = size_t{32} << 10U;
constexpr size_t kLargestWithWords = size_t{16} << 10U;
constexpr absl::string_view kMagic = "\x28\xb5\x2f\xfd";

absl::string_view Dictionary() { return Dictionaries().front().bytes; }

void AppendFrame(const std::string& plain, std::string& body) {
  static const ZSTD_CDict* const dictionary =
      ZSTD_createCDict(Dictionary().data(), Dictionary().size(), kLevel);
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  ZSTD_CCtx_refCDict(context.get(), dictionary);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_dictIDFlag, 0);
  const size_t start = body.size();
  body.resize(start + ZSTD_compressBound(plain.size()));
  const size_t size =
      ZSTD_compress2(context.get(), &body[start], body.size() - start, plain.data(), plain.size());
  INVARIANT(ZSTD_isError(size) == 0);
  body.resize(start + size);
}

std::string ExpandFrame(absl::string_view frame, size_t room) {
  static const ZSTD_DDict* const dictionary =
      ZSTD_createDDict(Dictionary().data(), Dictionary().size());
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  std::string plain(std::min(room, frame.size() * kMaxExpansion), '\0');
  const size_t size = ZSTD_decompress_usingDDict(context.get(), plain.data(), plain.size(),
                                                 frame.data(), frame.size(), dictionary);
  plain.resize(ZSTD_isError(size) == 0 ? size : 0);
  return plain;
}

void Append(const v1::JournalEntry& entry, const std::string& plain, std::string& body) {
  if (plain.size() > kLargestWithWords) return AppendFrame(plain, body);
  const EntryWords words(entry);
  words.AppendTo(body);
  const size_t frame = body.size();
  AppendFrame(words.Skeleton(plain), body);
  body.erase(frame, kMagic.size());
}

std::string Expand(absl::string_view rest, size_t size) {
  if (size > kLargestWithWords) return ExpandFrame(rest, size);
  const std::optional<EntryWords> words = EntryWords::Consume(rest);
  return words ? words->FleshOut(ExpandFrame(absl::StrCat(kMagic, rest), 2 * size), size) : "";
}

}  // namespace zstd

struct Header {
  BodyFormat format;
  size_t size;
};

std::optional<Header> ConsumeHeader(absl::string_view& body) {
  const std::optional<uint64_t> format = ConsumeVarint(body);
  const std::optional<uint64_t> size = ConsumeVarint(body);
  if (!size || *size > INT32_MAX) return std::nullopt;
  for (const BodyFormat known : {BodyFormat::kLz4, BodyFormat::kZstd}) {
    if (format == static_cast<uint8_t>(known)) return Header{known, *size};
  }
  return std::nullopt;
}

}  // namespace

Digest RequestKey(absl::string_view request_id) {
  if (!absl::StartsWith(request_id, kErasedId)) return Hash(request_id);
  const Digest key = DigestFrom(BytesFromHex(request_id.substr(kErasedId.size())));
  return IdOfKey(key) == request_id ? key : Hash(request_id);
}

std::string IdOfKey(const Digest& request) { return absl::StrCat(kErasedId, Hex(request)); }

int64_t HistoryKey(RealmKey realm, absl::string_view kind, absl::string_view id) {
  const Digest digest = Hash(absl::StrCat(realm, "/", kind, "/", id));
  uint64_t key = 0;
  CodedInputStream::ReadLittleEndian64FromArray(digest.data(), &key);
  return static_cast<int64_t>(key);
}

int64_t LinkTo(const Digest& request, bool second) {
  uint64_t bits = 0;
  for (size_t i = 0; i < sizeof bits; ++i) bits = (bits << 8U) | request[i];
  return static_cast<int64_t>((bits & ~uint64_t{1}) | (second ? 1U : 0U));
}

std::string PackEntry(const v1::JournalEntry& entry, BodyFormat format) {
  const std::string plain = entry.SerializeAsString();
  std::string body(1, static_cast<char>(format));
  AppendVarint(plain.size(), body);
  format == BodyFormat::kLz4 ? lz4::Append(plain, body) : zstd::Append(entry, plain, body);
  return body;
}

absl::StatusOr<v1::JournalEntry> UnpackEntry(absl::string_view body) {
  ASSIGN_OR_RETURN(const std::string serialized, DecompressEntry(body));
  v1::JournalEntry entry;
  RETURN_IF_ERROR(ParseEntry(serialized, entry));
  return entry;
}

absl::StatusOr<std::string> DecompressEntry(absl::string_view body) {
  const std::optional<Header> header = ConsumeHeader(body);
  if (!header) return Corrupt("a journal entry");
  std::string plain = header->format == BodyFormat::kLz4 ? lz4::Expand(body, header->size)
                                                         : zstd::Expand(body, header->size);
  if (plain.size() != header->size) return Corrupt("a journal entry");
  return plain;
}

absl::Status ParseEntry(const std::string& serialized, v1::JournalEntry& entry) {
  return entry.ParseFromString(serialized) ? absl::OkStatus() : Corrupt("a journal entry");
}

size_t UnpackedSize(absl::string_view body) {
  const std::optional<Header> header = ConsumeHeader(body);
  return header ? header->size : 0;
}

}  // namespace arbiter::storage
