// The Resample RPC.
#pragma once

#include <memory>

#include "server/handler.h"

namespace isoclass {

std::unique_ptr<Handler> NewResampleHandler();

}  // namespace isoclass
