#include "core/table/column.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/base/buffer.h"
#include "core/base/text.h"

namespace isoclass {

Column Column::Allocate(Field field, size_t rows, bool nullable) {
  const size_t value_bytes = rows * CellBytes(field.type);
  auto memory = std::make_shared<Buffer<uint8_t>>(value_bytes + (nullable ? rows : 0));
  const uint8_t* values = memory->data();
  return View(std::move(field), values, nullable ? values + value_bytes : nullptr,
              std::move(memory));
}

Column Column::View(Field field, const void* values, const uint8_t* null_flags,
                    std::shared_ptr<const void> owner, size_t stride) {
  Column column;
  column.field_ = std::move(field);
  column.values_ = static_cast<const std::byte*>(values);
  column.stride_ = stride;
  column.null_flags_ = null_flags;
  column.owner_ = std::move(owner);
  return column;
}

Column Column::OfStrings(Field field, std::span<const std::optional<std::string>> cells) {
  field.type = Type::kString;
  Column column = Allocate(std::move(field), cells.size(), /*nullable=*/true);
  auto dictionary = std::make_shared<Dictionary>();
  absl::flat_hash_map<std::string_view, int32_t> codes;
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::optional<std::string>& cell = cells[row];
    int32_t code = 0;
    if (cell) {
      const auto [entry, is_new] = codes.try_emplace(*cell, dictionary->size());
      if (is_new) dictionary->push_back(*cell);
      code = entry->second;
    }
    column.mutable_values<int32_t>()[row] = code;
    column.mutable_null_flags()[row] = cell ? 0 : 1;
  }
  column.set_dictionary(std::move(dictionary));
  return column;
}

Column Column::AllocateLike(size_t rows) const {
  const auto memory = std::make_shared<Buffer<std::byte>>(BytesFor(rows));
  return PlaceLike(rows, memory->data(), memory);
}

Column Column::PlaceLike(size_t rows, const std::byte* memory,
                         std::shared_ptr<const void> owner) const {
  const auto* flags = reinterpret_cast<const uint8_t*>(memory) + (rows * CellBytes(type()));
  Column column = View(field_, memory, null_flags_ != nullptr ? flags : nullptr, std::move(owner));
  column.dictionary_ = dictionary_;
  return column;
}

void Column::AddNullFlags(size_t rows, size_t filled) {
  auto both =
      std::make_shared<std::pair<Buffer<uint8_t>, std::shared_ptr<const void>>>(rows, owner_);
  std::fill_n(both->first.data(), filled, 0);
  null_flags_ = both->first.data();
  owner_ = std::move(both);
}

const Dictionary& Column::dictionary() const {
  static const absl::NoDestructor<Dictionary> kEmpty;
  return dictionary_ ? *dictionary_ : *kEmpty;
}

void Column::CopyRows(size_t at, const Column& source, std::span<const RowId> rows) {
  source.Visit([&]<typename T>(Cells<T> cells) {
    const size_t stride = stride_;
    T* out = mutable_values<T>() + (at * stride);
    for (size_t i = 0; i < rows.size(); ++i) out[i * stride] = cells[rows[i]];
  });
  if (const uint8_t* flags = source.null_flags_) {
    std::ranges::transform(rows, mutable_null_flags() + at, [=](RowId row) { return flags[row]; });
  } else if (null_flags_ != nullptr) {
    std::fill_n(mutable_null_flags() + at, rows.size(), 0);
  }
}

void Column::CopyRange(size_t at, const Column& source, size_t first, size_t count) {
  source.Visit([&]<typename T>(Cells<T> cells) {
    const size_t stride = stride_;
    T* out = mutable_values<T>() + (at * stride);
    if (stride == 1 && cells.stride == 1) {
      std::copy_n(cells.values + first, count, out);
    } else {
      for (size_t i = 0; i < count; ++i) out[i * stride] = cells[first + i];
    }
  });
  if (source.null_flags_ != nullptr) {
    std::copy_n(source.null_flags_ + first, count, mutable_null_flags() + at);
  } else if (null_flags_ != nullptr) {
    std::fill_n(mutable_null_flags() + at, count, 0);
  }
}

bool Column::IsNull(size_t row) const {
  return Visit([&](auto cells) { return cells.is_null(row); });
}

std::string Column::Text(size_t row) const {
  if (IsNull(row)) return "null";
  if (type() == Type::kString) return dictionary()[cells<int32_t>()[row]];
  if (type() == Type::kBool) return cells<uint8_t>()[row] != 0 ? "true" : "false";
  return Visit([&]<typename T>(Cells<T> cells) {
    if constexpr (std::is_floating_point_v<T>) {
      return ShortestText(cells[row] + 0.0);  // Adding zero turns -0 into 0.
    } else {
      return absl::StrCat(+cells[row]);
    }
  });
}

}  // namespace isoclass
