#include "core/samplers/parameters.h"

#include <algorithm>
#include <cmath>

#include "absl/functional/overload.h"
#include "absl/log/absl_check.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

std::string NumberText(double number) {
  const bool whole = std::trunc(number) == number && std::abs(number) < 1e15;
  return whole ? absl::StrFormat("%.0f", number) : ShortestText(number);
}

// The value in its standard spelling, if `parameter` accepts it.
std::optional<Value> Accept(const Parameter& parameter, const Value& value) {
  const auto in_range = [&](double number) {
    return number >= parameter.min && number <= parameter.max &&
           (!parameter.whole || std::trunc(number) == number);
  };
  const bool takes_any_word = parameter.type == ParameterType::kChoice && parameter.choices.empty();
  if (takes_any_word && std::holds_alternative<double>(value)) return ValueText(value);
  if (const auto* word = std::get_if<std::string>(&value)) {
    for (const std::string& choice : parameter.choices) {
      if (LooselyEqual(*word, choice)) return choice;
    }
    if (LooselyEqual(*word, "none") || LooselyEqual(*word, "auto"))
      return Accept(parameter, Value());
    return takes_any_word ? std::optional(value) : std::nullopt;
  }
  bool accepted = false;
  if (const auto* number = std::get_if<double>(&value)) {
    accepted = parameter.type != ParameterType::kChoice && in_range(*number);
  } else if (const auto* numbers = std::get_if<ClassNumbers>(&value)) {
    accepted = parameter.type == ParameterType::kNumberByClass &&
               std::ranges::all_of(*numbers, in_range, &ClassNumbers::value_type::second);
  } else {
    accepted = std::holds_alternative<std::monostate>(parameter.default_value);
  }
  return accepted ? std::optional(value) : std::nullopt;
}

}  // namespace

Parameter Parameter::Number(std::string name, std::string summary, std::optional<double> standard,
                            double min, double max) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .default_value = standard ? Value(*standard) : Value(),
          .min = min,
          .max = max};
}

Parameter Parameter::Integer(std::string name, std::string summary, std::optional<int64_t> standard,
                             int64_t min, int64_t max) {
  Parameter parameter = Number(std::move(name), std::move(summary), standard,
                               static_cast<double>(min), static_cast<double>(max));
  parameter.type = ParameterType::kInteger;
  parameter.whole = true;
  return parameter;
}

Parameter Parameter::Word(std::string name, std::string summary) {
  return {.name = std::move(name), .summary = std::move(summary), .type = ParameterType::kChoice};
}

Parameter Parameter::Choice(std::string name, std::string summary,
                            std::vector<std::string> choices) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .type = ParameterType::kChoice,
          .default_value = choices.front(),
          .choices = std::move(choices)};
}

Parameter Parameter::Flag(std::string name, std::string summary) {
  return Choice(std::move(name), std::move(summary), {"false", "true"});
}

Parameter Parameter::Neighbors(std::string name, std::string summary, int64_t standard) {
  return Integer(std::move(name), std::move(summary), standard, 1, kMaxNeighbors);
}

std::string Parameter::Accepts() const {
  if (type == ParameterType::kChoice)
    return choices.empty() ? "a name" : absl::StrJoin(choices, " or ");
  return absl::StrCat(whole ? "an integer" : "a number", " from ", NumberText(min), " to ",
                      NumberText(max),
                      type == ParameterType::kNumberByClass ? ", or {label: number}" : "");
}

std::string ValueText(const Value& value) {
  return std::visit(
      absl::Overload{[](std::monostate) { return std::string("none"); },
                     [](double number) { return NumberText(number); },
                     [](const std::string& word) { return word; },
                     [](const ClassNumbers& numbers) {
                       const auto entry = [](std::string* out, const auto& pair) {
                         absl::StrAppend(out, pair.first, ": ", NumberText(pair.second));
                       };
                       return absl::StrCat("{", absl::StrJoin(numbers, ", ", entry), "}");
                     }},
      value);
}

absl::StatusOr<Arguments> Arguments::Bind(std::span<const Parameter> declared,
                                          const Values& given) {
  Arguments arguments;
  std::vector<std::string> names = {"sampling_strategy"};
  for (const Parameter& parameter : declared) {
    arguments.values_[parameter.name] = parameter.default_value;
    names.push_back(parameter.name);
  }
  for (const auto& [name, value] : given) {
    const auto parameter = std::ranges::find(declared, name, &Parameter::name);
    if (name == names.front()) return Invalid("sampling_strategy has a field of its own in a step");
    if (parameter == declared.end()) {
      return Invalid("there is no parameter ", Quoted(name), SuggestNearest(name, names));
    }
    std::optional<Value> accepted = Accept(*parameter, value);
    if (!accepted) {
      return Invalid(name, " must be ", parameter->Accepts(), ", not ", Quoted(ValueText(value)));
    }
    arguments.values_[name] = *std::move(accepted);
  }
  return arguments;
}

const Value& Arguments::operator[](std::string_view name) const {
  const auto found = values_.find(name);
  ABSL_CHECK(found != values_.end()) << "undeclared parameter " << name;
  return found->second;
}

}  // namespace isoclass
