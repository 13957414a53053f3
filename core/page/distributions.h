// Each feature's real against its new values, in the class that changed most.
#pragma once

#include "core/models/design.h"
#include "core/page/html.h"
#include "core/page/samples.h"

namespace isoclass {

// If no class grew, it is the real against the kept values.
void AddDistributions(const Samples& samples, const Codebooks& codebooks, Html& html);

}  // namespace isoclass
