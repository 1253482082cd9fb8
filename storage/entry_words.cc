#include "storage/entry_words.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/digest.h"
#include "base/varint.h"

namespace arbiter::storage {
namespace {

constexpr size_t kShortestWord = 4;
constexpr char kMark = '\xfe';

// How a word may begin, with an x for each lower-case hexadecimal digit.
constexpr auto kForms =
    std::to_array<absl::string_view>({"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
                                      "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "xxxxxxxxxxxxxxxx", ""});

// Of each form's digits.
constexpr std::array<size_t, kForms.size()> kPackedSizes = {16, 16, 8, 0};

bool BeginsAs(absl::string_view word, absl::string_view form) {
  return std::ranges::equal(word.substr(0, form.size()), form, [](char found, char wanted) {
    if (wanted != 'x') return found == wanted;
    return (found >= '0' && found <= '9') || (found >= 'a' && found <= 'f');
  });
}

}  // namespace

EntryWords::EntryWords(const v1::JournalEntry& entry)
    : words_{entry.request_id(),
             entry.pack_digest(),
             entry.seed(),
             entry.time().SerializeAsString(),
             entry.server_time().SerializeAsString(),
             entry.caller(),
             entry.rows_size() > 0 ? entry.rows(0).id() : "",
             entry.rows_size() > 1 ? entry.rows(1).id() : ""} {
  for (std::string& word : words_) {
    if (word.size() < kShortestWord || std::ranges::find(words_, word) != &word) word.clear();
  }
}

void EntryWords::AppendTo(std::string& bytes) const {
  for (const absl::string_view word : words_) {
    const auto* form =
        std::ranges::find_if(kForms, [&](absl::string_view each) { return BeginsAs(word, each); });
    const absl::string_view rest = word.substr(form->size());
    AppendVarint((rest.size() * kForms.size()) + (form - kForms.begin()), bytes);
    absl::StrAppend(&bytes, BytesFromHex(word.substr(0, form->size())), rest);
  }
}

std::optional<EntryWords> EntryWords::Consume(absl::string_view& bytes) {
  EntryWords read;
  for (std::string& word : read.words_) {
    const std::optional<uint64_t> header = ConsumeVarint(bytes);
    if (!header) return std::nullopt;
    const absl::string_view form = kForms.at(*header % kForms.size());
    const size_t packed = kPackedSizes.at(*header % kForms.size());
    const size_t rest = *header / kForms.size();
    if (packed + rest > bytes.size()) return std::nullopt;

    if (packed > 0) word = absl::BytesToHexString(bytes.substr(0, packed));
    for (size_t at = 0; word.size() < form.size(); ++at) {
      if (form[at] == '-') word.insert(at, 1, '-');
    }
    word.append(bytes.data() + packed, rest);
    bytes.remove_prefix(packed + rest);
  }
  return read;
}

std::string EntryWords::Skeleton(absl::string_view serialized) const {
  absl::InlinedVector<std::pair<absl::string_view, std::string>, 9> marks;
  marks.emplace_back(absl::string_view(&kMark, 1), std::string(2, kMark));
  for (char number = 0; const std::string& word : words_) {
    marks.emplace_back(word, std::string{kMark, number++});
  }
  return absl::StrReplaceAll(serialized, marks);
}

std::string EntryWords::FleshOut(std::string_view skeleton, size_t size) const {
  std::string serialized;
  serialized.reserve(size);
  while (skeleton.size() >= 2 && serialized.size() <= size) {
    const size_t at = skeleton.find(kMark);
    if (at > skeleton.size() - 2) break;
    const auto number = static_cast<uint8_t>(skeleton[at + 1]);
    const bool is_word = number < words_.size();
    serialized.append(skeleton, 0, is_word ? at : at + 1);
    if (is_word) serialized += words_.at(number);
    skeleton.remove_prefix(at + 2);
  }
  serialized += skeleton;
  return serialized;
}

}  // namespace arbiter::storage
