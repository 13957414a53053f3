// JSON of the results that have no message of their own.
#pragma once

#include <optional>
#include <string>

#include "nlohmann/json.hpp"

namespace isoclass {

using Json = nlohmann::ordered_json;

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline std::string JsonText(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace isoclass
