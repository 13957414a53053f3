#include "core/pipeline/chain.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/pipeline/working_set.h"

namespace isoclass {

ClassCounts CountClasses(std::span<const ClassId> labels, std::span<const uint8_t> keep,
                         size_t classes) {
  // Four tallies, so that a run of one class does not wait on a single counter.
  constexpr size_t kTallies = 4;
  std::vector<uint32_t> tallies(classes * kTallies);
  for (size_t row = 0; row < labels.size(); ++row) {
    tallies[(labels[row] * kTallies) + (row % kTallies)] += keep.empty() ? 1 : keep[row];
  }
  ClassCounts counts(classes);
  for (size_t i = 0; i < tallies.size(); ++i) counts[i / kTallies] += tallies[i];
  return counts;
}

absl::Status CheckOutputRows(size_t rows, const Limits& limits) {
  if (rows <= limits.output_rows) return absl::OkStatus();
  return Invalid("the result would have ", rows, " rows; the limit is ", limits.output_rows);
}

namespace {

class Chain final : public StepHost {
 public:
  Chain(Dataset input, const Classes& classes, const ChainOptions& options, Monitor& monitor)
      : classes_(classes),
        options_(options),
        monitor_(monitor),
        input_(std::make_shared<const Dataset>(std::move(input))),
        data_(input_),
        real_rows_(input_->rows()),
        whole_(options.whole),
        original_sizes_(whole_ != nullptr ? whole_->original_sizes
                                          : CountClasses(input_->labels, {}, classes.size())),
        sizes_(whole_ != nullptr ? whole_->sizes : original_sizes_) {
    report_.classes = classes.names();
  }

  absl::StatusOr<ChainResult> Run(RowMask& keep) && {
    const bool passes_through = classes_.size() < 2;
    if (passes_through) {
      ISOCLASS_RETURN_IF_ERROR(
          Warn(warning_code::kSingleClassGroup, classes_.names().front(),
               absl::StrCat("every row is of class ", Quoted(classes_.names().front()),
                            ", so the group stays as it was")));
    }
    Outcome outcome;
    for (size_t index = 0; index < options_.plan.size(); ++index) {
      if (whole_ != nullptr && whole_->step != index) continue;
      const auto start = std::chrono::steady_clock::now();
      step_ = index;
      monitor_.Set({.stage = StepName(options_.plan, index)});
      const ClassCounts before = sizes_;
      if (!passes_through) {
        ISOCLASS_RETURN_IF_ERROR(Placed(Advance(index, outcome)));
      }
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      report_.steps.push_back({options_.plan[index].method->name, before, sizes_, taken.count()});
    }
    ReleaseAllButTheRows();
    return Finish(std::move(outcome), keep);
  }

  absl::StatusOr<const Metric*> metric(std::optional<Scale> wanted) override {
    const Scale scale = wanted.value_or(options_.job.scale);
    if (!metrics_.contains(scale)) {
      const auto summaries = whole_ != nullptr ? whole_->summaries : std::span<const Summary>();
      ISOCLASS_ASSIGN_OR_RETURN(Metric fitted, Metric::Fit(*input_, scale, summaries));
      metrics_.emplace(scale, std::move(fitted));
    }
    return &metrics_.at(scale);
  }

  absl::Status ClaimMemory(double bytes, std::string_view purpose) override {
    ISOCLASS_RETURN_IF_ERROR(options_.memory.Claim(bytes, purpose));
    claimed_ += bytes;
    return absl::OkStatus();
  }

  absl::Status Warn(std::string_view code, std::optional<std::string> label,
                    std::string_view message) override {
    Warning warning{.code = std::string(code),
                    .message = std::string(message),
                    .label = std::move(label),
                    .group = options_.group,
                    .step = step_};
    // A step's error gets its place on the way out.
    if (options_.job.strict) return step_ ? StrictError(warning) : Placed(StrictError(warning));
    warning.message = absl::StrCat(Place(), ": ", message);
    report_.Add(std::move(warning));
    return absl::OkStatus();
  }

  Monitor& monitor() override { return monitor_; }

 private:
  std::string Place() const {
    std::string place = step_ ? StepName(options_.plan, *step_) : "";
    if (options_.group)
      absl::StrAppend(&place, step_ ? " in " : "", "group ", Quoted(*options_.group));
    return place;
  }

  absl::Status Placed(const absl::Status& status) const { return WithPlace(status, Place()); }

  void ReleaseAllButTheRows() {
    const double rows = data_ == input_ ? 0 : DatasetBytes(data_->features, data_->rows());
    options_.memory.Release(std::exchange(claimed_, rows) - rows);
  }

  // Applies the previous step's `outcome`, and replaces it with this step's.
  absl::Status Advance(size_t index, Outcome& outcome) {
    ISOCLASS_RETURN_IF_ERROR(Apply(std::exchange(outcome, {})));
    ReleaseAllButTheRows();
    ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
    const PlannedStep& step = options_.plan[index];
    ISOCLASS_ASSIGN_OR_RETURN(const std::vector<Target> targets, TargetsOf(step));
    if (targets.empty() && !step.method->sets_own_sizes) return absl::OkStatus();
    size_t targeted = 0;
    for (const Target& target : targets) targeted += sizes_[target.label];
    targeted = std::min(targeted, data_->rows());
    ISOCLASS_RETURN_IF_ERROR(ClaimMemory(
        StepBytes(*step.method, data_->features, data_->rows(), targeted), "its working copies"));
    if (step.method->measures) ISOCLASS_RETURN_IF_ERROR(metric(std::nullopt).status());

    StepContext context({.data = *data_,
                         .classes = classes_,
                         .sizes = sizes_,
                         .original_sizes = original_sizes_,
                         .strategy = step.strategy,
                         .direction = step.method->direction,
                         .scale = options_.job.scale,
                         .targets = targets,
                         .arguments = step.arguments,
                         .random = Random(options_.job.seed).Fork(index),
                         .known_neighbors = data_ == input_ ? options_.known_neighbors : nullptr},
                        *this);
    ISOCLASS_ASSIGN_OR_RETURN(
        outcome, options_.run ? options_.run(context, *step.method) : step.method->run(context));
    if (!outcome.keep.empty()) sizes_ = CountClasses(data_->labels, outcome.keep, classes_.size());
    for (const NewRows& rows : outcome.added) sizes_[rows.label] += rows.count;
    return whole_ != nullptr ? absl::OkStatus() : CheckOutputRows(Total(sizes_), options_.limits);
  }

  absl::StatusOr<std::vector<Target>> TargetsOf(const PlannedStep& step) {
    if (std::ranges::count_if(sizes_, [](size_t size) { return size > 0; }) < 2) {
      return Invalid("the steps before it left fewer than two classes");
    }
    const Direction direction = step.method->direction;
    ISOCLASS_ASSIGN_OR_RETURN(Targets targets, ResolveStrategy(step.strategy, direction, classes_,
                                                               sizes_, original_sizes_));
    for (const std::string& label : targets.absent) {
      ISOCLASS_RETURN_IF_ERROR(
          Warn(warning_code::kClassAbsent, label,
               absl::StrCat("class ", Quoted(label), " has no rows here, so it is left out")));
    }
    if (targets.tied_with_minority) {
      const std::string& label = classes_.names()[*targets.tied_with_minority];
      ISOCLASS_RETURN_IF_ERROR(
          Warn(warning_code::kMinorityTie, label,
               absl::StrCat("class ", Quoted(label),
                            " is as small as the minority, but does not grow")));
    }
    if (direction == Direction::kOver) {
      std::erase_if(targets.classes,
                    [&](Target target) { return target.size == sizes_[target.label]; });
    }
    return std::move(targets.classes);
  }

  // Makes the rows that the next step works on.
  absl::Status Apply(const Outcome& outcome) {
    if (outcome.keep.empty() && outcome.added.empty()) return absl::OkStatus();
    const size_t rows = Total(sizes_);
    ISOCLASS_RETURN_IF_ERROR(ClaimMemory(DatasetBytes(data_->features, rows),
                                         absl::StrCat("its input of ", rows, " rows")));
    const std::vector<RowId> kept =
        outcome.keep.empty() ? AllRows(data_->rows()) : RowsIn(outcome.keep);
    Dataset next = data_->Take(kept, rows - kept.size());
    size_t at = kept.size();
    for (const NewRows& added : outcome.added) {
      const size_t slice = RowsBetweenChecks(next.features);
      for (size_t first = 0; first < added.count; first += slice) {
        ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
        added.Write(first, std::min(slice, added.count - first), next.features, next.lineage,
                    at + first);
      }
      std::fill_n(next.labels.data() + at, added.count, added.label);
      at += added.count;
    }
    real_rows_ = std::ranges::lower_bound(kept, static_cast<RowId>(real_rows_)) - kept.begin();
    data_ = std::make_shared<const Dataset>(std::move(next));
    return absl::OkStatus();
  }

  ChainResult Finish(Outcome outcome, RowMask& keep) {
    const auto stays = [&](size_t row) { return outcome.keep.empty() ? 1 : outcome.keep[row]; };
    for (size_t row = 0; row < real_rows_; ++row) {
      keep[data_->ParentOf(static_cast<RowId>(row))] = stays(row);
    }
    std::vector<RowId> survivors;
    for (size_t row = real_rows_; row < data_->rows(); ++row) {
      if (stays(row) != 0) survivors.push_back(static_cast<RowId>(row));
    }
    if (!survivors.empty()) {
      outcome.added.insert(outcome.added.begin(), CopiesOf(data_, std::move(survivors)));
    }
    return {std::move(outcome.added), std::move(report_)};
  }

  const Classes& classes_;
  const ChainOptions& options_;
  Monitor& monitor_;
  std::shared_ptr<const Dataset> input_;
  // The current step's rows: real ones in input order, then added ones.
  std::shared_ptr<const Dataset> data_;
  size_t real_rows_;
  const Whole* whole_;
  ClassCounts original_sizes_;
  // After the latest step.
  ClassCounts sizes_;
  std::map<Scale, Metric> metrics_;
  std::optional<size_t> step_;
  double claimed_ = 0;
  Report report_;
};

}  // namespace

absl::StatusOr<ChainResult> RunChain(Dataset input, const Classes& classes,
                                     const ChainOptions& options, Monitor& monitor, RowMask& keep) {
  return Chain(std::move(input), classes, options, monitor).Run(keep);
}

}  // namespace isoclass
