#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <random>
#include <string>

#include "base/units.h"
#include "storage/dictionaries.h"
#include "storage/entry_codec.h"
#include "tests/storage/storage_fixture.h"

namespace arbiter::storage {
namespace {

v1::JournalEntry SmallEntry() {
  v1::JournalEntry entry;
  entry.set_request_id("0f8fad5b-d9cb-469f-a165-70867728950e/17");
  entry.set_pack_digest("8378edf1ab004d28350c796a275e21c9");
  entry.set_seed("sixteen \xfe\xfe bytes");
  *entry.mutable_time() = *entry.mutable_server_time() =
      ToProto(absl::FromUnixSeconds(1'900'000'000));
  entry.add_rows()->set_id("76561197960287930");
  entry.add_rows()->set_id("ada lovelace");
  entry.set_reason("for ada lovelace");
  entry.add_inputs()->set_state("\xfe\x01");
  return entry;
}

TEST(EntryCodec, ReadsBackWhatItPackedAndRefusesAnyPartOfIt) {
  v1::JournalEntry large;
  large.set_reason(std::string(100'000, 'x'));
  large.GetReflection()->MutableUnknownFields(&large)->AddVarint(900, 7);
  for (const BodyFormat format : {BodyFormat::kLz4, BodyFormat::kZstd}) {
    EXPECT_TRUE(UnpackEntry(PackEntry({}, format)).ok());
    for (const v1::JournalEntry& entry : {SmallEntry(), large}) {
      const std::string body = PackEntry(entry, format);
      EXPECT_EQ(Must(DecompressEntry(body)), entry.SerializeAsString());
      EXPECT_EQ(UnpackedSize(body), entry.ByteSizeLong());
      for (size_t size = 0; size < body.size(); ++size) {
        EXPECT_EQ(ReasonOf(UnpackEntry(body.substr(0, size)).status()), "STORAGE_FAILED") << size;
      }
    }
  }
}

TEST(EntryCodec, WordsThatOverlapOrHoldTheMarkComeBackAlike) {
  std::mt19937 random(1);
  const auto text = [&](absl::string_view alphabet) {
    std::string word(random() % 40, ' ');
    std::ranges::generate(word, [&] { return alphabet[random() % alphabet.size()]; });
    return word;
  };
  const absl::string_view marks(
      "\xfe\x00\x01\x02"
      "a",
      5);
  for (int round = 0; round < 2000; ++round) {
    v1::JournalEntry entry;
    entry.set_request_id(text("aaaaaaaaaa0-"));
    entry.set_pack_digest(text("a"));
    entry.set_seed(text(marks));
    entry.add_rows()->set_id(text("aaaaaaaaaaaaaaaA"));
    entry.add_inputs()->set_state(text(marks) + entry.seed() + entry.request_id() + text(marks));
    entry.set_batch_digest(text(marks));
    ASSERT_EQ(Must(DecompressEntry(PackEntry(entry))), entry.SerializeAsString()) << round;
  }
}

// If this fails, entries that are already stored can no longer be found or read.
TEST(EntryCodec, StoredFormatsDoNotChange) {
  EXPECT_EQ(Hex(RequestKey("r1")), "8c97518621991a8a21fe6a33b746d838");
  EXPECT_EQ(LinkTo(RequestKey("r1"), /*second=*/true), static_cast<int64_t>(0x8c97518621991a8b));
  EXPECT_EQ(HistoryKey(1, "Profile", "hero"), -7297338093526900806);
  // An entry whose `reason` is one LZ4 match that copies the whole dictionary.
  const v1::JournalEntry entry =
      Must(UnpackEntry("\x01\xd5\x03\x3f\x5a\xc4\x03\xc7\x01\xff\xb2\xe0\x0a\x0c"
                       "abcdefghijkl"));
  EXPECT_EQ(Hex(Hash(entry.reason())), "22383833d51b4b7fcef263ddc558c807");

  EXPECT_EQ(Hex(Hash(Dictionaries().front().bytes)), "ed6d7c39342c37f1e6d6304ee6834f8a");
  const std::string body = BytesFromHex(
      "02aa010c0f8fad5bd9cb469fa16570867728950e2f3137018378edf1ab004d28350c796a275e21c94373697874"
      "65656e20fefe2062797465731b0880e6fe890703030676561197960287933033616461206c6f76656c61636520"
      "2f55010033c207febe78ebc2ce37fd35b930dfa71f948bf37d182ab050559827cad77c47a00102f08c2545037e"
      "c9");
  EXPECT_EQ(Must(DecompressEntry(body)), SmallEntry().SerializeAsString());
}

}  // namespace
}  // namespace arbiter::storage
