#include "client/cli/files/text_encoding.h"

#include <algorithm>
#include <array>

#include "arrow/buffer.h"
#include "arrow/util/utf8.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "unicode/ucnv.h"

namespace isoclass {
namespace {

absl::Status NotText(size_t line, const char* encoding) {
  return Invalid("line ", line, " is not ", encoding,
                 " text; save the file as CSV UTF-8, or give its --encoding, such as Windows-1252");
}

absl::Status CheckUtf8(std::string_view text) {
  if (arrow::util::ValidateUTF8(text)) return absl::OkStatus();
  size_t start = 0;
  for (size_t end = 0; (end = text.find_first_of("\r\n", start)) != std::string_view::npos;
       start = end + 1) {
    if (!arrow::util::ValidateUTF8(text.substr(start, end - start))) break;
  }
  return NotText(LineOf(text, start), "UTF-8");
}

absl::StatusOr<BufferPtr> Convert(std::string_view bytes, const char* encoding) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &error));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &error));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  if (error > U_ZERO_ERROR) return Invalid("no encoding is named ", Quoted(encoding));

  // ICU counts in 32 bits, so it gets the bytes in blocks.
  constexpr size_t kBlockBytes = 1 << 16;
  std::string block(4 * kBlockBytes, '\0');
  std::array<UChar, 1024> pivot{};
  UChar* pivot_begin = pivot.data();
  UChar* pivot_end = pivot.data();
  std::string text;
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), kBlockBytes);
    const char* source = bytes.data();
    char* target = block.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &target, target + block.size(), &source,
                   source + size, pivot.data(), &pivot_begin, &pivot_end,
                   pivot.data() + pivot.size(), /*reset=*/0,
                   /*flush=*/static_cast<UBool>(size == bytes.size()), &error);
    text.append(block.data(), target);
    if (error > U_ZERO_ERROR) {
      return NotText(LineOf(text, text.size()) + std::count(pivot_begin, pivot_end, u'\n'),
                     encoding);
    }
    bytes.remove_prefix(size);
  }
  return arrow::Buffer::FromString(std::move(text));
}

}  // namespace

absl::StatusOr<BufferPtr> ToUtf8(const BufferPtr& bytes, const std::string& encoding) {
  const std::string start(std::string_view(*bytes).substr(0, 8));
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int32_t>(start.size()),
                                                   &mark_size, &error);
  const char* name = marked != nullptr ? marked : encoding.c_str();
  BufferPtr text = arrow::SliceBuffer(bytes, mark_size);
  if (ucnv_compareNames(name, "UTF-8") != 0) return Convert(std::string_view(*text), name);
  ISOCLASS_RETURN_IF_ERROR(CheckUtf8(std::string_view(*text)));
  return text;
}

size_t LineOf(std::string_view text, size_t offset) {
  size_t line = 1;
  for (size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) ++line;
  }
  return line;
}

}  // namespace isoclass
