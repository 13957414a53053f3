// What a step resamples: features, a class for each row, and where each row came from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/table/table.h"

namespace isoclass {

// Classes are numbered from 0 in the order of their labels.
using ClassId = uint16_t;

// For each row, the input rows that it is or came from.
struct Lineage {
  std::vector<RowId> parent;
  // kNoRow where there is none.
  std::vector<RowId> partner;

  void Resize(size_t rows) {
    parent.resize(rows);
    partner.resize(rows, kNoRow);
  }
};

struct Dataset {
  Table features;
  std::vector<ClassId> labels;
  // Empty when the rows are exactly the input's.
  Lineage lineage;

  size_t rows() const { return features.rows; }
  RowId ParentOf(RowId row) const { return lineage.parent.empty() ? row : lineage.parent[row]; }
  RowId PartnerOf(RowId row) const {
    return lineage.partner.empty() ? kNoRow : lineage.partner[row];
  }

  // A copy of the given rows, followed by `spare` unwritten ones.
  Dataset Take(std::span<const RowId> chosen, size_t spare = 0) const {
    return TakeInto(features.AllocateLike(chosen.size() + spare), chosen);
  }

  // The same, with the features in the first rows of `room`.
  Dataset TakeInto(Table room, std::span<const RowId> chosen) const;
};

// The rows that have each code, in ascending order.
class RowsByCode {
 public:
  template <typename Code>
  RowsByCode(const std::vector<Code>& codes, size_t code_count)
      : starts_(code_count + 2), rows_(codes.size()) {
    for (const Code code : codes) ++starts_[code + 2];
    for (size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    for (size_t row = 0; row < codes.size(); ++row) {
      rows_[starts_[codes[row] + 1]++] = static_cast<RowId>(row);
    }
  }

  std::span<const RowId> operator[](size_t code) const {
    return {rows_.data() + starts_[code], rows_.data() + starts_[code + 1]};
  }

  // Code after code.
  std::vector<RowId> All() && { return std::move(rows_); }

 private:
  std::vector<uint32_t> starts_;
  std::vector<RowId> rows_;
};

}  // namespace isoclass
