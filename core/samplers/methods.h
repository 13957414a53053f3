// The methods in catalogue order. Each line names a function that a file under over/, under/ or
// combine/ defines; it is declared here and listed by catalogue.cc.
#pragma once

#include "core/samplers/method.h"

#define ISOCLASS_FOR_EACH_METHOD(X) \
  X(RandomOver)                     \
  X(Smote)                          \
  X(SmoteNc)                        \
  X(BorderlineSmote)                \
  X(Adasyn)                         \
  X(RandomUnder)                    \
  X(TomekLinks)                     \
  X(Enn)                            \
  X(SmoteTomek)                     \
  X(SmoteEnn)

namespace isoclass::methods {

#define ISOCLASS_DECLARE_METHOD(name) Method name();
ISOCLASS_FOR_EACH_METHOD(ISOCLASS_DECLARE_METHOD)
#undef ISOCLASS_DECLARE_METHOD

}  // namespace isoclass::methods
