#include "core/table/codebook.h"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace isoclass {
namespace {

template <typename T>
uint64_t KeyOf(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<uint64_t>(value + 0.0);  // Adding zero turns -0 into 0.
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

}  // namespace

int32_t& Codebook::KeyMap::operator[](uint64_t key) {
  constexpr uint64_t kSmallKeys = 1024;
  if (key < small_.size()) return small_[key];
  if (key >= kSmallKeys) return large_.try_emplace(key, -1).first->second;
  small_.resize(key + 1, -1);
  return small_[key];
}

absl::StatusOr<Codebook> Codebook::Of(const Column& column, size_t rows) {
  Codebook codebook;
  ISOCLASS_RETURN_IF_ERROR(
      column.Visit([&](auto cells) { return codebook.Fit(column, cells, rows); }));
  return codebook;
}

template <typename T>
absl::Status Codebook::Fit(const Column& column, Cells<T> cells, size_t rows) {
  const bool is_string = column.type() == Type::kString;
  const Dictionary& dictionary = column.dictionary();
  std::vector<RowId> distinct;
  RowId first_null = kNoRow;
  for (size_t row = 0; row < rows; ++row) {
    if (cells.is_null(row)) {
      if (first_null == kNoRow) first_null = static_cast<RowId>(row);
    } else if (int32_t& code = codes_[KeyOf(cells[row])]; code < 0) {
      if (is_string && KeyOf(cells[row]) >= dictionary.size()) {
        return Invalid("row ", row, " of column ", Quoted(column.name()),
                       " has a code outside its dictionary");
      }
      code = 0;
      distinct.push_back(static_cast<RowId>(row));
    }
  }

  const auto precedes = [&](RowId a, RowId b) {
    return is_string ? dictionary[KeyOf(cells[a])] < dictionary[KeyOf(cells[b])]
                     : cells[a] < cells[b];
  };
  std::ranges::stable_sort(distinct, precedes);
  for (const RowId row : distinct) {
    // A dictionary may hold the same string twice.
    if (first_rows_.empty() || precedes(first_rows_.back(), row)) first_rows_.push_back(row);
    codes_[KeyOf(cells[row])] = static_cast<int32_t>(first_rows_.size() - 1);
  }
  if (first_null != kNoRow) {
    null_code_[0] = static_cast<int32_t>(size());
    first_rows_.push_back(first_null);
  }
  return absl::OkStatus();
}

template <typename T>
int32_t Codebook::CodeOf(Cells<T> cells, size_t row) const {
  return cells.is_null(row) ? null_code_.Find(0) : codes_.Find(KeyOf(cells[row]));
}

void Codebook::Encode(const Column& column, std::span<const RowId> rows, int32_t* out,
                      size_t stride) const {
  column.Visit([&](auto cells) {
    for (size_t i = 0; i < rows.size(); ++i) out[i * stride] = CodeOf(cells, rows[i]);
  });
}

template <typename Code>
std::vector<Code> Codebook::EncodeAll(const Column& column, size_t rows) const {
  std::vector<Code> codes(rows);
  ParallelBlocks(rows, 65'536, [&](size_t begin, size_t end) {
    column.Visit([&](auto cells) {
      for (size_t row = begin; row < end; ++row) codes[row] = static_cast<Code>(CodeOf(cells, row));
    });
  });
  return codes;
}

template std::vector<uint16_t> Codebook::EncodeAll(const Column&, size_t) const;
template std::vector<int32_t> Codebook::EncodeAll(const Column&, size_t) const;

}  // namespace isoclass
