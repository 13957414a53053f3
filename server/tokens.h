// The bearer tokens that the server accepts.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <mutex>
#include "absl/status/status.h"

namespace isoclass {

// Thread-safe.
class Tokens {
 public:
  // Replaces the tokens with those of a file whose lines are "TOKEN" or "TOKEN NAME", blank, or
  // comments after '#'. An error leaves them as they were, and never quotes the file.
  absl::Status Load(const std::string& path);

  bool empty() const;

  // The name that goes with `token`, which may be empty. The time taken does not depend on how much
  // of any token it gets right.
  std::optional<std::string> Find(std::string_view token) const;

 private:
  using Digest = std::array<unsigned char, 32>;
  struct Entry {
    Digest digest;
    std::string name;
  };

  static Digest DigestOf(std::string_view token);

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace isoclass
