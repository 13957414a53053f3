#include "core/table/classes.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

bool IsWhole(double value) { return std::isfinite(value) && std::trunc(value) == value; }

// All digits, so that a float label and an integer label of the same value have the same name.
std::string WholeText(double value) { return absl::StrFormat("%.0f", value + 0.0); }

absl::StatusOr<std::string> NameOf(const Column& label, RowId row) {
  const auto refuse = [&](std::string_view problem) {
    return Invalid("row ", row, " of the label column ", Quoted(label.name()), " ", problem);
  };
  if (label.IsNull(row)) return refuse("is null; drop the rows that have no label");
  std::string text = label.Text(row);
  if (text.size() > kMaxLabelBytes) {
    return refuse(absl::StrCat("is longer than ", kMaxLabelBytes, " bytes"));
  }
  if (label.type() != Type::kFloat32 && label.type() != Type::kFloat64) return text;
  const double value = label.Visit([&](auto cells) { return static_cast<double>(cells[row]); });
  if (IsWhole(value)) return WholeText(value);
  return refuse(absl::StrCat("is ", text, "; a class is a whole number, a bool or a string"));
}

}  // namespace

absl::StatusOr<Classes> Classes::Of(const Column& label, size_t rows, std::vector<ClassId>& ids) {
  ISOCLASS_ASSIGN_OR_RETURN(const Codebook codebook, Codebook::Of(label, rows));
  Classes classes;
  classes.type_ = label.type();
  for (size_t code = 0; code < codebook.size(); ++code) {
    if (code == kMaxClasses) {
      return Invalid("the label column ", Quoted(label.name()), " has ", codebook.size(),
                     " classes; the limit is ", kMaxClasses);
    }
    ISOCLASS_ASSIGN_OR_RETURN(std::string name, NameOf(label, codebook.FirstRow(code)));
    classes.ids_[name] = static_cast<ClassId>(code);
    classes.names_.push_back(std::move(name));
  }
  ids = codebook.EncodeAll<ClassId>(label, rows);
  return classes;
}

absl::StatusOr<Classes> Classes::Among(std::span<const std::string> all,
                                       std::vector<ClassId>& ids) const {
  if (all.size() > kMaxClasses) {
    return Invalid("there are ", all.size(), " labels; the limit is ", kMaxClasses);
  }
  Classes wider;
  wider.type_ = type_;
  for (const std::string& name : all) {
    if (name.size() > kMaxLabelBytes || !wider.ids_.try_emplace(name, wider.size()).second) {
      return Invalid("the label ", Quoted(name), " is listed twice, or is too long");
    }
    wider.names_.push_back(name);
  }
  std::vector<ClassId> renumbered(size());
  for (size_t id = 0; id < size(); ++id) {
    const auto found = wider.ids_.find(names_[id]);
    if (found == wider.ids_.end())
      return Invalid("the label ", Quoted(names_[id]), " is not listed");
    renumbered[id] = found->second;
  }
  for (ClassId& id : ids) id = renumbered[id];
  return wider;
}

absl::StatusOr<ClassId> Classes::Find(std::string_view text) const {
  std::string name(text);
  if (!ids_.contains(name)) {
    bool flag = false;
    double number = 0;
    if (type_ == Type::kBool && absl::SimpleAtob(text, &flag)) {
      name = flag ? "true" : "false";
    } else if (type_ != Type::kString && absl::SimpleAtod(text, &number) && IsWhole(number) &&
               std::abs(number) < 0x1p53) {
      name = WholeText(number);
    }
  }
  if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
  return Invalid("no class has the label ", Quoted(text), SuggestNearest(text, names_));
}

std::vector<std::pair<ClassId, ClassId>> Classes::LookAlikes() const {
  std::vector<std::pair<ClassId, ClassId>> pairs;
  absl::flat_hash_map<std::string, ClassId> first_like;
  for (ClassId id = 0; id < size(); ++id) {
    const std::string_view bare = absl::StripSuffix(absl::StripAsciiWhitespace(names_[id]), ".");
    const auto [entry, is_new] = first_like.try_emplace(absl::AsciiStrToLower(bare), id);
    if (!is_new) pairs.emplace_back(entry->second, id);
  }
  return pairs;
}

}  // namespace isoclass
