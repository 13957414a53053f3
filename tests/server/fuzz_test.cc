#include "tests/stress/fuzz.h"

#include "gtest/gtest.h"

namespace isoclass::test {
namespace {

void ExpectBothOutcomes(const FuzzTotals& totals) {
  EXPECT_GT(totals.accepted, totals.inputs / 100);
  EXPECT_GT(totals.kinds_of_error, 15);
}

TEST(Fuzz, Streams) { ExpectBothOutcomes(FuzzStreams({.seed = 1, .inputs = 5000})); }

TEST(Fuzz, Steps) { ExpectBothOutcomes(FuzzSteps({.seed = 1, .inputs = 20'000})); }

}  // namespace
}  // namespace isoclass::test
