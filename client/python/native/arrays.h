// Between NumPy arrays and the core's columns, without copies. Everything here needs the GIL.
#pragma once

#include <utility>
#include <vector>

#include "core/table/table.h"
#include "nanobind/nanobind.h"
#include "nanobind/ndarray.h"

namespace isoclass::python {

// Views a list of isoclass._column.Column, which the caller must keep alive.
Table ViewTable(nanobind::handle columns);

// The same for unwritten columns with the schema and the dictionaries of `model`.
Table ViewTableLike(const Table& model, nanobind::handle columns);

// A NumPy array that owns `values`.
template <typename T>
nanobind::object ToArray(std::vector<T> values) {
  auto* held = new std::vector<T>(std::move(values));
  const nanobind::capsule owner(held,
                                [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  using Array = nanobind::ndarray<nanobind::numpy, T, nanobind::ndim<1>>;
  return Array(held->data(), {held->size()}, owner).cast();
}

}  // namespace isoclass::python
