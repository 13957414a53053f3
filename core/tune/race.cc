#include "core/tune/race.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/job/guarded.h"
#include "core/job/memory_share.h"
#include "core/pipeline/working_set.h"
#include "core/tune/fold.h"
#include "core/tune/scoring.h"
#include "core/tune/time_budget.h"

namespace isoclass {
namespace {

// A threshold is judged on other rows than chose it, and a spread needs two scores.
constexpr size_t kLeastSplits = 2;
constexpr size_t kBaselines = 2;

size_t Survivors(size_t pipelines) {
  return std::min(pipelines, std::max<size_t>(3, DivideUp(pipelines, 3)));
}

// Calls `body` for each index below `count`, starting them in order, at most `lanes` at a time.
void InLanes(size_t lanes, size_t count, absl::FunctionRef<void(size_t)> body) {
  std::atomic<size_t> next = 0;
  ParallelEach(std::min(lanes, count), [&](size_t) {
    for (size_t i = next++; i < count; i = next++) body(i);
  });
}

struct Runner {
  const Candidate& candidate;
  // Of the first splits.
  std::vector<Trial> trials;
  // From the latest round that it finished.
  std::vector<Entry> entries;
};

class Race {
 public:
  Race(const Problem& problem, const Validation& validation, std::span<const Candidate> candidates,
       MemoryMeter& memory, Monitor& monitor)
      : problem_(problem),
        validation_(validation),
        memory_(memory),
        monitor_(monitor),
        time_(problem.job.seconds, monitor.stop_token()) {
    for (const Candidate& candidate : candidates) runners_.push_back({candidate});
    for (Runner& runner : runners_) running_.push_back(&runner);
    const size_t splits = validation.splits.size();
    if (is_search()) {
      const size_t first = std::max(kLeastSplits, DivideUp(splits, 5));
      for (const size_t end : {first, std::max(first + 1, DivideUp(2 * splits, 5))}) {
        if (end < splits) round_ends_.push_back(end);
      }
    }
    round_ends_.push_back(splits);
  }

  absl::StatusOr<Standings> Run() && {
    ISOCLASS_RETURN_IF_ERROR(ReserveMemory());
    for (size_t round = 0; round < round_ends_.size() && !out_of_time_; ++round) {
      if (round > 0) DropTheWorst();
      while (splits_done_ < round_ends_[round] && !out_of_time_) {
        ISOCLASS_RETURN_IF_ERROR(RunSplits(round));
      }
      InLanes(lanes_, running_.size(), [&](size_t i) {
        Runner& runner = *running_[i];
        runner.entries = EntriesOf(problem_, validation_, runner.candidate, runner.trials);
      });
    }
    return std::move(*this).Finish();
  }

 private:
  bool is_search() const { return problem_.job.pipelines.empty(); }

  KnownNeighbors::Depth DepthNeeded() const {
    KnownNeighbors::Depth depth;
    for (const Runner* runner : running_) CoverNeighbors(runner->candidate.plan, depth);
    return depth;
  }

  // Enough for every lane to have a few trials, so that little time is lost at the end of a wave.
  size_t FoldsAtOnce(size_t runners) const {
    return std::min(DivideUp((4 * lanes_) - 3, runners), validation_.splits.size());
  }

  // Runs fewer trials at a time if that is all there is room for.
  absl::Status ReserveMemory() {
    const Dataset& data = problem_.input.data;
    double trial = 0;
    for (const Runner& runner : runners_) {
      trial = std::max(trial, Fold::TrialBytes(problem_, runner.candidate));
    }
    size_t held_out = 0;
    for (const Split& split : validation_.splits) held_out += split.test.size();
    // Scoring takes a trial's place, with a list that grows and its sort.
    trial = std::max(trial, 64 * static_cast<double>(held_out));
    const size_t columns = problem_.positive ? 1 : problem_.input.sizes.size();
    const size_t kept = TrialsLeft(0) * DivideUp(held_out, validation_.splits.size()) * columns;
    ISOCLASS_RETURN_IF_ERROR(
        memory_.Claim(static_cast<double>(kept * sizeof(double)), "the held-out predictions"));
    // Finding a fold's neighbours takes a lane too.
    trial = std::max(trial, StepBytes(Method(), data.features, data.rows(), data.rows()));
    for (lanes_ = ThreadCount();; lanes_ /= 2) {
      const size_t folds =
          FoldsAtOnce(kBaselines + Survivors(Survivors(runners_.size() - kBaselines)));
      const absl::Status room =
          memory_.Expect((static_cast<double>(folds) * Fold::Bytes(problem_, DepthNeeded())) +
                             (static_cast<double>(lanes_) * trial),
                         "the folds and their trials");
      if (room.ok() || lanes_ == 1) return room;
    }
  }

  // From now to the end, if nothing is left out for lack of time.
  size_t TrialsLeft(size_t round) const {
    size_t pipelines = running_.size() - kBaselines;
    size_t trials = 0;
    for (size_t from = splits_done_; round < round_ends_.size(); from = round_ends_[round++]) {
      trials += (round_ends_[round] - from) * (kBaselines + pipelines);
      pipelines = Survivors(pipelines);
    }
    return trials;
  }

  // The baselines, and then the rest by their latest scores.
  void DropTheWorst() {
    std::ranges::stable_sort(std::span(running_).subspan(kBaselines), [&](Runner* a, Runner* b) {
      return LeadOf(problem_.measure, a->entries.back().score, b->entries.back().score) > 0;
    });
    running_.resize(kBaselines + Survivors(running_.size() - kBaselines));
  }

  // Runs everyone on the next few splits. Those who do not finish in these splits' share of the
  // time are left out, and the least promising start last.
  absl::Status RunSplits(size_t round) {
    const bool is_required = splits_done_ < kLeastSplits;
    size_t count = std::min(FoldsAtOnce(running_.size()), round_ends_[round] - splits_done_);
    if (is_required && problem_.job.seconds) count = std::min(count, kLeastSplits - splits_done_);
    const size_t left = TrialsLeft(round);
    const TimeBudget slot =
        time_.Part(static_cast<double>(count * running_.size()) / static_cast<double>(left));
    monitor_.Set({.stage = absl::StrCat(running_.size(), " candidates on split ", splits_done_ + 1,
                                        " of ", validation_.splits.size()),
                  .done = trials_done_,
                  .total = trials_done_ + left});

    MemoryShare share(memory_, "the folds");
    const KnownNeighbors::Depth depth = DepthNeeded();
    ISOCLASS_RETURN_IF_ERROR(share.meter().Claim(
        static_cast<double>(count) * Fold::Bytes(problem_, depth), "their rows"));
    Monitor untimed(monitor_.stop_token());
    Monitor timed(time_.stop_token());
    Monitor in_slot(slot.stop_token());
    std::vector<std::optional<absl::StatusOr<Fold>>> folds(count);
    InLanes(lanes_, count, [&](size_t i) {
      const size_t split = splits_done_ + i;
      folds[i].emplace(Fold::Of(problem_, validation_.splits[split],
                                Random(problem_.job.seed).Fork(split).Bits(), depth, untimed));
    });
    for (const auto& fold : folds) ISOCLASS_RETURN_IF_ERROR(fold->status());

    std::vector<absl::StatusOr<Trial>> trials(count * running_.size(), absl::CancelledError());
    InLanes(lanes_, trials.size(), [&](size_t i) {
      const Candidate& candidate = running_[i / count]->candidate;
      // The leading pipeline stays for as long as there is any time.
      Monitor& own = i / count > kBaselines ? in_slot : timed;
      Monitor& watch = is_required && candidate.is_baseline() ? untimed : own;
      if (watch.cancelled()) return;
      trials[i] =
          Guarded(watch, [&] { return (*folds[i % count])->Try(candidate, memory_, watch); });
      monitor_.Advance(1);
    });
    ISOCLASS_RETURN_IF_ERROR(monitor_.Check());
    trials_done_ += trials.size();
    return Record(trials, count);
  }

  // `trials` has `count` for each runner.
  absl::Status Record(std::span<absl::StatusOr<Trial>> trials, size_t count) {
    const auto failed = [](const absl::StatusOr<Trial>& trial) { return !trial.ok(); };
    out_of_time_ = time_.stop_token().stop_requested() && splits_done_ >= kLeastSplits;
    if (out_of_time_) return absl::OkStatus();

    std::vector<Runner*> finishers;
    for (size_t i = 0; i < running_.size(); ++i) {
      const auto own = trials.subspan(i * count, count);
      if (const auto failure = std::ranges::find_if(own, failed); failure != own.end()) {
        ISOCLASS_RETURN_IF_ERROR(LeaveOut(running_[i]->candidate, failure->status()));
        continue;
      }
      for (absl::StatusOr<Trial>& trial : own) running_[i]->trials.push_back(*std::move(trial));
      finishers.push_back(running_[i]);
    }
    running_ = std::move(finishers);
    splits_done_ += count;
    return absl::OkStatus();
  }

  // A search does without a pipeline that does not suit the table; anything else is an error.
  absl::Status LeaveOut(const Candidate& candidate, const absl::Status& reason) {
    if (absl::IsCancelled(reason)) {
      ++unfinished_;
      return absl::OkStatus();
    }
    if (candidate.is_baseline()) return reason;
    absl::Status placed = WithPlace(reason, "pipeline " + Quoted(candidate.steps));
    if (!is_search() || !absl::IsInvalidArgument(reason)) return placed;
    warnings_.push_back({std::string(warning_code::kPipelineFailed),
                         absl::StrCat(placed.message(), "; it is left out")});
    return absl::OkStatus();
  }

  Standings Finish() && {
    if (unfinished_ > 0 || out_of_time_) {
      warnings_.push_back(
          {std::string(warning_code::kOutOfTime),
           absl::StrCat("there was time for ", splits_done_, " of ", validation_.splits.size(),
                        " splits, and ", unfinished_, " of ", runners_.size() - kBaselines,
                        " pipelines were left out early")});
    }
    std::vector<Entry> entries;
    for (Runner& runner : runners_) std::ranges::move(runner.entries, std::back_inserter(entries));
    std::ranges::stable_sort(entries, [&](const Entry& a, const Entry& b) {
      if (a.scores.size() != b.scores.size()) return a.scores.size() > b.scores.size();
      return LeadOf(problem_.measure, a.score, b.score) > 0;
    });
    return {std::move(entries), std::move(warnings_)};
  }

  const Problem& problem_;
  const Validation& validation_;
  MemoryMeter& memory_;
  Monitor& monitor_;
  TimeBudget time_;
  std::vector<Runner> runners_;
  // The baselines come first.
  std::vector<Runner*> running_;
  // How many splits are done at the end of each round.
  std::vector<size_t> round_ends_;
  size_t lanes_ = 1;
  size_t splits_done_ = 0;
  size_t trials_done_ = 0;
  size_t unfinished_ = 0;
  bool out_of_time_ = false;
  std::vector<Warning> warnings_;
};

}  // namespace

absl::StatusOr<Standings> RunRace(const Problem& problem, const Validation& validation,
                                  std::span<const Candidate> candidates, MemoryMeter& memory,
                                  Monitor& monitor) {
  return Race(problem, validation, candidates, memory, monitor).Run();
}

}  // namespace isoclass
