// The module's functions for tuning, subsets, metrics and weights.
#pragma once

#include "nanobind/nanobind.h"

namespace isoclass::python {

void DefineTuning(nanobind::module_& module);

}  // namespace isoclass::python
