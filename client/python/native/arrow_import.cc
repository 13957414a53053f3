#include "client/python/native/arrow_import.h"

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "arrow/c/abi.h"

namespace isoclass::python {
namespace {

namespace nb = nanobind;

// Takes an exported array over, with whatever had to be unpacked from it.
struct Imported {
  explicit Imported(ArrowArray& exported) : array(exported) { exported.release = nullptr; }
  Imported(const Imported&) = delete;
  Imported& operator=(const Imported&) = delete;
  ~Imported() { array.release(&array); }

  ArrowArray array;
  std::vector<uint8_t> null_flags;
  std::vector<uint8_t> bools;
};

template <typename T>
T& Unwrap(nb::handle capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return *static_cast<T*>(pointer);
}

Type TypeOf(const ArrowSchema& schema) {
  // Arrow's letter for each Type, in order.
  constexpr std::string_view kFormats = "bcsilCSILfg";
  const std::string_view format = schema.format;
  if (schema.dictionary != nullptr) {
    if (format == "i" && std::string_view(schema.dictionary->format) == "U") return Type::kString;
  } else if (format.size() == 1 && kFormats.find(format) != std::string_view::npos) {
    return static_cast<Type>(kFormats.find(format));
  }
  throw nb::type_error("the core does not store this Arrow type");
}

// A byte for each bit of a buffer: 1 where the bit equals `one`.
std::vector<uint8_t> Unpack(const ArrowArray& array, size_t buffer, int one) {
  const auto* bits = static_cast<const uint8_t*>(array.buffers[buffer]);
  std::vector<uint8_t> flags(array.length);
  for (int64_t row = 0; row < array.length; ++row) {
    const int64_t bit = array.offset + row;
    flags[row] = ((bits[bit / 8] >> (bit % 8)) & 1) == one ? 1 : 0;
  }
  return flags;
}

Dictionary StringsOf(const ArrowArray& array) {
  const int64_t* ends = static_cast<const int64_t*>(array.buffers[1]) + array.offset;
  const auto* text = static_cast<const char*>(array.buffers[2]);
  Dictionary strings;
  for (int64_t i = 0; i < array.length; ++i)
    strings.emplace_back(text + ends[i], text + ends[i + 1]);
  return strings;
}

}  // namespace

Column ImportArrow(nb::handle array, Field field, size_t rows) {
  const auto capsules = nb::cast<nb::tuple>(array.attr("__arrow_c_array__")());
  const Type type = field.type = TypeOf(Unwrap<ArrowSchema>(capsules[0], "arrow_schema"));
  const auto owner = std::make_shared<Imported>(Unwrap<ArrowArray>(capsules[1], "arrow_array"));
  const ArrowArray& cells = owner->array;
  if (std::cmp_not_equal(cells.length, rows)) throw nb::value_error("columns must have one length");

  const void* values = nullptr;
  if (type == Type::kBool) {
    owner->bools = Unpack(cells, 1, 1);
    values = owner->bools.data();
  } else {
    values = static_cast<const std::byte*>(cells.buffers[1]) + (cells.offset * CellBytes(type));
  }
  const bool has_nulls = cells.null_count != 0 && cells.buffers[0] != nullptr;
  if (has_nulls) owner->null_flags = Unpack(cells, 0, 0);
  Column column =
      Column::View(std::move(field), values, has_nulls ? owner->null_flags.data() : nullptr, owner);
  if (type == Type::kString) {
    column.set_dictionary(std::make_shared<const Dictionary>(StringsOf(*cells.dictionary)));
  }
  return column;
}

}  // namespace isoclass::python
