#include "core/samplers/allocation.h"
#include "core/samplers/methods.h"

namespace isoclass {
namespace {

// With replacement, the first draw of a row keeps it, and each further draw adds a copy.
Draws Draw(const StepContext& step, const Target& target) {
  const size_t size = step.SizeOf(target.label);
  Random random = step.RandomFor(target.label);
  if (!step.arguments().Flag("replacement")) {
    return {.label = target.label, .kept = DrawDistinct(target.size, size, random)};
  }
  Draws draws{.label = target.label};
  std::vector<bool> drawn(size);
  for (size_t draw = 0; draw < target.size; ++draw) {
    const size_t place = random.Below(size);
    (drawn[place] ? draws.repeats : draws.kept).push_back(static_cast<RowId>(place));
    drawn[place] = true;
  }
  return draws;
}

absl::StatusOr<Outcome> Run(StepContext& step) {
  Outcome outcome{.keep = RowMask(step.data().rows(), 1)};
  for (const Target& target : step.targets()) {
    const std::span<const RowId> members = step.RowsOf(target.label);
    const Draws draws = Draw(step, target);
    for (const RowId row : members) outcome.keep[row] = 0;
    for (const RowId place : draws.kept) outcome.keep[members[place]] = 1;
    if (draws.repeats.empty()) continue;
    outcome.added.push_back(
        CopiesOf(std::make_shared<Dataset>(step.data().Take(Pick(members, draws.repeats))),
                 AllRows(draws.repeats.size()), target.label));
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
          .division = {.way = Way::kDraw, .draw = Draw},
          .run = Run};
}

}  // namespace isoclass
