// Picks the winner of a leaderboard, and says how far to trust it.
#pragma once

#include "core/tune/splits.h"
#include "core/tune/tuning.h"

namespace isoclass {

// Fills the members of `tuning` from `winner` to `verdict`, given those before them.
void Decide(const Validation& validation, Tuning& tuning);

}  // namespace isoclass
