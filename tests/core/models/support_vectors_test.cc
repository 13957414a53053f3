#include "core/models/support_vectors.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/job/random.h"
#include "core/table/table.h"
#include "gmock/gmock.h"
#include "hwy/targets.h"
#include "svm.h"

namespace isoclass::test {
namespace {

// The first `rare` rows lie `shift` away from the others.
Matrix TwoClouds(size_t rows, size_t columns, size_t rare, double shift) {
  Matrix matrix(rows, columns);
  Random random(rows);
  for (double& value : matrix.values()) value = random.Normal();
  for (size_t row = 0; row < rare; ++row) matrix[row][0] += shift;
  return matrix;
}

std::vector<RowId> Ours(const Matrix& rows, size_t rare, double gamma) {
  const std::vector<RowId> all = AllRows(rows.rows());
  std::vector<RowId> vectors =
      SupportVectors({rows, gamma}, std::span(all).first(rare), std::span(all).subspan(rare));
  std::ranges::sort(vectors);
  return vectors;
}

std::vector<RowId> Libsvms(const Matrix& rows, size_t rare, double gamma) {
  svm_set_print_string_function([](const char*) {});
  std::vector<double> signs(rare, -1);
  signs.resize(rows.rows(), 1);
  std::vector<std::vector<svm_node>> nodes(rows.rows());
  std::vector<svm_node*> starts;
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (int index = 0; const double value : rows[row]) nodes[row].push_back({++index, value});
    nodes[row].push_back({-1, 0});
    starts.push_back(nodes[row].data());
  }
  const svm_problem problem{static_cast<int>(rows.rows()), signs.data(), starts.data()};
  const svm_parameter parameters{
      .kernel_type = RBF, .gamma = gamma, .cache_size = 100, .eps = 1e-4, .C = 1, .shrinking = 1};
  svm_model* model = svm_train(&problem, &parameters);
  std::vector<RowId> vectors;
  for (const int index : std::span(model->sv_indices, model->l)) vectors.push_back(index - 1);
  svm_free_and_destroy_model(&model);
  std::ranges::sort(vectors);
  return vectors;
}

TEST(GaussianKernel, EqualsTheFormula) {
  for (const size_t columns : {3, 70}) {
    const Matrix rows = TwoClouds(75, columns, 5, 1000);
    const std::vector<RowId> all = AllRows(rows.rows());
    const double gamma = 1 / static_cast<double>(columns);
    const GaussianKernel kernel(rows, gamma);
    const size_t stride = GaussianKernel::Stride(all.size());
    std::vector<float> matrix(stride * all.size());
    kernel.Among(all, matrix.data());
    std::vector<double> sums(all.size());
    kernel.Subtract(all, all, std::vector<float>(all.size(), 0.5F), sums);
    for (const RowId i : all) {
      for (const RowId j : all) {
        std::vector<double> gap(rows[i].begin(), rows[i].end());
        AddScaled(-1, rows[j], gap);
        const double wanted = std::exp(-gamma * Dot(gap, gap));
        ASSERT_NEAR(matrix[(i * stride) + j], wanted, i < 5 ? 1e-4 : 1e-6);
        sums[i] += wanted / 2;
      }
      EXPECT_NEAR(sums[i], 0, 1e-4);
    }
  }
}

TEST(SupportVectors, AreLibsvms) {
  struct Case {
    size_t rows, columns, rare;
    double shift;
  };
  // One working set; several rounds; and more vectors than a working set holds.
  for (const auto [count, columns, rare, shift] :
       {Case{300, 60, 40, 2}, Case{12'000, 6, 200, 3}, Case{4000, 8, 1600, 0.8}}) {
    const Matrix rows = TwoClouds(count, columns, rare, shift);
    const double gamma = 1 / static_cast<double>(columns);
    const std::vector<RowId> wanted = Libsvms(rows, rare, gamma);
    std::vector<RowId> differing;
    std::ranges::set_symmetric_difference(Ours(rows, rare, gamma), wanted,
                                          std::back_inserter(differing));
    EXPECT_LE(differing.size(), wanted.size() / 50) << count << " rows";
  }
}

TEST(SupportVectors, AreTheSameOnEveryTarget) {
  const Matrix rows = TwoClouds(5000, 5, 300, 1);
  const std::vector<RowId> best = Ours(rows, 300, 0.2);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(Ours(rows, 300, 0.2), best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(SupportVectors, OfEqualRowsAreTheRareOnesAndAsManyOthers) {
  EXPECT_THAT(Ours(Matrix(3000, 2), 7, 1), testing::SizeIs(14));
}

}  // namespace
}  // namespace isoclass::test
