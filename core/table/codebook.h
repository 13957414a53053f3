// Dense codes for the distinct values of a column.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/table/column.h"

namespace isoclass {

// Codes count from 0 in order of value (numeric order, or byte order for strings), and null comes
// last. So they do not depend on the order of the rows or of a dictionary.
class Codebook {
 public:
  // Fails if a string cell is outside the dictionary.
  static absl::StatusOr<Codebook> Of(const Column& column, size_t rows);

  size_t size() const { return first_rows_.size(); }

  // The first row that holds the value with this code.
  RowId FirstRow(size_t code) const { return first_rows_[code]; }

  // Writes the code of each of `rows` to out[0], out[stride], and so on. `column` must share the
  // original's dictionary. A number or a null that the original lacked gets -1.
  void Encode(const Column& column, std::span<const RowId> rows, int32_t* out,
              size_t stride = 1) const;

  // The codes of the first `rows` rows. Code must be wide enough for size().
  template <typename Code>
  std::vector<Code> EncodeAll(const Column& column, size_t rows) const;

 private:
  // A map from the bits of a cell to an int32 that starts as -1. Small keys, which most labels
  // and all short dictionaries have, skip the hashing.
  class KeyMap {
   public:
    int32_t& operator[](uint64_t key);
    int32_t Find(uint64_t key) const {
      if (key < small_.size()) return small_[key];
      const auto found = large_.find(key);
      return found == large_.end() ? -1 : found->second;
    }

   private:
    std::vector<int32_t> small_;
    absl::flat_hash_map<uint64_t, int32_t> large_;
  };

  template <typename T>
  absl::Status Fit(const Column& column, Cells<T> cells, size_t rows);

  template <typename T>
  int32_t CodeOf(Cells<T> cells, size_t row) const;

  KeyMap codes_;
  // Under the key 0, if there is one.
  KeyMap null_code_;
  std::vector<RowId> first_rows_;
};

}  // namespace isoclass
