// The majority vote that cleaners and smote_n share.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

namespace isoclass {

// The least of those `votes` that have the commonest key, ties to the lowest key. Sorts them, and
// their order must be that of their keys.
template <typename Vote, typename KeyOf = std::identity>
Vote Winner(std::span<Vote> votes, KeyOf key_of = {}) {
  std::ranges::sort(votes);
  Vote winner{};
  ptrdiff_t most = 0;
  for (auto run = votes.begin(); run != votes.end();) {
    const auto end =
        std::ranges::upper_bound(run, votes.end(), std::invoke(key_of, *run), {}, key_of);
    if (end - run > most) {
      winner = *run;
      most = end - run;
    }
    run = end;
  }
  return winner;
}

}  // namespace isoclass
