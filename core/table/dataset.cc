#include "core/table/dataset.h"

namespace isoclass {

Dataset Dataset::TakeInto(Table room, std::span<const RowId> chosen) const {
  const size_t size = room.rows;
  Dataset taken{.features = std::move(room), .labels = std::vector<ClassId>(size)};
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
