// A result as the JSON form of its message, so that --json and the RPC have the same fields.
#pragma once

#include <iostream>
#include <string>

#include "core/base/status.h"
#include "google/protobuf/json/json.h"

namespace isoclass {

inline absl::Status PrintJson(const google::protobuf::Message& message) {
  google::protobuf::json::PrintOptions options;
  options.add_whitespace = true;
  options.always_print_fields_with_no_presence = true;
  options.preserve_proto_field_names = true;
  std::string text;
  ISOCLASS_RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(message, &text, options));
  std::cout << text;
  return absl::OkStatus();
}

}  // namespace isoclass
