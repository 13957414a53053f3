#include "core/tune/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string_view>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

// $k stands for a neighbour count, and $r for a ratio.
struct Family {
  std::string_view steps;
  // How much later than the usual methods its variants come.
  size_t delay;
};

constexpr std::array<Family, 15> kFamilies = {{
    {"smote(k_neighbors=$k,sampling_strategy=$r)", 0},
    {"random_under(sampling_strategy=$r)", 0},
    {"random_over(sampling_strategy=$r)", 0},
    {"borderline_smote(k_neighbors=$k,sampling_strategy=$r)", 0},
    {"adasyn(n_neighbors=$k,sampling_strategy=$r)", 1},
    {"enn(n_neighbors=$k)", 0},
    {"smote_enn(k_neighbors=$k,sampling_strategy=$r)", 1},
    {"tomek_links", 1},
    {"smote(k_neighbors=$k,sampling_strategy=$r),random_under", 2},
    {"safe_level_smote(k_neighbors=$k,sampling_strategy=$r)", 2},
    {"neighbourhood_cleaning(n_neighbors=$k)", 2},
    {"smote_tomek(k_neighbors=$k,sampling_strategy=$r)", 3},
    {"random_over(shrinkage=1,sampling_strategy=$r)", 3},
    {"prowsyn(k_neighbors=$k,sampling_strategy=$r)", 3},
    {"msmote(k_neighbors=$k,sampling_strategy=$r)", 4},
}};

constexpr std::array<std::string_view, 3> kNeighborCounts = {"5", "3", "10"};

// Powers of the present ratio: even steps, on a logarithmic scale, from full balance towards it.
constexpr std::array<double, 4> kRatioPowers = {0, 1.0 / 3, 2.0 / 3, 1.0 / 6};

absl::Status Append(const Problem& problem, const std::string& steps,
                    std::vector<Candidate>& candidates) {
  ISOCLASS_ASSIGN_OR_RETURN(Plan plan, MakePlan({.steps = steps}));
  ISOCLASS_RETURN_IF_ERROR(CheckLabels(plan, problem.input.classes));
  const bool does_nothing = plan.size() == 1 && plan.front().method->name == kNoSteps;
  if (!does_nothing && std::ranges::count(candidates, steps, &Candidate::steps) == 0) {
    candidates.push_back({.steps = steps, .plan = std::move(plan)});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Candidate>> CandidatesFor(const Problem& problem) {
  const TuneJob& job = problem.job;
  std::vector<std::string> pipelines = job.pipelines;
  if (pipelines.empty()) {
    const auto [least, most] = std::ranges::minmax(problem.input.sizes);
    pipelines = SearchSpace(static_cast<double>(least) / static_cast<double>(most));
    const size_t unasked = job.seconds ? pipelines.size() : TuneJob::kDefaultTrials;
    pipelines.resize(std::min(pipelines.size(), job.trials.value_or(unasked)));
  }
  std::vector<Candidate> candidates = {{.steps = std::string(kNoSteps)},
                                       {.steps = std::string(kNoSteps), .class_weights = true}};
  for (const std::string& steps : pipelines) {
    ISOCLASS_RETURN_IF_ERROR(
        WithPlace(Append(problem, steps, candidates), "pipeline " + Quoted(steps)));
  }
  return candidates;
}

std::vector<std::string> SearchSpace(double ratio) {
  std::multimap<size_t, std::string> by_lateness;
  for (const Family& family : kFamilies) {
    for (size_t k = 0; k < kNeighborCounts.size(); ++k) {
      for (size_t r = 0; r < kRatioPowers.size(); ++r) {
        const std::string wanted = absl::StrFormat("%.2g", std::pow(ratio, kRatioPowers[r]));
        // A neighbour count matters less than a ratio.
        by_lateness.emplace(
            family.delay + (2 * k) + r,
            absl::StrReplaceAll(family.steps, {{"$k", kNeighborCounts[k]}, {"$r", wanted}}));
      }
    }
  }
  std::vector<std::string> space;
  for (const auto& [lateness, steps] : by_lateness) {
    if (std::ranges::count(space, steps) == 0) space.push_back(steps);
  }
  return space;
}

void CoverNeighbors(const Plan& plan, KnownNeighbors::Depth& depth) {
  // A longer list is cheaper to find for the one pipeline that wants it.
  constexpr size_t kDeepest = 32;
  if (plan.empty() || plan.front().method->direction != Direction::kOver) return;
  const Arguments& arguments = plan.front().arguments;
  const auto cover = [&](std::string_view parameter, size_t& length) {
    if (arguments.values().contains(parameter) && arguments.Count(parameter) <= kDeepest) {
      length = std::max(length, arguments.Count(parameter));
    }
  };
  cover("k_neighbors", depth.own);
  cover("n_neighbors", depth.own);
  cover("n_neighbors", depth.any);
  cover("m_neighbors", depth.any);
}

}  // namespace isoclass
