#include "core/pipeline/step_syntax.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) {}

  absl::StatusOr<std::vector<Step>> Pipeline() {
    std::vector<Step> steps;
    do {
      ISOCLASS_RETURN_IF_ERROR(ParseStep(steps.emplace_back()));
    } while (Accept(','));
    if (!rest_.empty()) return Expected("',' or the end");
    return steps;
  }

 private:
  static constexpr std::string_view kPunctuation = ",:(){}[]";

  absl::Status ParseStep(Step& step) {
    ISOCLASS_ASSIGN_OR_RETURN(step.method, Name("a method"));
    if (!Accept('(')) return absl::OkStatus();
    std::set<std::string> seen;
    return ListUntil(')', [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(const std::string name, Name("a parameter"));
      if (!seen.insert(name).second) return Invalid(Quoted(name), " is given twice");
      if (!Accept('=')) return Expected("'='");
      if (name == "sampling_strategy") {
        ISOCLASS_ASSIGN_OR_RETURN(step.strategy, ParseStrategy());
      } else {
        ISOCLASS_ASSIGN_OR_RETURN(step.parameters[name], ParseValue());
      }
      return absl::OkStatus();
    });
  }

  absl::StatusOr<Strategy> ParseStrategy() {
    if (Accept('[')) {
      ClassList labels;
      ISOCLASS_RETURN_IF_ERROR(ListUntil(']', [&]() -> absl::Status {
        ISOCLASS_ASSIGN_OR_RETURN(labels.emplace_back(), Word("a label"));
        return absl::OkStatus();
      }));
      return labels;
    }
    ISOCLASS_ASSIGN_OR_RETURN(const Value value, ParseValue());
    if (const auto* ratio = std::get_if<double>(&value)) return *ratio;
    if (const auto* name = std::get_if<std::string>(&value)) return ParseNamedStrategy(*name);
    ClassSizes sizes;
    for (const auto& [label, size] : std::get<ClassNumbers>(value)) {
      if (std::trunc(size) != size || std::abs(size) > 0x1p62) {
        return Invalid("the size of class ", Quoted(label), " must be a number of rows, not ",
                       ShortestText(size));
      }
      sizes.emplace_back(label, static_cast<int64_t>(size));
    }
    return sizes;
  }

  absl::StatusOr<Value> ParseValue() {
    double number = 0;
    if (!Accept('{')) {
      ISOCLASS_ASSIGN_OR_RETURN(std::string word, Word("a value"));
      return absl::SimpleAtod(word, &number) ? Value(number) : Value(std::move(word));
    }
    ClassNumbers numbers;
    ISOCLASS_RETURN_IF_ERROR(ListUntil('}', [&]() -> absl::Status {
      ISOCLASS_ASSIGN_OR_RETURN(std::string label, Word("a label"));
      if (!Accept(':')) return Expected("':'");
      const std::string_view before = rest_;
      if (!absl::SimpleAtod(TakeUntil(kPunctuation), &number)) {
        rest_ = before;
        return Expected("a number");
      }
      numbers.emplace_back(std::move(label), number);
      return absl::OkStatus();
    }));
    return numbers;
  }

  // Items between commas, then `close`.
  absl::Status ListUntil(char close, absl::FunctionRef<absl::Status()> item) {
    while (!Accept(close)) {
      ISOCLASS_RETURN_IF_ERROR(item());
      if (!Accept(',') && !rest_.starts_with(close)) {
        return Expected(absl::StrCat("',' or '", std::string(1, close), "'"));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Name(std::string_view what) {
    SkipSpaces();
    const std::string_view name = TakeUntil(",:(){}[]= \t\r\n");
    if (name.empty()) return Expected(what);
    return std::string(name);
  }

  absl::StatusOr<std::string> Word(std::string_view what) {
    for (const char quote : {'\'', '"'}) {
      if (Accept(quote)) return RestOfQuoted(quote);
    }
    const std::string_view word = absl::StripAsciiWhitespace(TakeUntil(kPunctuation));
    if (word.empty()) return Expected(what);
    return std::string(word);
  }

  absl::StatusOr<std::string> RestOfQuoted(char quote) {
    std::string word;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.starts_with('\\')) rest_.remove_prefix(1);
      if (rest_.empty()) return Expected("a closing quote");
      word += rest_.front();
    }
    rest_.remove_prefix(1);
    return word;
  }

  std::string_view TakeUntil(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  bool Accept(char symbol) {
    SkipSpaces();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  absl::Status Expected(std::string_view what) const {
    return Invalid("expected ", what, " at character ", text_.size() - rest_.size() + 1,
                   ", but found ", rest_.empty() ? "the end" : Quoted(rest_));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

absl::StatusOr<std::vector<Step>> ParseSteps(std::string_view text) {
  absl::StatusOr<std::vector<Step>> steps = Parser(text).Pipeline();
  if (!steps.ok()) return WithPlace(steps.status(), "steps");
  return steps;
}

}  // namespace isoclass
