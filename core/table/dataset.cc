#include "core/table/dataset.h"

namespace isoclass {

Dataset Dataset::Take(std::span<const RowId> chosen, size_t spare) const {
  const size_t size = chosen.size() + spare;
  Dataset taken{.features = features.AllocateLike(size), .labels = std::vector<ClassId>(size)};
  taken.features.CopyRows(0, features, chosen);
  taken.lineage.Resize(size);
  for (size_t i = 0; i < chosen.size(); ++i) {
    taken.labels[i] = labels[chosen[i]];
    taken.lineage.parent[i] = ParentOf(chosen[i]);
    taken.lineage.partner[i] = PartnerOf(chosen[i]);
  }
  return taken;
}

}  // namespace isoclass
