#include "core/models/support_vectors.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "core/base/status.h"
#include "core/table/table.h"
#include "svm.h"

namespace isoclass {
namespace {

constexpr double kTolerance = 1e-3;
// A round of training cannot be interrupted, and its time grows with the square of its rows.
constexpr size_t kMaxRowsPerRound = 200'000;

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
                                 .cache_size = static_cast<double>(kKernelCacheBytes >> 20),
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

// Each of `others` with its margin, least first.
std::vector<std::pair<double, RowId>> Margins(const Matrix& rows, const Machine& machine,
                                              std::span<const RowId> others, double gamma) {
  constexpr size_t kRowsAtOnce = 8192;
  const Matrix vectors = rows.Take(machine.vectors);
  std::vector<std::pair<double, RowId>> margins;
  for (size_t first = 0; first < others.size(); first += kRowsAtOnce) {
    const auto block = others.subspan(first, std::min(kRowsAtOnce, others.size() - first));
    const std::vector<double> sums =
        GaussianKernelSums(rows.Take(block), vectors, machine.weights, gamma);
    for (size_t i = 0; i < block.size(); ++i)
      margins.emplace_back(sums[i] - machine.offset, block[i]);
  }
  std::ranges::sort(margins);
  return margins;
}

}  // namespace

// libsvm's time grows with every row, but a row outside the margin has no effect on the result. So
// train on some of the common rows, then on the support vectors among them and the rows that
// violate the margin most, and so on until none does.
absl::StatusOr<std::vector<RowId>> SupportVectors(const Matrix& rows, std::span<const RowId> rare,
                                                  std::span<const RowId> common, double gamma,
                                                  const Monitor& monitor) {
  // After these, no row leaves the training set, so the rounds cannot cycle.
  constexpr size_t kPruningRounds = 10;
  const size_t batch = std::max<size_t>(2000, rare.size());
  const size_t stride = common.size() < 4 * batch ? 1 : common.size() / batch;
  RowMask trained(rows.rows());
  for (size_t i = 0; i < common.size(); i += stride) trained[common[i]] = 1;

  for (size_t round = 0;; ++round) {
    ISOCLASS_RETURN_IF_ERROR(monitor.Check());
    const std::vector<RowId> active = RowsIn(trained);
    if (const size_t size = rare.size() + active.size(); size > kMaxRowsPerRound) {
      return Invalid("the SVM would train on ", size, " rows at once; the limit is ",
                     kMaxRowsPerRound, ", and borderline_smote has none");
    }
    Machine machine = Train(rows, rare, active, gamma);
    if (active.size() == common.size()) return std::move(machine.vectors);
    const auto margins = Margins(rows, machine, common, gamma);
    const auto violators =
        static_cast<size_t>(std::ranges::count_if(margins, [&](const auto& each) {
          return each.first < 1 - kTolerance && trained[each.second] == 0;
        }));
    if (violators == 0) return std::move(machine.vectors);

    if (round < kPruningRounds) {
      std::ranges::fill(trained, 0);
      for (const RowId row : machine.vectors) trained[row] = 1;
      for (const RowId row : rare) trained[row] = 0;
    }
    // Rows just outside the margin come along, as the next round would otherwise find them.
    const size_t size = machine.vectors.size();
    size_t wanted = std::max(batch, std::min(violators + (size / 4), size));
    for (auto each = margins.begin(); each != margins.end() && wanted > 0; ++each) {
      wanted -= 1 - std::exchange(trained[each->second], 1);
    }
  }
}

}  // namespace isoclass
