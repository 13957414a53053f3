#include "core/models/design.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/table/moments.h"

namespace isoclass {
namespace {

// A held-out row may lie any number of deviations away, and its square must fit a float.
constexpr double kMaxDeviations = 1e15;

std::vector<int32_t> CommonestCodes(const Codebook& codebook, const Column& column, size_t rows) {
  std::vector<size_t> counts(codebook.size());
  for (const int32_t code : codebook.EncodeAll<int32_t>(column, rows)) ++counts[code];
  std::vector<int32_t> codes = RowsWhere(
      counts.size(), [&](int32_t code) { return counts[code] > 0 && counts[code] < rows; });
  std::ranges::stable_sort(codes, std::greater(), [&](int32_t code) { return counts[code]; });
  codes.resize(std::min(codes.size(), Encoder::kMaxCategories));
  return codes;
}

}  // namespace

bool Design::AllAlike() const {
  for (size_t j = 0; j < columns_; ++j) {
    if (!std::equal(column(j) + 1, column(j) + rows_, column(j))) return false;
  }
  return true;
}

Design Design::Take(std::span<const RowId> chosen, size_t spare) const {
  Design taken(chosen.size() + spare, columns_);
  ParallelBlocks(columns_, DivideUp(1 << 18, chosen.size() + 1), [&](size_t begin, size_t end) {
    for (size_t j = begin; j < end; ++j) {
      const float* values = column(j);
      std::ranges::transform(chosen, taken.column(j), [&](RowId row) { return values[row]; });
    }
  });
  return taken;
}

std::optional<double> Examples::OnlyChance() const {
  const bool has_both = std::ranges::adjacent_find(targets, std::not_equal_to()) != targets.end();
  if (has_both && !design.AllAlike()) return std::nullopt;
  return std::inner_product(weights.begin(), weights.end(), targets.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

absl::StatusOr<Codebooks> CodebooksOf(const Table& features) {
  Codebooks codebooks(features.columns.size());
  std::vector<absl::Status> statuses(codebooks.size());
  ParallelEach(codebooks.size(), [&](size_t j) {
    if (features.columns[j].field().is_numeric()) return;
    absl::StatusOr<Codebook> codebook = Codebook::Of(features.columns[j], features.rows);
    statuses[j] = codebook.status();
    if (codebook.ok()) codebooks[j] = std::make_shared<Codebook>(*std::move(codebook));
  });
  for (const absl::Status& status : statuses) ISOCLASS_RETURN_IF_ERROR(status);
  return codebooks;
}

Encoder::Encoder(const Table& training, const Codebooks& codebooks) {
  const std::vector<Moments> all_moments = MomentsOf(training);
  for (size_t j = 0; j < training.columns.size(); ++j) {
    if (codebooks[j] != nullptr) {
      categories_.push_back({j, codebooks[j],
                             CommonestCodes(*codebooks[j], training.columns[j], training.rows),
                             columns_});
      columns_ += categories_.back().codes.size();
      continue;
    }
    const Moments& moments = all_moments[j];
    if (moments.first_excessive_row != kNoRow || moments.count == 0) continue;
    if (moments.variance > 0) {
      numbers_.push_back({j, moments.mean, 1 / std::sqrt(moments.variance), columns_++});
    }
    if (moments.count < training.rows) null_flags_.push_back({j, columns_++});
  }
}

size_t Encoder::MostColumns(const Table& features, const Codebooks& codebooks) {
  const std::vector<Moments> moments = MomentsOf(features);
  size_t columns = 0;
  for (size_t j = 0; j < codebooks.size(); ++j) {
    if (codebooks[j] != nullptr) {
      columns += std::min(codebooks[j]->size(), kMaxCategories);
    } else {
      columns += moments[j].count < features.rows ? 2 : 1;
    }
  }
  return columns;
}

void Encoder::Write(const Table& features, std::span<const RowId> rows, Design& design,
                    size_t at) const {
  ParallelBlocks(rows.size(), RowsPerTask(features), [&](size_t begin, size_t end) {
    WriteBlock(features, rows.subspan(begin, end - begin), design, at + begin);
  });
}

Design Encoder::Of(const Table& features, std::span<const RowId> rows) const {
  Design design(rows.size(), columns_);
  Write(features, rows, design, 0);
  return design;
}

void Encoder::WriteBlock(const Table& features, std::span<const RowId> rows, Design& design,
                         size_t at) const {
  for (const Number& number : numbers_) {
    features.columns[number.feature].Visit([&](auto cells) {
      std::ranges::transform(rows, design.column(number.column) + at, [=](RowId row) {
        if (cells.is_null(row)) return 0.0F;
        const double deviations = (static_cast<double>(cells[row]) - number.mean) * number.factor;
        return static_cast<float>(std::min(std::max(deviations, -kMaxDeviations), kMaxDeviations));
      });
    });
  }
  for (const NullFlag& flag : null_flags_) {
    features.columns[flag.feature].Visit([&](auto cells) {
      std::ranges::transform(rows, design.column(flag.column) + at,
                             [=](RowId row) { return cells.is_null(row) ? 1.0F : 0.0F; });
    });
  }
  std::vector<int32_t> held(categories_.empty() ? 0 : rows.size());
  for (const Category& category : categories_) {
    category.codebook->Encode(features.columns[category.feature], rows, held.data());
    size_t column = category.first_column;
    for (const int32_t code : category.codes) {
      std::ranges::transform(held, design.column(column++) + at,
                             [code](int32_t cell) { return cell == code ? 1.0F : 0.0F; });
    }
  }
}

}  // namespace isoclass
