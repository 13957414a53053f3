// The module's functions for parts of a job on a table that is spread over machines.
#pragma once

#include "core/pipeline/part.h"
#include "nanobind/nanobind.h"

namespace isoclass::python {

Part ToPart(nanobind::handle part);

void DefineParts(nanobind::module_& module);

}  // namespace isoclass::python
