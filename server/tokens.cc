#include "server/tokens.h"

#include <algorithm>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "openssl/crypto.h"
#include "openssl/sha.h"

namespace isoclass {

absl::Status Tokens::Load(const std::string& path) {
  // Shorter ones can be guessed, and may be a name that was written first by mistake.
  constexpr size_t kMinTokenBytes = 16;
  std::ifstream file(path);
  std::vector<Entry> entries;
  size_t number = 0;
  for (std::string text; std::getline(file, text);) {
    ++number;
    const std::string_view line = absl::StripAsciiWhitespace(text);
    if (line.empty() || line.starts_with('#')) continue;
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits(absl::ByAnyChar(" \t"), 1));
    if (parts.first.size() < kMinTokenBytes ||
        !std::ranges::all_of(parts.first, absl::ascii_isgraph)) {
      return Invalid(path, ": line ", number, " must start with a token of at least ",
                     kMinTokenBytes, " visible ASCII characters");
    }
    entries.push_back(
        {DigestOf(parts.first), std::string(absl::StripAsciiWhitespace(parts.second))});
  }
  if (!file.eof()) return absl::ErrnoToStatus(errno, path);
  const std::scoped_lock lock(mutex_);
  entries_ = std::move(entries);
  return absl::OkStatus();
}

bool Tokens::empty() const {
  const std::scoped_lock lock(mutex_);
  return entries_.empty();
}

std::optional<std::string> Tokens::Find(std::string_view token) const {
  // Digests have one length, so not even a token's length shows.
  const Digest digest = DigestOf(token);
  const std::scoped_lock lock(mutex_);
  const Entry* found = nullptr;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) found = &entry;
  }
  return found != nullptr ? std::optional(found->name) : std::nullopt;
}

Tokens::Digest Tokens::DigestOf(std::string_view token) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

}  // namespace isoclass
