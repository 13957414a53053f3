// The methods in catalogue order. Each line names a function that a file under over/, under/ or
// combine/ defines; it is declared here and listed by catalogue.cc.
#pragma once

#include "core/samplers/method.h"

#define ISOCLASS_FOR_EACH_METHOD(X) \
  X(RandomOver)                     \
  X(Smote)                          \
  X(SmoteNc)                        \
  X(SmoteN)                         \
  X(BorderlineSmote)                \
  X(SvmSmote)                       \
  X(KMeansSmote)                    \
  X(Adasyn)                         \
  X(SafeLevelSmote)                 \
  X(Msmote)                         \
  X(ClusterOver)                    \
  X(FocusedOver)                    \
  X(Prowsyn)                        \
  X(Mwmote)                         \
  X(Smom)                           \
  X(SdKmsmote)                      \
  X(Soa)                            \
  X(Racog)                          \
  X(Wracog)                         \
  X(Gmm)                            \
  X(Crossover)                      \
  X(PolynomFitSmote)                \
  X(Ohit)                           \
  X(Mdo)                            \
  X(Inos)                           \
  X(Mogt)                           \
  X(RandomUnder)                    \
  X(NearMiss)                       \
  X(FocusedUnder)                   \
  X(ClusterCentroids)               \
  X(InstanceHardness)               \
  X(TomekLinks)                     \
  X(Enn)                            \
  X(RepeatedEnn)                    \
  X(AllKnn)                         \
  X(Cnn)                            \
  X(OneSidedSelection)              \
  X(NeighbourhoodCleaning)          \
  X(Ipf)                            \
  X(SmoteTomek)                     \
  X(SmoteEnn)                       \
  X(SmoteIpf)

namespace isoclass::methods {

#define ISOCLASS_DECLARE_METHOD(name) Method name();
ISOCLASS_FOR_EACH_METHOD(ISOCLASS_DECLARE_METHOD)
#undef ISOCLASS_DECLARE_METHOD

}  // namespace isoclass::methods
