// From a text file's bytes to UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/files/bytes.h"

namespace isoclass {

// `encoding` is any name that ICU knows. A byte-order mark overrides it, and is dropped. Bytes that
// are not of the encoding are an error, never replaced.
absl::StatusOr<BufferPtr> ToUtf8(const BufferPtr& bytes, const std::string& encoding);

// The number, from 1, of the line that holds `offset`. Lines end in LF, CRLF or CR.
size_t LineOf(std::string_view text, size_t offset);

}  // namespace isoclass
