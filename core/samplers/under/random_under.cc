#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"

namespace isoclass {
namespace {

// The first draw of a row keeps it, and each further draw adds a copy.
RowMask DrawWithReplacement(StepContext& step, const Target& target, Outcome& outcome) {
  const std::span<const RowId> members = step.RowsOf(target.label);
  Random random = step.RandomFor(target.label);
  RowMask picked(members.size());
  std::vector<RowId> repeats;
  for (size_t draw = 0; draw < target.size; ++draw) {
    const size_t i = random.Below(members.size());
    if (std::exchange(picked[i], 1) != 0) repeats.push_back(members[i]);
  }
  outcome.added.push_back(CopiesOf(std::make_shared<Dataset>(step.data().Take(repeats)),
                                   AllRows(repeats.size()), target.label));
  return picked;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  Outcome outcome{.keep = RowMask(step.data().rows(), 1)};
  for (const Target& target : step.targets()) {
    const std::span<const RowId> members = step.RowsOf(target.label);
    const RowMask picked =
        step.arguments().Flag("replacement")
            ? DrawWithReplacement(step, target, outcome)
            : PickDistinct(target.size, members.size(), step.RandomFor(target.label));
    for (size_t i = 0; i < members.size(); ++i) outcome.keep[members[i]] = picked[i];
  }
  return outcome;
}

}  // namespace

Method methods::RandomUnder() {
  return {.name = "random_under",
          .summary = "Keeps rows drawn at random.",
          .direction = Direction::kUnder,
          .parameters = {Parameter::Flag("replacement",
                                         "Whether a row may be drawn again; a repeat is an added "
                                         "row.")},
          .measures = false,
          .run = Run};
}

}  // namespace isoclass
