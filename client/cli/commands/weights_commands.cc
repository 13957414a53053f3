#include "client/cli/commands/weights_commands.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iostream>

#include "absl/strings/str_format.h"
#include "client/cli/display/json_text.h"
#include "client/cli/display/summary.h"
#include "client/cli/display/text_table.h"
#include "client/cli/tables/arrow_status.h"
#include "core/base/text.h"
#include "core/models/weights.h"
#include "core/pipeline/labelled_table.h"
#include "core/tune/evaluate.h"

namespace isoclass {
namespace {

std::string WeightsText(const LabelledTable& labels, const Weights& weights) {
  TextRows rows = {{"class", "rows", "weight"}};
  for (size_t c = 0; c < labels.sizes.size(); ++c) {
    rows.push_back({Shown(labels.classes.names()[c]), WithCommas(labels.sizes[c]),
                    absl::StrFormat("%.6g", weights.classes[c])});
  }
  std::string text = AlignColumns(rows, /*first_right_aligned=*/1);
  if (weights.scale_pos_weight) {
    absl::StrAppendFormat(&text, "scale_pos_weight  %.6g\n", *weights.scale_pos_weight);
  }
  return text;
}

// With the priors, so that `correct` can read it.
std::string WeightsJson(const LabelledTable& labels, const Weights& weights) {
  const std::vector<std::string>& names = labels.classes.names();
  const std::vector<double> priors = Priors(labels.sizes);
  Json json = {{"scale_pos_weight", OrNull(weights.scale_pos_weight)}};
  for (size_t c = 0; c < names.size(); ++c) {
    json["class_weights"][names[c]] = weights.classes[c];
    json["priors_before"][names[c]] = priors[c];
    json["priors_after"][names[c]] = priors[c] * weights.classes[c];
  }
  return JsonText(json);
}

absl::StatusOr<PriorShift> ReadPriors(const std::filesystem::path& path,
                                      const std::optional<std::string>& positive) {
  std::ifstream file(path);
  if (!file) return absl::ErrnoToStatus(errno, "cannot read it");
  PriorShift shift;
  std::vector<std::string> labels;
  try {
    const Json json = Json::parse(file);
    for (const auto& [label, share] : json.at("priors_before").items()) {
      labels.push_back(label);
      shift.actual.push_back(share.get<double>());
      shift.trained.push_back(json.at("priors_after").at(label).get<double>());
    }
  } catch (const std::exception&) {
    return Invalid("it must be JSON with priors_before and priors_after, as --json prints");
  }
  if (!positive) return shift;
  shift.positive = std::ranges::find(labels, *positive) - labels.begin();
  if (*shift.positive < labels.size()) return shift;
  return Invalid("no class has the label ", Quoted(*positive), SuggestNearest(*positive, labels));
}

}  // namespace

absl::Status WeightsCommand::Run() const {
  const bool writes = !output.path.empty();
  if (writes) ISOCLASS_RETURN_IF_ERROR(output.Check(input).status());
  ISOCLASS_ASSIGN_OR_RETURN(const Table table, input.ReadColumns());
  ISOCLASS_ASSIGN_OR_RETURN(const LabelledTable labels, LabelledTable::Of(table, kMaxClasses));
  ISOCLASS_ASSIGN_OR_RETURN(const Weights weights, WeightsOf(labels.sizes));
  if (writes) {
    std::vector<double> by_row;
    for (const ClassId label : labels.data.labels) by_row.push_back(weights.classes[label]);
    ISOCLASS_RETURN_IF_ERROR(
        output.WriteNumbers({{Column::View({"weight"}, by_row.data())}, table.rows}));
  }
  std::cerr << WarningsText(labels.warnings);
  (IsStandardStream(output.path) ? std::cerr : std::cout)
      << (json ? WeightsJson(labels, weights) : WeightsText(labels, weights));
  return absl::OkStatus();
}

absl::Status CorrectCommand::Run() const {
  ISOCLASS_RETURN_IF_ERROR(output.Check(input).status());
  ISOCLASS_ASSIGN_OR_RETURN(const PriorShift shift,
                            About(priors.string(), ReadPriors(priors, positive)));
  // There are no labels, so the first column of probabilities takes their place.
  Input unlabelled = input;
  unlabelled.roles.label = probabilities.front();
  ISOCLASS_ASSIGN_OR_RETURN(
      const Table table, unlabelled.ReadColumns({probabilities.begin() + 1, probabilities.end()}));
  ISOCLASS_ASSIGN_OR_RETURN(Matrix chances, ChancesIn(table.columns, table.rows));
  ISOCLASS_RETURN_IF_ERROR(CorrectPriors(shift, chances.columns(), chances.values()));

  const Matrix by_column = chances.Transposed();
  Table corrected{.rows = table.rows};
  for (size_t j = 0; j < table.columns.size(); ++j) {
    corrected.columns.push_back(Column::View({table.columns[j].name()}, by_column[j].data()));
  }
  return output.WriteNumbers(corrected);
}

}  // namespace isoclass
