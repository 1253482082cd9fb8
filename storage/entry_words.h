// What is peculiar to an entry, and so in no dictionary: its ids, times, seed and pack. Most of
// them are in it several times, and many are hexadecimal. Taking these words out leaves a skeleton
// that is much like that of any other entry. All of this is stored, and must never change.

#ifndef ARBITER_STORAGE_ENTRY_WORDS_H_
#define ARBITER_STORAGE_ENTRY_WORDS_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/string_view.h"
#include "arbiter/v1/journal.pb.h"

namespace arbiter::storage {

class EntryWords {
 public:
  explicit EntryWords(const v1::JournalEntry& entry);

  // Reads what AppendTo wrote off the front of `bytes`.
  static std::optional<EntryWords> Consume(absl::string_view& bytes);
  // For each word a varint, of four times the size of its rest plus its form. Then the digits that
  // the form stands for, two to a byte, and the rest.
  void AppendTo(std::string& bytes) const;

  // Puts the byte 254 and a word's number in place of each word, and doubles any other 254.
  std::string Skeleton(absl::string_view serialized) const;
  // It gives up once the result is past the `size` that it should have.
  std::string FleshOut(std::string_view skeleton, size_t size) const;

 private:
  EntryWords() = default;

  // One that is too short to gain from this, or that came earlier, is empty.
  std::array<std::string, 8> words_;
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_ENTRY_WORDS_H_
