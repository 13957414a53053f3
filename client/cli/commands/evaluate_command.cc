#include "client/cli/commands/evaluate_command.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "client/cli/display/message_json.h"
#include "client/cli/display/summary.h"
#include "client/cli/display/text_table.h"
#include "core/base/text.h"
#include "proto/codec/tune_codec.h"

namespace isoclass {
namespace {

std::string ResultText(const Evaluation& evaluation) {
  const std::vector<std::string>& classes = evaluation.classes;
  TextRows confusion = {{"true \\ predicted"}};
  for (size_t truth = 0; truth < classes.size(); ++truth) {
    confusion.front().push_back(Shown(classes[truth]));
    confusion.push_back({Shown(classes[truth])});
    for (size_t predicted = 0; predicted < classes.size(); ++predicted) {
      confusion.back().push_back(
          WithCommas(evaluation.confusion[(truth * classes.size()) + predicted]));
    }
  }
  TextRows scores;
  for (const auto& [name, score] : evaluation.scores) {
    scores.push_back({name, absl::StrFormat("%.4f", score)});
  }
  if (evaluation.max_f1_threshold) {
    scores.push_back({"max_f1_threshold", ShortestText(*evaluation.max_f1_threshold)});
  }
  return absl::StrCat(
      "Rows\n", AlignColumns(confusion, /*first_right_aligned=*/1), "Metrics, ",
      evaluation.positive ? "with positive class " + Quoted(*evaluation.positive) : "over classes",
      "\n", AlignColumns(scores));
}

}  // namespace

absl::Status EvaluateCommand::Run() const {
  ISOCLASS_ASSIGN_OR_RETURN(const Table table, input.ReadColumns(probabilities));
  Monitor monitor;
  ISOCLASS_ASSIGN_OR_RETURN(const Evaluation evaluation, Evaluate(table, job, monitor));
  std::cerr << WarningsText(evaluation.warnings);
  if (json) return PrintJson(EncodeEvaluation(evaluation));
  std::cout << ResultText(evaluation);
  return absl::OkStatus();
}

}  // namespace isoclass
