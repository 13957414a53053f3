// The RPCs that each do a part of a job on a table that is spread over machines.
#pragma once

#include <memory>

#include "server/handler.h"

namespace isoclass {

std::unique_ptr<Handler> NewNeighborsHandler();
std::unique_ptr<Handler> NewPlanStepHandler();
std::unique_ptr<Handler> NewScoreRowsHandler();

}  // namespace isoclass
