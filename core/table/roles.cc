#include "core/table/roles.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

// With fewer values than this, being distinct says little.
constexpr size_t kMinValuesToJudge = 100;

// What the options say about one column.
struct Mentions {
  bool label = false;
  bool group = false;
  bool feature = false;
  bool carry = false;
  bool categorical = false;
};

// Words end at punctuation and spaces, and where lower case or a digit meets upper case.
std::string LastWord(std::string_view name) {
  name = absl::StripAsciiWhitespace(name);
  const auto in_word = [](char c) { return absl::ascii_isalnum(c) || !absl::ascii_isascii(c); };
  size_t start = name.size();
  while (start > 0 && in_word(name[start - 1])) {
    --start;
    if (start > 0 && absl::ascii_isupper(name[start]) && !absl::ascii_isupper(name[start - 1])) {
      break;
    }
  }
  return absl::AsciiStrToLower(name.substr(start));
}

bool IsKeyName(std::string_view name) {
  constexpr std::array<std::string_view, 4> kWords = {"id", "uuid", "timestamp", "ts"};
  return std::ranges::find(kWords, LastWord(name)) != kWords.end();
}

// The names under which pandas, R and spreadsheets save an index that has none.
bool IsUnnamedIndex(std::string_view name) {
  return absl::StripAsciiWhitespace(name).empty() || absl::StartsWith(name, "Unnamed: ") ||
         absl::StartsWith(name, "__index_level_");
}

absl::StatusOr<std::vector<Mentions>> FindMentions(std::span<const ColumnProfile> columns,
                                                   const RoleOptions& options) {
  std::vector<std::string> names;
  for (const ColumnProfile& column : columns) names.push_back(column.name);
  std::vector<Mentions> mentions(columns.size());
  const auto mark = [&](std::string_view option, std::span<const std::string> listed,
                        bool Mentions::* flag) -> absl::Status {
    for (const std::string& name : listed) {
      const absl::StatusOr<size_t> index = FindColumn(names, name);
      if (!index.ok()) return WithPlace(index.status(), option);
      mentions[*index].*flag = true;
    }
    return absl::OkStatus();
  };
  ISOCLASS_RETURN_IF_ERROR(mark("label", {&options.label, 1}, &Mentions::label));
  if (options.group) {
    ISOCLASS_RETURN_IF_ERROR(mark("group", {&*options.group, 1}, &Mentions::group));
  }
  ISOCLASS_RETURN_IF_ERROR(mark("features", options.features, &Mentions::feature));
  ISOCLASS_RETURN_IF_ERROR(mark("carry", options.carry, &Mentions::carry));
  ISOCLASS_RETURN_IF_ERROR(mark("categorical", options.categorical, &Mentions::categorical));
  return mentions;
}

RoleChoice Carried(std::string reason, bool guessed = false) {
  return {.usage = Usage::kCarried, .reason = std::move(reason), .guessed = guessed};
}

Usage FeatureUsage(ColumnKind kind) {
  return kind == ColumnKind::kBool || kind == ColumnKind::kText ? Usage::kCategorical
                                                                : Usage::kNumeric;
}

RoleChoice Guess(const ColumnProfile& column) {
  if (IsUnnamedIndex(column.name)) return Carried("an unnamed index");
  if (IsKeyName(column.name)) return Carried("named like a key or a time");
  if (column.kind == ColumnKind::kTime) return Carried("a date or time");
  if (column.kind == ColumnKind::kOther) return Carried("its type cannot be a feature");
  const bool enough = column.values >= kMinValuesToJudge;
  if (column.kind == ColumnKind::kText && enough && column.distinct * 10 > column.values * 9) {
    return Carried("text that is nearly all distinct", /*guessed=*/true);
  }
  return {.usage = FeatureUsage(column.kind),
          .guessed = true,
          .looks_like_id =
              column.kind == ColumnKind::kInteger && enough && column.distinct == column.values};
}

absl::StatusOr<RoleChoice> Choose(const ColumnProfile& column, const Mentions& said,
                                  bool features_are_listed) {
  const bool feature = said.feature || said.categorical;
  const auto roles =
      std::ranges::count(std::array{said.label, said.group, said.carry, feature}, true);
  if (roles > 1) {
    return Invalid("column ", Quoted(column.name),
                   " can be only one of label, group, feature and carried");
  }
  if (said.carry) return Carried("as asked");
  if (roles == 0) return features_are_listed ? Carried("not a listed feature") : Guess(column);
  if (column.kind == ColumnKind::kOther || (said.label && column.kind == ColumnKind::kTime)) {
    return Invalid("column ", Quoted(column.name), " has a type that cannot be ",
                   feature ? "a feature" : "a label or group");
  }
  if (said.label) return RoleChoice{.usage = Usage::kLabel};
  if (said.group) return RoleChoice{.usage = Usage::kGroup};
  if (said.categorical) return RoleChoice{.usage = Usage::kCategorical};
  return RoleChoice{.usage = FeatureUsage(column.kind), .guessed = true};
}

}  // namespace

bool MayMean(std::string_view name, std::string_view column) {
  const auto joined = [](std::string_view text) {
    return absl::StrReplaceAll(text, {{" ", ""}, {"_", ""}});
  };
  return LooselyEqual(joined(name), joined(column));
}

absl::StatusOr<size_t> FindColumn(std::span<const std::string> names, std::string_view name) {
  std::vector<size_t> matches;
  const auto is_same = +[](std::string_view a, std::string_view b) { return a == b; };
  for (const auto match : {is_same, &LooselyEqual, &MayMean}) {
    for (size_t j = 0; j < names.size(); ++j) {
      if (match(name, names[j])) matches.push_back(j);
    }
    if (matches.size() == 1) return matches.front();
    if (!matches.empty()) return Invalid(matches.size(), " columns are named ", Quoted(name));
  }
  return Invalid("no column is named ", Quoted(name), SuggestNearest(name, names));
}

absl::StatusOr<std::vector<RoleChoice>> ChooseRoles(std::span<const ColumnProfile> columns,
                                                    const RoleOptions& options) {
  ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Mentions> mentions, FindMentions(columns, options));
  std::vector<RoleChoice> choices(columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    ISOCLASS_ASSIGN_OR_RETURN(choices[j],
                              Choose(columns[j], mentions[j], !options.features.empty()));
  }
  return choices;
}

std::string_view UsageName(Usage usage) {
  constexpr std::array<std::string_view, 5> kNames = {"label", "group", "numeric", "categorical",
                                                      "carried"};
  return kNames[static_cast<size_t>(usage)];
}

}  // namespace isoclass
