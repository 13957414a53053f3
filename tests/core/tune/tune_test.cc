#include "core/tune/tune.h"

#include <algorithm>
#include <set>

#include "core/models/folds.h"
#include "core/page/tuning_page.h"
#include "core/tune/candidates.h"
#include "core/tune/verdict.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"
#include "tests/support/matchers.h"
#include "tests/support/tables.h"

namespace isoclass::test {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<Tuning> TryTune(const Table& table, const TuneJob& job, const Limits& limits = {}) {
  Monitor monitor;
  return Tune(table, job, monitor, limits);
}

TEST(Tune, GivesTheSamePageAtAnyThreadCount) {
  const Table table = MixedTable({300, 40});
  const tbb::global_control many(tbb::global_control::max_allowed_parallelism, 7);
  for (const char* model : {"logistic", "knn", "trees"}) {
    const TuneJob job{.model = model, .trials = 5, .folds = 3, .repeats = 1};
    std::set<std::string> pages;
    std::set<std::vector<double>> scores;
    for (const int threads : {1, 7}) {
      tbb::task_arena(threads).execute([&] {
        const Tuning tuning = TryTune(table, job).value();
        Monitor monitor;
        pages.insert(TuningPage(table, job, tuning, monitor).value());
        scores.insert(tuning.leaderboard.front().scores);
      });
    }
    EXPECT_EQ(pages.size(), 1) << model;
    EXPECT_EQ(scores.size(), 1) << model;
  }
}

TEST(Tune, HalvesTheFieldButKeepsTheBaselines) {
  const Tuning tuning = TryTune(MixedTable({300, 40}), {.trials = 27}).value();
  std::map<size_t, size_t> pipelines_by_splits;
  for (const Entry& entry : tuning.leaderboard) {
    if (entry.is_baseline()) {
      EXPECT_EQ(entry.scores.size(), 25);
    } else {
      ++pipelines_by_splits[entry.scores.size()];
    }
  }
  EXPECT_EQ(pipelines_by_splits, (std::map<size_t, size_t>{{5, 18}, {10, 6}, {25, 3}}));
  EXPECT_EQ(tuning.leaderboard.size(), 27 + 4);
}

TEST(Tune, SearchesOnlyStepsThatResampleTakes) {
  const Table table = MixedTable({80, 20});
  for (const double ratio : {1e-7, 0.25, 1.0}) {
    for (const std::string& steps : SearchSpace(ratio)) {
      EXPECT_EQ(TryJob(table, {.steps = steps}).status(), absl::OkStatus()) << steps;
    }
  }
}

TEST(Tune, FinishesTheBaselinesWhenThereIsNoTime) {
  const Tuning tuning = TryTune(MixedTable({300, 40}), {.seconds = 1e-9}).value();
  EXPECT_EQ(tuning.leaderboard[tuning.winner].scores.size(), 2);
  ASSERT_EQ(tuning.warnings.size(), 1);
  EXPECT_EQ(tuning.warnings.front().code, warning_code::kOutOfTime);
}

TEST(Tune, StopsWhenCancelled) {
  std::stop_source stop;
  Monitor monitor(stop.get_token());
  // The first reservation comes after the table has been read, and before any trial.
  const Limits limits{.reserve = [&](size_t) {
    stop.request_stop();
    return absl::OkStatus();
  }};
  EXPECT_TRUE(absl::IsCancelled(Tune(MixedTable({300, 40}), {}, monitor, limits).status()));
}

TEST(Tune, RefusesWhatDoesNotFit) {
  const Limits limits{.reserve = [](size_t bytes) {
    return bytes < 200'000 ? absl::OkStatus() : absl::ResourceExhaustedError("full");
  }};
  EXPECT_TRUE(Fails(TryTune(MixedTable({300, 40}), {}, limits), "no room for",
                    absl::StatusCode::kResourceExhausted));
  EXPECT_TRUE(Fails(TryTune(FloatTable(10, 10, 1025), {}), "the limit of logistic is 1024"));
}

// One pipeline that leads one baseline by `leads`, split by split.
Tuning Decided(const std::vector<double>& leads, bool class_weights = false) {
  Entry baseline{.steps = "none", .scores = std::vector(leads.size(), 0.5), .score = 0.5};
  Entry pipeline{.steps = "smote"};
  for (const double lead : leads) {
    pipeline.scores.push_back(0.5 + lead);
    pipeline.score += (0.5 + lead) / static_cast<double>(leads.size());
  }
  Tuning tuning{.leaderboard = {baseline, pipeline}};
  if (class_weights) {
    tuning.leaderboard.push_back({.steps = "none",
                                  .class_weights = true,
                                  .scores = std::vector(leads.size(), 0.9),
                                  .score = 0.9});
  }
  std::ranges::stable_sort(tuning.leaderboard, std::greater(), &Entry::score);
  Decide({.splits = std::vector(leads.size(), Split{AllRows(4), AllRows(1)})}, tuning);
  return tuning;
}

TEST(Verdict, SaysHowFarToTrustALead) {
  const Tuning behind = Decided({-0.1, 0, 0, 0.05, 0});
  EXPECT_EQ(behind.finding, Finding::kBaselineWins);
  EXPECT_THAT(behind.verdict, HasSubstr("Resampling does not help"));

  const Tuning slight = Decided({-0.1, 0.1, -0.1, 0.1, 0.01});
  EXPECT_EQ(slight.finding, Finding::kWithinNoise);
  EXPECT_EQ(slight.recommended().steps, "none");

  const Tuning likely = Decided({0.1, 0.1, 0, 0.1, 0});
  EXPECT_EQ(likely.finding, Finding::kWithinNoise);
  EXPECT_EQ(likely.recommended().steps, "smote");
  EXPECT_THAT(likely.verdict, HasSubstr("within noise"));
  // t(4) = 2.776, the deviation is 0.0548, and the correction is sqrt(1/5 + 1/4).
  EXPECT_NEAR(likely.noise, 0.102, 0.002);

  EXPECT_EQ(Decided({0.1, 0.11, 0.1, 0.09, 0.1}).finding, Finding::kResamplingWins);
}

TEST(Verdict, RecommendsStepsThatNeedNoWeights) {
  const Tuning tuning = Decided({0.1, 0.11, 0.1}, /*class_weights=*/true);
  EXPECT_TRUE(tuning.leaderboard[tuning.winner].class_weights);
  EXPECT_EQ(tuning.recommended().steps, "smote");
}

TEST(Folds, KeepGroupsWholeAndSpreadARareClass) {
  Random random(3);
  std::vector<int32_t> groups;
  std::vector<ClassId> labels;
  for (size_t row = 0; row < 2000; ++row) {
    groups.push_back(static_cast<int32_t>(random.Below(50)));
    labels.push_back(groups.back() < 5 && row % 2 == 0 ? 1 : 0);
  }
  const std::vector<int32_t> folds = GroupFolds(groups, 50, labels, 5, random);
  std::set<std::pair<int32_t, int32_t>> placed;
  std::set<int32_t> with_rare_class;
  for (size_t row = 0; row < groups.size(); ++row) {
    placed.emplace(groups[row], folds[row]);
    if (labels[row] == 1) with_rare_class.insert(folds[row]);
  }
  EXPECT_EQ(placed.size(), 50);
  EXPECT_EQ(with_rare_class.size(), 5);
  for (int32_t fold = 0; fold < 5; ++fold) {
    EXPECT_NEAR(static_cast<double>(std::ranges::count(folds, fold)), 400, 40);
  }
}

TEST(Folds, CutTimeIntoPeriodsThatAreNeverEmpty) {
  using Codes = std::vector<int32_t>;
  EXPECT_EQ(Periods(Codes{5, 4, 3, 2, 1, 0}, 6, 3), (Codes{2, 2, 1, 1, 0, 0}));
  EXPECT_EQ(Periods(Codes{0, 1, 2, 2, 2, 2, 2, 2}, 3, 3), (Codes{0, 1, 2, 2, 2, 2, 2, 2}));
  EXPECT_EQ(Periods(Codes{0, 0, 0, 0, 0, 0, 1, 2}, 3, 3), (Codes{0, 0, 0, 0, 0, 0, 1, 2}));
}

}  // namespace
}  // namespace isoclass::test
