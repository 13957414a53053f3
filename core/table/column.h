// One typed column of a table.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace isoclass {

// Rows are numbered from 0.
using RowId = int32_t;
inline constexpr RowId kNoRow = -1;
inline constexpr size_t kMaxRows = std::numeric_limits<RowId>::max();

// A bool cell is a byte, 0 or 1. A string cell is an int32 index into the column's dictionary.
enum class Type : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat32,
  kFloat64,
  kString,
};

// Carried columns stay with the client, so they have no role here.
enum class Role : uint8_t { kFeature, kLabel, kGroup };

struct Field {
  std::string name;
  Type type = Type::kFloat64;
  Role role = Role::kFeature;
  // Makes a column of numbers hold categories. Strings and bools always do.
  bool categorical = false;

  bool is_numeric() const { return !categorical && type != Type::kBool && type != Type::kString; }
};

using Dictionary = std::vector<std::string>;

// Calls `visitor` with a zero of the C++ type in which cells of `type` are stored.
template <typename Visitor>
decltype(auto) VisitType(Type type, const Visitor& visitor) {
  switch (type) {
    case Type::kInt8:
      return visitor(int8_t{});
    case Type::kInt16:
      return visitor(int16_t{});
    case Type::kInt32:
    case Type::kString:
      return visitor(int32_t{});
    case Type::kInt64:
      return visitor(int64_t{});
    case Type::kBool:
    case Type::kUint8:
      return visitor(uint8_t{});
    case Type::kUint16:
      return visitor(uint16_t{});
    case Type::kUint32:
      return visitor(uint32_t{});
    case Type::kUint64:
      return visitor(uint64_t{});
    case Type::kFloat32:
      return visitor(float{});
    case Type::kFloat64:
      break;
  }
  return visitor(double{});
}

inline size_t CellBytes(Type type) {
  return VisitType(type, [](auto zero) { return sizeof(zero); });
}

// Typed read access to a column.
template <typename T>
struct Cells {
  const T* values;
  size_t stride;
  const uint8_t* null_flags;

  T operator[](size_t row) const { return values[row * stride]; }

  // NaN is a null too.
  bool is_null(size_t row) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan((*this)[row])) return true;
    }
    return null_flags != nullptr && null_flags[row] != 0;
  }
};

// A handle on cells: copies share them. It does not know its length; the Table does.
class Column {
 public:
  // Cells that the caller has yet to write, null flags included.
  static Column Allocate(Field field, size_t rows, bool nullable);

  // Cells in memory that `owner` keeps alive, or else the caller does. `null_flags` has a byte a
  // row, 1 for null, and may be nullptr. Values are `stride` cells apart, so a column of a
  // row-major matrix needs no copy.
  static Column View(Field field, const void* values, const uint8_t* null_flags = nullptr,
                     std::shared_ptr<const void> owner = nullptr, size_t stride = 1);

  // A string column with these cells; `field.type` is ignored.
  static Column OfStrings(Field field, std::span<const std::optional<std::string>> cells);

  // Unwritten cells with this column's field, dictionary and nullability.
  Column AllocateLike(size_t rows) const;

  // The same in memory that `owner` keeps alive, with room for BytesFor(rows).
  Column PlaceLike(size_t rows, const std::byte* memory, std::shared_ptr<const void> owner) const;
  size_t BytesFor(size_t rows) const {
    return rows * (CellBytes(type()) + (null_flags_ != nullptr ? 1 : 0));
  }

  // Gives a column without null flags so many, of which the first `filled` are 0.
  void AddNullFlags(size_t rows, size_t filled);

  const Field& field() const { return field_; }
  const std::string& name() const { return field_.name; }
  Type type() const { return field_.type; }

  // Empty unless this is a string column.
  const Dictionary& dictionary() const;
  void set_dictionary(std::shared_ptr<const Dictionary> dictionary) {
    dictionary_ = std::move(dictionary);
  }

  const std::byte* bytes() const { return values_; }
  size_t stride() const { return stride_; }
  const uint8_t* null_flags() const { return null_flags_; }

  // T must be the type that VisitType gives.
  template <typename T>
  Cells<T> cells() const {
    return {reinterpret_cast<const T*>(values_), stride_, null_flags_};
  }

  // Calls `visitor` with this column's Cells<T>.
  template <typename Visitor>
  decltype(auto) Visit(const Visitor& visitor) const {
    return VisitType(type(), [&]<typename T>(T) { return visitor(cells<T>()); });
  }

  // Only for cells that were allocated, or that view writable memory.
  template <typename T = std::byte>
  T* mutable_values() {
    return reinterpret_cast<T*>(const_cast<std::byte*>(values_));
  }
  uint8_t* mutable_null_flags() { return const_cast<uint8_t*>(null_flags_); }

  // Overwrites the cells from row `at` on with cells of `source`, bit for bit. This column must
  // be writable, of the same type, and nullable if `source` is.
  void CopyRows(size_t at, const Column& source, std::span<const RowId> rows);
  void CopyRange(size_t at, const Column& source, size_t first, size_t count);

  bool IsNull(size_t row) const;

  // The cell as people write it.
  std::string Text(size_t row) const;

 private:
  Column() = default;

  Field field_;
  const std::byte* values_ = nullptr;
  size_t stride_ = 1;
  const uint8_t* null_flags_ = nullptr;
  std::shared_ptr<const Dictionary> dictionary_;
  std::shared_ptr<const void> owner_;
};

}  // namespace isoclass
