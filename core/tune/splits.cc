#include "core/tune/splits.h"

#include <algorithm>
#include <functional>

#include "absl/strings/ascii.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/models/folds.h"
#include "core/pipeline/chain.h"
#include "core/table/codebook.h"

namespace isoclass {
namespace {

// With few rows in a class, how they fall into folds moves a score as much as a pipeline does.
size_t RepeatsFor(const Problem& problem) {
  constexpr size_t kJudgementsWanted = 1000;
  constexpr size_t kRowsInAllRepeats = 250'000;
  constexpr size_t kMost = 5;
  const size_t wanted = DivideUp(kJudgementsWanted, std::ranges::min(problem.input.sizes));
  const size_t affordable = kRowsInAllRepeats / problem.input.data.rows();
  return problem.job.repeats.value_or(std::clamp<size_t>(std::min(wanted, affordable), 1, kMost));
}

void WarnOfFewerFolds(Validation& validation, std::string message) {
  validation.warnings.push_back({std::string(warning_code::kFewerFolds), std::move(message)});
}

template <typename Trains>
Split SplitAt(const std::vector<int32_t>& fold_of, size_t fold, Trains trains) {
  const auto tested = static_cast<int32_t>(fold);
  Split split;
  ParallelPair(
      [&] {
        split.train =
            RowsWhere(fold_of.size(), [&](RowId i) { return trains(fold_of[i], tested); });
      },
      [&] {
        split.test = RowsWhere(fold_of.size(), [&](RowId i) { return fold_of[i] == tested; });
      });
  return split;
}

absl::StatusOr<Validation> Stratified(const Problem& problem) {
  const LabelledTable& input = problem.input;
  const ClassId minority = MinorityOf(input.sizes, input.sizes);
  const std::string name = "class " + Quoted(input.classes.names()[minority]);
  if (input.sizes[minority] < 2) {
    return Invalid(name, " has one row, and cross-validation needs two");
  }
  Validation validation{.folds = std::min(problem.job.folds, input.sizes[minority])};
  if (validation.folds < problem.job.folds) {
    WarnOfFewerFolds(validation, absl::StrCat(name, " has only ", validation.folds,
                                              " rows, so there are as many folds"));
  }
  const size_t repeats = RepeatsFor(problem);
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    std::vector<int32_t> fold_of = StratifiedFolds(input.data.labels, validation.folds,
                                                   Random(problem.job.seed).Fork(~repeat));
    for (size_t fold = 0; fold < validation.folds; ++fold) {
      validation.splits.push_back(SplitAt(fold_of, fold, std::not_equal_to()));
    }
    if (repeat == 0) validation.fold_of = std::move(fold_of);
  }
  validation.description = absl::StrCat(validation.folds, " stratified folds");
  if (repeats > 1) absl::StrAppend(&validation.description, ", repeated ", repeats, " times");
  return validation;
}

// Text sorts by time only if it is written from the year down.
absl::Status CheckTimes(const Column& column, const Codebook& times) {
  for (size_t code = 0; code < times.size(); ++code) {
    const RowId row = times.FirstRow(code);
    const auto refuse = [&](std::string_view problem) {
      return Invalid("row ", row, " of the time column ", Quoted(column.name()), " is ", problem);
    };
    if (column.IsNull(row)) return refuse("null");
    if (column.type() != Type::kString) continue;
    const std::string text = column.Text(row);
    std::string shape = text.substr(0, 7);
    std::ranges::replace_if(shape, absl::ascii_isdigit, '0');
    if (shape != "0000-00") {
      return refuse(Quoted(text) + "; a time is a number, or is written like 2024-12-31");
    }
  }
  return absl::OkStatus();
}

// Keeps a split only if both of its sides have every class.
void AddIfWhole(const LabelledTable& input, Split split, size_t number, Validation& validation) {
  for (const std::vector<RowId>* rows : {&split.train, &split.test}) {
    const ClassCounts sizes = CountClasses(Pick(input.data.labels, *rows), {}, input.sizes.size());
    const auto absent = std::ranges::find(sizes, 0);
    if (absent == sizes.end()) continue;
    WarnOfFewerFolds(validation, absl::StrCat("fold ", number, " is left out, as class ",
                                              Quoted(input.classes.names()[absent - sizes.begin()]),
                                              " has no rows to ",
                                              rows == &split.train ? "train" : "test", " on"));
    return;
  }
  validation.splits.push_back(std::move(split));
}

absl::StatusOr<Validation> ByColumn(const Problem& problem, const Column& column) {
  const LabelledTable& input = problem.input;
  const bool forward = problem.job.forward_in_time;
  if (problem.job.repeats > 1) return Invalid("only stratified folds can be repeated");
  ISOCLASS_ASSIGN_OR_RETURN(const Codebook values, Codebook::Of(column, input.data.rows()));
  if (forward) ISOCLASS_RETURN_IF_ERROR(CheckTimes(column, values));
  const std::vector<int32_t> codes = values.EncodeAll<int32_t>(column, input.data.rows());

  // The earliest period only trains.
  const size_t untested = forward ? 1 : 0;
  Validation validation{.folds = std::min(problem.job.folds + untested, values.size())};
  if (validation.folds < problem.job.folds + untested) {
    WarnOfFewerFolds(validation,
                     absl::StrCat("it has only ", values.size(), " distinct values, too few for ",
                                  problem.job.folds, " folds"));
  }
  validation.fold_of = forward ? Periods(codes, values.size(), validation.folds)
                               : GroupFolds(codes, values.size(), input.data.labels,
                                            validation.folds, Random(problem.job.seed));
  for (size_t fold = untested; fold < validation.folds; ++fold) {
    AddIfWhole(input,
               forward ? SplitAt(validation.fold_of, fold, std::less())
                       : SplitAt(validation.fold_of, fold, std::not_equal_to()),
               fold + 1 - untested, validation);
  }
  for (Warning& warning : validation.warnings) {
    warning.message = absl::StrCat("column ", Quoted(column.name()), ": ", warning.message);
  }
  if (validation.splits.size() < 2) {
    return Invalid(validation.warnings.front().message, "; fewer than two folds remain");
  }
  validation.description =
      absl::StrCat(validation.splits.size(), forward ? " folds forward in " : " folds by ",
                   Quoted(column.name()));
  return validation;
}

}  // namespace

absl::StatusOr<Validation> ValidationFor(const Problem& problem, const Column* group) {
  if (group != nullptr) return ByColumn(problem, *group);
  if (problem.job.forward_in_time) return Invalid("folds forward in time need a time column");
  return Stratified(problem);
}

double ValidationBytes(const Problem& problem) {
  // A codebook, if every row has a time of its own.
  constexpr size_t kBytesPerRow = 96;
  const size_t splits = problem.job.folds * RepeatsFor(problem);
  return static_cast<double>(problem.input.data.rows() * (kBytesPerRow + (splits * sizeof(RowId))));
}

}  // namespace isoclass
