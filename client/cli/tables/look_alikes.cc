#include "client/cli/tables/look_alikes.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/pipeline/labelled_table.h"
#include "core/table/roles.h"
#include "unicode/bytestream.h"
#include "unicode/normalizer2.h"

namespace isoclass {

std::string Folded(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(error);
  std::string folded;
  icu::StringByteSink sink(&folded);
  if (error <= U_ZERO_ERROR) folder->normalizeUTF8(0, text, sink, nullptr, error);
  return error <= U_ZERO_ERROR ? folded : std::string(text);
}

std::string SpelledAsIn(std::span<const std::string> names, const std::string& name) {
  if (FindColumn(names, name).ok()) return name;
  std::vector<std::string> folded(names.size());
  std::ranges::transform(names, folded.begin(), Folded);
  const absl::StatusOr<size_t> found = FindColumn(folded, Folded(name));
  return found.ok() ? names[*found] : name;
}

std::vector<Warning> LookAlikeWarnings(const Column& label, size_t rows) {
  const auto is_ascii = [](const std::string& text) {
    return std::ranges::all_of(text, absl::ascii_isascii);
  };
  if (std::ranges::all_of(label.dictionary(), is_ascii)) return {};
  std::vector<ClassId> ids;
  // The job will say what is wrong with them.
  const absl::StatusOr<Classes> classes = Classes::Of(label, rows, ids);
  if (!classes.ok()) return {};
  RowMask is_known(classes->size());
  for (const auto& [first, second] : classes->LookAlikes()) is_known[second] = 1;

  std::vector<Warning> warnings;
  absl::flat_hash_map<std::string, std::string> first_like;
  for (size_t id = 0; id < classes->size(); ++id) {
    const std::string& name = classes->names()[id];
    const auto [entry, is_new] = first_like.try_emplace(Folded(name), name);
    if (!is_new && is_known[id] == 0) warnings.push_back(SimilarLabelsWarning(entry->second, name));
  }
  return warnings;
}

}  // namespace isoclass
