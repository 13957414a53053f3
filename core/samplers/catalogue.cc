#include "core/samplers/catalogue.h"

#include <vector>

#include "absl/base/no_destructor.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/samplers/methods.h"

namespace isoclass {

std::string_view Method::Family() const {
  if (expand != nullptr) return "combination";
  if (direction == Direction::kOver) return "over-sampler";
  return direction == Direction::kUnder ? "under-sampler" : "cleaner";
}

std::span<const Method> Catalogue() {
#define ISOCLASS_LIST_METHOD(name) methods::name(),
  static const absl::NoDestructor<std::vector<Method>> kMethods(
      std::vector<Method>{ISOCLASS_FOR_EACH_METHOD(ISOCLASS_LIST_METHOD)});
#undef ISOCLASS_LIST_METHOD
  return *kMethods;
}

absl::StatusOr<const Method*> FindMethod(std::string_view name) {
  std::vector<std::string> names;
  for (const Method& method : Catalogue()) {
    if (LooselyEqual(method.name, name)) return &method;
    names.push_back(method.name);
  }
  return Invalid("there is no method ", Quoted(name), SuggestNearest(name, names));
}

}  // namespace isoclass
