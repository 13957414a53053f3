// Gaussian mixtures, fitted by expectation and maximisation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/job/monitor.h"
#include "core/models/mixture_components.h"

namespace isoclass {

struct MixtureOptions {
  Covariance covariance = Covariance::kFull;
  // Added to each variance. Above 0.
  double ridge = 1e-6;
  // Stops when a step raises the mean log-likelihood by less.
  double tolerance = 1e-3;
  size_t max_steps = 100;
};

struct Mixture {
  std::vector<Gaussian> components;
  // Each component's total responsibility; they sum to the number of rows.
  std::vector<double> masses;
  // For each row, its likeliest component.
  std::vector<int32_t> likeliest;
  // The mean over the rows, after each step.
  std::vector<double> log_likelihoods;
};

// Starts with each row in its component of `start`, which are numbered from 0 without gaps.
absl::StatusOr<Mixture> FitMixture(const Matrix& rows, std::span<const int32_t> start,
                                   const MixtureOptions& options, const Monitor& monitor);

}  // namespace isoclass
