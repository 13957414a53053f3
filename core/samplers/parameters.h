// The parameters that a method declares, and the values that a step gives them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/strategy.h"

namespace isoclass {

inline constexpr size_t kMaxNeighbors = 10'000;

// A number for each of some labels.
using ClassNumbers = std::vector<std::pair<std::string, double>>;

// std::monostate is "none", which may also be written "auto".
using Value = std::variant<std::monostate, double, std::string, ClassNumbers>;
using Values = std::map<std::string, Value, std::less<>>;

// A method as a user asks for it.
struct Step {
  std::string method;
  Strategy strategy = NamedStrategy::kAuto;
  Values parameters;
};

enum class ParameterType : uint8_t {
  kInteger,
  kNumber,
  kChoice,
  kNumberByClass,  // One number, or a map from labels to numbers.
};

struct Parameter {
  static Parameter Integer(std::string name, std::string summary, std::optional<int64_t> standard,
                           int64_t min, int64_t max);
  // Without a `standard`, the default is none.
  static Parameter Number(std::string name, std::string summary, std::optional<double> standard,
                          double min, double max);
  // A choice of any word, or none.
  static Parameter Word(std::string name, std::string summary);
  // The first choice is the default.
  static Parameter Choice(std::string name, std::string summary, std::vector<std::string> choices);
  // A choice of false, the default, or true.
  static Parameter Flag(std::string name, std::string summary);
  // An Integer that counts neighbours.
  static Parameter Neighbors(std::string name, std::string summary, int64_t standard);

  // What it accepts, for people: "an integer from 1 to 10".
  std::string Accepts() const;

  std::string name;
  std::string summary;
  ParameterType type = ParameterType::kNumber;
  // "None" is accepted only where it is the default.
  Value default_value;
  // Inclusive.
  double min = 0;
  double max = 0;
  // Whether its numbers must be integers.
  bool whole = false;
  std::vector<std::string> choices;
};

// A value in the step syntax.
std::string ValueText(const Value& value);

// A valid value for every parameter of a method. Asking for one that the method does not declare,
// or as another type, is a bug.
class Arguments {
 public:
  static absl::StatusOr<Arguments> Bind(std::span<const Parameter> declared, const Values& given);

  const Value& operator[](std::string_view name) const;
  double Number(std::string_view name) const { return std::get<double>((*this)[name]); }
  // Empty if it is none.
  std::optional<double> OptionalNumber(std::string_view name) const {
    const auto* number = std::get_if<double>(&(*this)[name]);
    return number != nullptr ? std::optional(*number) : std::nullopt;
  }
  size_t Count(std::string_view name) const { return static_cast<size_t>(Number(name)); }
  const std::string& Choice(std::string_view name) const {
    return std::get<std::string>((*this)[name]);
  }
  bool Flag(std::string_view name) const { return Choice(name) == "true"; }

  const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace isoclass
