// The C++ side of `./dev stress`. Prints a name and a number on each line.

#include <iostream>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "tests/stress/fuzz.h"
#include "tests/stress/load.h"

namespace isoclass::test {
namespace {

Figures Run(const std::vector<std::string>& words) {
  const std::string& mode = words.at(0);
  const absl::Time deadline = absl::Now() + absl::Seconds(std::stod(words.at(1)));
  if (mode == "streams" || mode == "steps") {
    const FuzzBounds bounds{.seed = std::stoull(words.at(2)), .deadline = deadline};
    const FuzzTotals totals = mode == "streams" ? FuzzStreams(bounds) : FuzzSteps(bounds);
    return {{"inputs", totals.inputs},
            {"accepted", totals.accepted},
            {"kinds_of_error", totals.kinds_of_error}};
  }
  const Load load{words.at(2), std::stoul(words.at(3)), deadline};
  return mode == "hostile" ? HostileLoad(load) : SteadyLoad(load, std::stoul(words.at(4)));
}

}  // namespace
}  // namespace isoclass::test

int main(int argc, char** argv) try {
  std::cout.precision(12);
  for (const auto& [name, number] : isoclass::test::Run({argv + 1, argv + argc})) {
    std::cout << name << '\t' << number << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what()
            << "\nusage: streams|steps SECONDS SEED | hostile SECONDS ADDRESS CLIENTS"
            << " | steady SECONDS ADDRESS CLIENTS ROWS\n";
  return 1;
}
