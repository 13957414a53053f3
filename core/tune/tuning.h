// What tune found.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/job/warning.h"
#include "core/models/measures.h"

namespace isoclass {

struct CurvePoint {
  double recall = 0;
  double precision = 0;
};

// One way to train and to decide, as the held-out rows judged it.
struct Entry {
  // For people, such as "class weights", and "class weights, tuned threshold".
  std::string Training() const;
  std::string Name() const { return Training() + (tuned_threshold ? ", tuned threshold" : ""); }

  bool is_baseline() const;

  // What Resample takes; kNoSteps for a baseline.
  std::string steps;
  // Whether the model weights each class by the inverse of its size.
  bool class_weights = false;
  // If so, each row was judged by a threshold that was chosen without its fold.
  bool tuned_threshold = false;
  // For a model that is trained this way on all the rows. None among more than two classes.
  std::optional<double> threshold;
  // The metric on each split that it lasted for, and their mean and standard deviation.
  std::vector<double> scores;
  double score = 0;
  double spread = 0;
  // Means over those splits, at its threshold.
  double precision = 0;
  double recall = 0;
  // Of all its held-out rows together, by rising recall. Only for two classes.
  std::vector<CurvePoint> curve;
  // What its steps warned of in any split.
  std::vector<std::string> warning_codes;
};

enum class Finding : uint8_t {
  kBaselineWins,    // No pipeline scored above the best baseline.
  kWithinNoise,     // One did, by less than `noise`.
  kResamplingWins,  // One did, by more.
};

struct Tuning {
  const Entry& recommended() const { return leaderboard[best_unweighted]; }

  Measure measure = Measure::kF1;
  std::string model;
  // For people, such as "5 stratified folds, repeated 3 times".
  std::string validation;
  std::optional<std::string> positive;

  // Those that lasted longest come first, and among them the best.
  std::vector<Entry> leaderboard;
  // Not always the first: a lead that is too slight to trust goes to the baseline.
  size_t winner = 0;
  // The winner, unless it has class weights; then the one that would win if there were none. Its
  // steps and threshold are all that a user needs.
  size_t best_unweighted = 0;
  Finding finding = Finding::kBaselineWins;
  // Of the best pipeline over the best baseline, and the lead that chance exceeds one time in 40.
  double lead = 0;
  double noise = 0;
  // All of that in a few plain sentences.
  std::string verdict;

  std::vector<Warning> warnings;
  double seconds = 0;
};

}  // namespace isoclass
