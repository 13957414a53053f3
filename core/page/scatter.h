// Kept, removed and new rows on the two principal axes of the real ones.
#pragma once

#include "core/models/design.h"
#include "core/page/html.h"
#include "core/page/samples.h"

namespace isoclass {

void AddScatter(const Samples& samples, const Codebooks& codebooks, Html& html);

}  // namespace isoclass
