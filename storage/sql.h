// The values that go into a statement and come out of it.

#ifndef ARBITER_STORAGE_SQL_H_
#define ARBITER_STORAGE_SQL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "base/digest.h"

namespace arbiter::storage {

// The number under which a realm's rows are stored. It is never reused.
using RealmKey = int32_t;

// Marks a string as bytea, where a plain one is text.
struct Bytes {
  absl::string_view bytes;
};

// A parameter in PostgreSQL's binary format. The statement must give it the matching type:
// bool, int4, int8, text, bytea, timestamptz, or uuid for a Digest.
class Parameter {
 public:
  // NOLINTBEGIN(google-explicit-constructor): arguments read as a plain list.
  Parameter(bool value);
  Parameter(int32_t value);
  Parameter(int64_t value);
  Parameter(absl::string_view text);
  Parameter(const std::string& text) : Parameter(absl::string_view(text)) {}
  Parameter(const char* text) : Parameter(absl::string_view(text)) {}
  Parameter(Bytes value);
  Parameter(absl::Time time);
  Parameter(const Digest& digest);
  // NOLINTEND(google-explicit-constructor)

  const std::string& bytes() const { return bytes_; }

 protected:
  Parameter() = default;

  uint32_t type_ = 0;  // PostgreSQL's OID.
  std::string bytes_;

 private:
  friend class ArrayParameter;
};

// What all Arrays share.
class ArrayParameter : public Parameter {
 public:
  void AddNull();

 protected:
  explicit ArrayParameter(const Parameter& example);
  void Append(absl::string_view element);
  void Append(Bytes element) { Append(element.bytes); }
  void Append(const Parameter& element) { Append(absl::string_view(element.bytes_)); }

 private:
  void BeginElement(uint32_t length);

  uint32_t size_ = 0;
};

// A one-dimensional array of one of the types of Parameter. With unnest, it lets one statement
// carry a column of a whole batch.
template <typename Element>
class Array : public ArrayParameter {
 public:
  Array() : ArrayParameter(Element{}) {}
  void Add(const Element& element) { Append(element); }
  void AddOrNull(const std::optional<Element>& element) { element ? Append(*element) : AddNull(); }
};

// One row of a result. A null reads as false, zero or empty.
class ResultRow {
 public:
  explicit ResultRow(std::vector<std::optional<std::string>> fields) : fields_(std::move(fields)) {}

  size_t size() const { return fields_.size(); }
  bool IsNull(size_t column) const { return !fields_[column].has_value(); }
  bool Bool(size_t column) const { return String(column) == "t"; }
  int64_t Int(size_t column) const;
  // The bytes of a bytea, or any other value as psql would print it.
  const std::string& String(size_t column) const;

 private:
  std::vector<std::optional<std::string>> fields_;
};

using ResultRows = std::vector<ResultRow>;

// Text of any origin that PostgreSQL will take: valid UTF-8 with no NUL.
bool IsStorableText(absl::string_view text);

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_SQL_H_
