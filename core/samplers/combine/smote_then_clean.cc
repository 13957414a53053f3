// SMOTE with the caller's strategy, then a cleaner on every class.

#include "core/samplers/methods.h"

namespace isoclass {
namespace {

Step StepOf(const Method& method, const Strategy& strategy, const Arguments& arguments) {
  Step step{.method = method.name, .strategy = strategy};
  for (const Parameter& parameter : method.parameters) {
    step.parameters[parameter.name] = arguments[parameter.name];
  }
  return step;
}

template <Method (*Cleaner)()>
Method SmoteThen(const char* name, const char* citation) {
  const Method cleaner = Cleaner();
  std::vector<Parameter> parameters = methods::Smote().parameters;
  parameters.insert(parameters.end(), cleaner.parameters.begin(), cleaner.parameters.end());
  return {
      .name = name,
      .summary = "Runs smote, then " + cleaner.name + " on every class.",
      .citation = citation,
      .notes = "Real and new rows of any class may go, so the final counts are not the strategy's.",
      .direction = Direction::kOver,
      .parameters = std::move(parameters),
      .expand = [](const Strategy& strategy, const Arguments& arguments) {
        return std::vector{StepOf(methods::Smote(), strategy, arguments),
                           StepOf(Cleaner(), NamedStrategy::kAll, arguments)};
      }};
}

}  // namespace

Method methods::SmoteTomek() {
  return SmoteThen<TomekLinks>("smote_tomek", "Batista, Bazzan and Monard 2003");
}

Method methods::SmoteEnn() { return SmoteThen<Enn>("smote_enn", "Batista, Prati and Monard 2004"); }

Method methods::SmoteIpf() {
  return SmoteThen<Ipf>("smote_ipf", "Sáez, Luengo, Stefanowski and Herrera 2015");
}

}  // namespace isoclass
