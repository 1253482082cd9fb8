#include "proto/field_rules.h"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/fixed_array.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/text_format.h"
#include "proto/errors.h"
#include "proto/units.h"

namespace arbiter {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::Duration;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::MessageFactory;
using ::google::protobuf::OneofDescriptor;
using ::google::protobuf::Reflection;
using ::google::protobuf::Timestamp;

constexpr int kDefaultMaxBytes = 128;
constexpr int kDefaultMaxItems = 1000;
constexpr int32_t kNanosPerSecond = 1'000'000'000;
// Far enough from the type's end in 9999 that a timer added to it stays valid.
constexpr int64_t kLastUnixSecond = 221'845'392'000;
constexpr int kSingular = -1;

bool IsSet(const Message& message, const Reflection& reflection, const FieldDescriptor& field) {
  return field.is_repeated() ? reflection.FieldSize(message, &field) > 0
                             : reflection.HasField(message, &field);
}

// By the index of the field. One call of ListFields costs less than asking about each.
absl::FixedArray<bool> WhichAreSet(const Message& message, const Reflection& reflection,
                                   size_t field_count) {
  thread_local std::vector<const FieldDescriptor*> listed;
  reflection.ListFields(message, &listed);
  absl::FixedArray<bool> is_set(field_count, false);
  for (const FieldDescriptor* field : listed) {
    if (!field->is_extension()) is_set[field->index()] = true;
  }
  return is_set;
}

// What the schema says of a type. Reading it from the options at each call would cost more than
// the checks do.
struct Checklist {
  struct Field {
    const FieldDescriptor& descriptor;
    const v1::FieldRules& rules;
  };

  static const Checklist& Of(const Descriptor& type) {
    thread_local absl::node_hash_map<const Descriptor*, Checklist> known;
    return known.try_emplace(&type, type).first->second;
  }

  explicit Checklist(const Descriptor& type)
      : reflection(*MessageFactory::generated_factory()->GetPrototype(&type)->GetReflection()) {
    for (int i = 0; i < type.real_oneof_decl_count(); ++i) {
      const OneofDescriptor* oneof = type.oneof_decl(i);
      if (oneof->options().GetExtension(v1::required)) required_oneofs.push_back(oneof);
    }
    for (int i = 0; i < type.field_count(); ++i) {
      fields.push_back({*type.field(i), RulesOf(*type.field(i))});
    }
  }

  const Reflection& reflection;
  std::vector<const OneofDescriptor*> required_oneofs;
  std::vector<Field> fields;
};

// One value of a field: its only one, or the element at `index`.
struct Value {
  template <typename Get, typename GetElement>
  decltype(auto) Read(Get get, GetElement get_element) const {
    return index == kSingular ? (reflection.*get)(message, &field)
                              : (reflection.*get_element)(message, &field, index);
  }

  const Message& AsMessage() const {
    return index == kSingular ? reflection.GetMessage(message, &field)
                              : reflection.GetRepeatedMessage(message, &field, index);
  }

  const Message& message;
  const Reflection& reflection;
  const FieldDescriptor& field;
  int index = kSingular;
};

class Walk {
 public:
  explicit Walk(Inspector& inspector) : inspector_(inspector) {}

  void Fields(const Message& message, const Descriptor& type) {
    const auto& [reflection, required_oneofs, fields] = Checklist::Of(type);
    for (const OneofDescriptor* oneof : required_oneofs) {
      if (!reflection.HasOneof(message, oneof)) UnsetOneof(*oneof);
    }
    const absl::FixedArray<bool> is_set = WhichAreSet(message, reflection, fields.size());
    for (const auto& [field, rules] : fields) {
      const bool set = is_set[field.index()];
      if (!set && !rules.required()) continue;
      Within({.name = field.name()}, [&] {
        if (!set) return Fault("is required");
        const Value value{message, reflection, field};
        field.is_repeated() ? Elements(value, rules) : Check(value, rules);
      });
    }
  }

 private:
  // Into a field, a map's value or a list's element.
  struct Step {
    absl::string_view name;
    bool is_key = false;
    int index = kSingular;
  };

  void Within(const Step& step, const auto& visit) {
    path_.push_back(step);
    visit();
    path_.pop_back();
  }

  std::string Path() const {
    std::string path;
    for (const auto& [name, is_key, index] : path_) {
      if (index != kSingular) {
        absl::StrAppend(&path, "[", index, "]");
      } else if (is_key) {
        absl::StrAppend(&path, "[", name, "]");
      } else {
        absl::StrAppend(&path, path.empty() ? "" : ".", name);
      }
    }
    return path;
  }

  void Fault(absl::string_view fault) { inspector_.Fault(Path(), fault); }

  void UnsetOneof(const OneofDescriptor& oneof) {
    std::vector<absl::string_view> names;
    names.reserve(oneof.field_count());
    for (int i = 0; i < oneof.field_count(); ++i) names.emplace_back(oneof.field(i)->name());
    Within({.name = oneof.name()},
           [&] { Fault(absl::StrCat("set one of ", absl::StrJoin(names, ", "))); });
  }

  void Elements(const Value& list, const v1::FieldRules& rules) {
    const int size = list.reflection.FieldSize(list.message, &list.field);
    const int limit = rules.max_items() > 0 ? rules.max_items() : kDefaultMaxItems;
    if (size > limit) {
      return Fault(absl::StrCat("has ", size, " elements, and the limit is ", limit));
    }
    for (int i = 0; i < size; ++i) {
      const Value element{list.message, list.reflection, list.field, i};
      if (!list.field.is_map()) {
        Within({.index = i}, [&] { Check(element, rules); });
        continue;
      }
      const Message& entry = element.AsMessage();
      const Descriptor& type = *entry.GetDescriptor();
      const std::string key = entry.GetReflection()->GetString(entry, type.map_key());
      Within({.name = key, .is_key = true}, [&] {
        Text(key, *type.map_key(), rules);
        Check({entry, *entry.GetReflection(), *type.map_value()}, rules);
      });
    }
  }

  void Check(const Value& value, const v1::FieldRules& rules) {
    switch (value.field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return Number(value.Read(&Reflection::GetInt32, &Reflection::GetRepeatedInt32), rules);
      case FieldDescriptor::CPPTYPE_INT64:
        return Number(
            static_cast<double>(value.Read(&Reflection::GetInt64, &Reflection::GetRepeatedInt64)),
            rules);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return Number(value.Read(&Reflection::GetDouble, &Reflection::GetRepeatedDouble), rules);
      case FieldDescriptor::CPPTYPE_ENUM:
        return Enum(value.Read(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue),
                    value.field);
      case FieldDescriptor::CPPTYPE_STRING:
        return Text(value.Read(&Reflection::GetString, &Reflection::GetRepeatedString), value.field,
                    rules);
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return Nested(value.AsMessage(), *value.field.message_type(), rules);
      default:
        return;
    }
  }

  void Number(double number, const v1::FieldRules& rules, absl::string_view unit = "") {
    const auto beyond = [&](absl::string_view side, double limit) {
      Fault(absl::StrFormat("must be at %s %.16g%s, not %.16g%s", side, limit, unit, number, unit));
    };
    if (!std::isfinite(number)) return Fault("must be a finite number");
    if (rules.has_min() && number < rules.min()) return beyond("least", rules.min());
    if (rules.has_max() && number > rules.max()) return beyond("most", rules.max());
  }

  void Enum(int number, const FieldDescriptor& field) {
    if (field.enum_type()->FindValueByNumber(number) != nullptr) return;
    Fault(absl::StrCat(number, " is not a ", field.enum_type()->name()));
  }

  void Text(const std::string& text, const FieldDescriptor& field, const v1::FieldRules& rules) {
    const size_t limit = rules.max_bytes() > 0 ? rules.max_bytes() : kDefaultMaxBytes;
    if (text.size() > limit) {
      return Fault(absl::StrCat("has ", text.size(), " bytes, and the limit is ", limit));
    }
    if (field.type() == FieldDescriptor::TYPE_BYTES) return;
    if (text.empty()) return Fault("must not be empty");
    if (absl::StrContains(text, '\0')) return Fault("must not contain a NUL character");
    if (!rules.refers_to().empty() || !rules.row().empty()) {
      inspector_.Reference(Path(), rules, text);
    }
  }

  void Nested(const Message& message, const Descriptor& type, const v1::FieldRules& rules) {
    if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION) {
      const auto& duration = static_cast<const Duration&>(message);
      Number(absl::ToDoubleSeconds(FromProto(duration)), rules, "s");
    } else if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
      const auto& time = static_cast<const Timestamp&>(message);
      if (time.seconds() < 0 || time.seconds() > kLastUnixSecond || time.nanos() < 0 ||
          time.nanos() >= kNanosPerSecond) {
        Fault("must be a time from 1970 to 9000");
      }
    } else if (!rules.checked_apart()) {
      Fields(message, type);
    }
  }

  Inspector& inspector_;
  // Spelled out only for a fault or a reference.
  absl::InlinedVector<Step, 8> path_;
};

class RequestInspector final : public Inspector {
 public:
  explicit RequestInspector(std::vector<RowKey>* rows) : rows_(rows) {}

  void Fault(const std::string& path, absl::string_view fault) override {
    if (first_fault_.ok()) first_fault_ = BadField(path, fault);
  }

  void Reference(const std::string& /*path*/, const v1::FieldRules& rules,
                 const std::string& id) override {
    if (rows_ != nullptr && !rules.row().empty()) rows_->push_back({RowKindNamed(rules.row()), id});
  }

  const absl::Status& first_fault() const { return first_fault_; }

 private:
  std::vector<RowKey>* rows_;
  absl::Status first_fault_;
};

// Moves each field that `message` lacks out of `fallbacks`. A message that is set is completed only
// where its fields can tell unset from zero, so that `{weapon: 2}` does not inherit a `defense`.
void Complete(Message& message, Message& fallbacks, bool nested) {
  const Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(fallbacks, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool zero_counts = nested && !field->has_presence() && !field->is_repeated() &&
                             field->cpp_type() != FieldDescriptor::CPPTYPE_STRING;
    if (!IsSet(message, reflection, *field)) {
      if (!zero_counts) reflection.SwapFields(&message, &fallbacks, {field});
    } else if (field->message_type() != nullptr && !field->is_repeated()) {
      Complete(*reflection.MutableMessage(&message, field),
               *reflection.MutableMessage(&fallbacks, field), /*nested=*/true);
    }
  }
}

}  // namespace

const v1::FieldRules& RulesOf(const FieldDescriptor& field) {
  return field.options().GetExtension(v1::rules);
}

void Inspect(const Message& message, Inspector& inspector) {
  Walk(inspector).Fields(message, *message.GetDescriptor());
}

absl::Status CheckRequest(const Message& request, std::vector<RowKey>* rows) {
  RequestInspector inspector(rows);
  Inspect(request, inspector);
  return inspector.first_fault();
}

void ApplyFallbacks(Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  std::string text;
  for (int i = 0; i < type.field_count(); ++i) {
    const std::string& fallback = RulesOf(*type.field(i)).fallback();
    if (!fallback.empty()) absl::StrAppend(&text, type.field(i)->name(), ": ", fallback, "\n");
  }
  if (!text.empty()) {
    const std::unique_ptr<Message> fallbacks(message.New());
    // The text is the schema's own, and the parser has logged what is wrong with it.
    if (!google::protobuf::TextFormat::ParseFromString(text, fallbacks.get())) std::abort();
    Complete(message, *fallbacks, /*nested=*/false);
  }

  const Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr || field->is_map()) continue;
    if (!field->is_repeated()) {
      ApplyFallbacks(*reflection.MutableMessage(&message, field));
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      ApplyFallbacks(*reflection.MutableRepeatedMessage(&message, field, i));
    }
  }
}

}  // namespace arbiter
