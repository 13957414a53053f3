#include "core/tune/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "absl/strings/str_format.h"
#include "core/tune/scoring.h"

namespace isoclass {
namespace {

// The value that Student's t exceeds one time in 40; from 4 degrees on, to within 2%.
double CriticalT(size_t degrees) {
  constexpr std::array kFew = {12.71, 4.30, 3.18};
  if (degrees <= kFew.size()) return kFew[degrees - 1];
  const double inverse = 1 / static_cast<double>(degrees);
  return 1.96 + (inverse * (2.37 + (2.82 * inverse)));
}

// The best baseline against the best pipeline, among those that lasted to the end.
class Duel {
 public:
  Duel(const Tuning& tuning, bool with_weights) {
    const std::vector<Entry>& entries = tuning.leaderboard;
    std::optional<size_t> best_baseline;
    for (size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].scores.size() < entries.front().scores.size()) break;
      if (entries[i].class_weights && !with_weights) continue;
      std::optional<size_t>& best = entries[i].is_baseline() ? best_baseline : pipeline_;
      if (!best) best = i;
    }
    baseline_ = *best_baseline;
    if (!pipeline_) return;
    const Entry& ours = entries[*pipeline_];
    const Entry& theirs = entries[baseline_];
    std::vector<double> leads;
    for (size_t s = 0; s < ours.scores.size(); ++s) {
      leads.push_back(LeadOf(tuning.measure, ours.scores[s], theirs.scores[s]));
    }
    lead_ = LeadOf(tuning.measure, ours.score, theirs.score);
    deviation_ = StandardDeviation(leads);
    splits_ = leads.size();
  }

  size_t baseline() const { return baseline_; }
  std::optional<size_t> pipeline() const { return pipeline_; }
  double lead() const { return lead_; }

  // A pipeline has to lead by more than another draw of the folds would undo.
  size_t Winner() const {
    return lead_ > deviation_ / std::sqrt(static_cast<double>(splits_)) ? *pipeline_ : baseline_;
  }

  // What another sample of rows might undo. Splits share rows, so more of them cannot take this to
  // zero (Nadeau and Bengio 2003).
  double Noise(const Validation& validation) const {
    double tested = 0;
    double trained = 0;
    for (const Split& split : std::span(validation.splits).first(splits_)) {
      tested += static_cast<double>(split.test.size());
      trained += static_cast<double>(split.train.size());
    }
    return CriticalT(splits_ - 1) * deviation_ *
           std::sqrt((1 / static_cast<double>(splits_)) + (tested / trained));
  }

 private:
  size_t baseline_ = 0;
  std::optional<size_t> pipeline_;
  double lead_ = 0;
  double deviation_ = 0;
  size_t splits_ = 2;
};

std::string Named(const Entry& entry) {
  return absl::StrFormat("\"%s\" (%.3f)", entry.Name(), entry.score);
}

std::string Comparison(const Tuning& tuning, const Duel& duel) {
  const std::string baseline = Named(tuning.leaderboard[duel.baseline()]);
  if (!duel.pipeline()) return "No pipeline ran to the end, so " + baseline + " wins.";
  const std::string pipeline = Named(tuning.leaderboard[*duel.pipeline()]);
  const std::string lead = absl::StrFormat("lead of %.2g", tuning.lead);
  const std::string noise = absl::StrFormat("noise (%.2g)", tuning.noise);
  if (tuning.finding == Finding::kBaselineWins) {
    return absl::StrFormat("Resampling does not help here: %s wins. The best pipeline is %s.",
                           baseline, pipeline);
  }
  if (tuning.finding == Finding::kResamplingWins) {
    return absl::StrFormat("Resampling helps: %s wins. Its %s over %s is beyond the %s.", pipeline,
                           lead, baseline, noise);
  }
  if (tuning.winner == duel.baseline()) {
    return absl::StrFormat(
        "Resampling is not worth it here: %s wins. The best pipeline is %s, whose %s is well "
        "within %s.",
        baseline, pipeline, lead, noise);
  }
  return absl::StrFormat(
      "Resampling may help: %s wins, but its %s is within %s, so %s may do as well.", pipeline,
      lead, noise, baseline);
}

}  // namespace

void Decide(const Validation& validation, Tuning& tuning) {
  const Duel duel(tuning, /*with_weights=*/true);
  tuning.winner = duel.Winner();
  tuning.lead = duel.lead();
  tuning.noise = duel.Noise(validation);
  if (tuning.lead > 0) {
    tuning.finding = tuning.lead > tuning.noise ? Finding::kResamplingWins : Finding::kWithinNoise;
  }
  tuning.verdict = Comparison(tuning, duel);
  tuning.best_unweighted = tuning.winner;
  if (!tuning.leaderboard[tuning.winner].class_weights) return;
  tuning.best_unweighted = Duel(tuning, /*with_weights=*/false).Winner();
  tuning.verdict +=
      " Class weights are an option of the model, not a step; the best without them is " +
      Named(tuning.recommended()) + ".";
}

}  // namespace isoclass
