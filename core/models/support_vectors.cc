#include "core/models/support_vectors.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "core/base/status.h"
#include "svm.h"

namespace isoclass {
namespace {

constexpr double kTolerance = 1e-3;

struct Machine {
  std::vector<RowId> vectors;
  // The decision is the sum of these times the kernel, less `offset`; positive for common rows.
  std::vector<double> weights;
  double offset = 0;
};

Machine Train(const Matrix& rows, std::span<const RowId> rare, std::span<const RowId> common,
              double gamma) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

  std::vector<RowId> members(common.begin(), common.end());
  members.insert(members.end(), rare.begin(), rare.end());
  std::vector<double> signs(common.size(), 1);
  signs.resize(members.size(), -1);
  std::vector<svm_node> nodes;
  nodes.reserve(members.size() * (rows.columns() + 1));
  std::vector<svm_node*> starts;
  for (const RowId row : members) {
    starts.push_back(nodes.data() + nodes.size());
    for (int index = 0; const double value : rows[row]) nodes.push_back({++index, value});
    nodes.push_back({-1, 0});
  }
  const svm_problem problem{static_cast<int>(members.size()), signs.data(), starts.data()};
  const svm_parameter parameters{.svm_type = C_SVC,
                                 .kernel_type = RBF,
                                 .gamma = gamma,
                                 .cache_size = 200,
                                 .eps = kTolerance,
                                 .C = 1,
                                 .shrinking = 1};
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameters));

  Machine machine{.weights = {model->sv_coef[0], model->sv_coef[0] + model->l},
                  .offset = model->rho[0]};
  for (const int index : std::span(model->sv_indices, model->l))
    machine.vectors.push_back(members[index - 1]);
  return machine;
}

}  // namespace

// libsvm's time grows with every row, but a row outside the margin has no effect on the result. So
// train on some of the common rows, add those of the rest that violate the margin, and repeat.
absl::StatusOr<std::vector<RowId>> SupportVectors(const Matrix& rows, std::span<const RowId> rare,
                                                  std::span<const RowId> common, double gamma,
                                                  const Monitor& monitor) {
  const size_t batch = std::max<size_t>(2000, 2 * rare.size());
  const size_t stride = common.size() < 4 * batch ? 1 : common.size() / batch;
  std::vector<RowId> active;
  std::vector<RowId> rest;
  for (size_t i = 0; i < common.size(); ++i) (i % stride == 0 ? active : rest).push_back(common[i]);

  for (;;) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    Machine machine = Train(rows, rare, active, gamma);
    const Matrix vectors = rows.Take(machine.vectors);
    std::vector<std::pair<double, RowId>> margins;
    constexpr size_t kRowsBetweenChecks = 8192;
    for (size_t first = 0; first < rest.size(); first += kRowsBetweenChecks) {
      ISOCLASS_RETURN_IF_ERROR(monitor.Check());
      const auto block =
          std::span(rest).subspan(first, std::min(kRowsBetweenChecks, rest.size() - first));
      const std::vector<double> sums =
          GaussianKernelSums(rows.Take(block), vectors, machine.weights, gamma);
      for (size_t i = 0; i < block.size(); ++i)
        margins.emplace_back(sums[i] - machine.offset, block[i]);
    }
    std::ranges::sort(margins);
    if (margins.empty() || margins.front().first >= 1 - kTolerance)
      return std::move(machine.vectors);

    // Rows just outside the margin come along, as the next round would otherwise find them.
    const size_t count = std::min(margins.size(), std::max(batch, active.size() / 2));
    rest.clear();
    for (size_t i = 0; i < margins.size(); ++i)
      (i < count ? active : rest).push_back(margins[i].second);
  }
}

}  // namespace isoclass
