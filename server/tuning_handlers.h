// The RPCs that upload a table to learn something about it: Tune, DrawSubsets and Evaluate.
#pragma once

#include <memory>

#include "server/handler.h"

namespace isoclass {

std::unique_ptr<Handler> NewTuneHandler();
std::unique_ptr<Handler> NewSubsetsHandler();
std::unique_ptr<Handler> NewEvaluateHandler();

}  // namespace isoclass
