// A mixed table as the numbers that a classifier is given: what scikit-learn's StandardScaler,
// mean imputation with indicators, and OneHotEncoder make of it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/buffer.h"
#include "core/table/codebook.h"
#include "core/table/table.h"

namespace isoclass {

// Column-major, and unwritten at first.
class Design {
 public:
  Design() = default;
  Design(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  float* column(size_t j) { return values_.data() + (j * rows_); }
  const float* column(size_t j) const { return values_.data() + (j * rows_); }

  // Whether every row equals the first, which there must be.
  bool AllAlike() const;

  // A copy of the given rows, followed by `spare` unwritten ones.
  Design Take(std::span<const RowId> chosen, size_t spare = 0) const;

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  Buffer<float> values_;
};

// What a classifier of two classes learns from.
struct Examples {
  // The weighted share of positives, if that is all there is to learn: the rows are all alike, or
  // of one class.
  std::optional<double> OnlyChance() const;

  Design design;
  // For each row: 1 if it is positive, and else 0.
  std::vector<float> targets;
  std::vector<float> weights;
};

// For each feature, the names of its categories; nullptr if it is numeric.
using Codebooks = std::vector<std::shared_ptr<const Codebook>>;
absl::StatusOr<Codebooks> CodebooksOf(const Table& features);

class Encoder {
 public:
  // A column's rarer categories, and those that training did not see, are all zeros.
  static constexpr size_t kMaxCategories = 64;

  // Learns from `training` alone. `codebooks` must know the categories of every row to be encoded.
  // Columns that are constant or hold an infinity are left out.
  Encoder(const Table& training, const Codebooks& codebooks);

  // The most columns that an encoder of some rows of `features` can have.
  static size_t MostColumns(const Table& features, const Codebooks& codebooks);

  size_t columns() const { return columns_; }

  // Writes `rows` of `features` to `design`, from its row `at` on.
  void Write(const Table& features, std::span<const RowId> rows, Design& design, size_t at) const;

  Design Of(const Table& features, std::span<const RowId> rows) const;

 private:
  struct Number {
    size_t feature;
    double mean;
    double factor;
    size_t column;
  };
  struct NullFlag {
    size_t feature;
    size_t column;
  };
  struct Category {
    size_t feature;
    std::shared_ptr<const Codebook> codebook;
    // Each has a column, from `first_column` on.
    std::vector<int32_t> codes;
    size_t first_column;
  };

  void WriteBlock(const Table& features, std::span<const RowId> rows, Design& design,
                  size_t at) const;

  std::vector<Number> numbers_;
  std::vector<NullFlag> null_flags_;
  std::vector<Category> categories_;
  size_t columns_ = 0;
};

}  // namespace isoclass
