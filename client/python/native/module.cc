// The core as the Python module isoclass_native. Its only caller is isoclass/_backends/native.py,
// and its arguments are the classes of isoclass/_backends/base.py.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "client/python/native/arrays.h"
#include "client/python/native/conversions.h"
#include "client/python/native/parts.h"
#include "client/python/native/tuning.h"
#include "client/python/native/watched_job.h"
#include "core/pipeline/output.h"
#include "core/table/roles.h"

namespace isoclass::python {
namespace {

namespace nb = nanobind;

ColumnProfile ToProfile(nb::handle profile) {
  // In the order of the enum.
  constexpr std::array<std::string_view, 5> kKinds = {"integer", "float", "bool", "text", "time"};
  const auto kind = std::ranges::find(kKinds, Get<std::string>(profile, "kind")) - kKinds.begin();
  return {Get<std::string>(profile, "name"), static_cast<ColumnKind>(kind),
          Get<size_t>(profile, "values"), Get<size_t>(profile, "distinct")};
}

nb::tuple ChooseRolesFor(const nb::list& columns, nb::handle options, bool strict) {
  using Names = std::vector<std::string>;
  std::vector<ColumnProfile> profiles;
  for (const nb::handle column : columns) profiles.push_back(ToProfile(column));
  const absl::StatusOr<std::vector<RoleChoice>> roles =
      ChooseRoles(profiles, {.label = Get<std::string>(options, "label"),
                             .group = Get<std::optional<std::string>>(options, "group"),
                             .features = Get<Names>(options, "features"),
                             .carry = Get<Names>(options, "carry"),
                             .categorical = Get<Names>(options, "categorical")});
  if (!roles.ok()) throw Error(roles.status());

  nb::list choices;
  std::vector<Warning> warnings;
  for (size_t j = 0; j < profiles.size(); ++j) {
    const RoleChoice& role = (*roles)[j];
    choices.append(nb::make_tuple(UsageName(role.usage), role.reason, role.guessed));
    if (role.looks_like_id) warnings.push_back(IdLikeFeatureWarning(profiles[j].name));
  }
  if (strict && !warnings.empty()) throw Error(StrictError(warnings.front()));
  return nb::make_tuple(choices, ToList(warnings));
}

nb::dict ByClass(const Report& report, const ClassCounts& counts) {
  nb::dict by_class;
  for (size_t c = 0; c < counts.size(); ++c) by_class[nb::cast(report.classes[c])] = counts[c];
  return by_class;
}

nb::dict ToDict(Output output) {
  const Report& report = output.report;
  nb::list steps;
  for (const StepReport& step : report.steps) {
    steps.append(nb::make_tuple(step.method, ByClass(report, step.before),
                                ByClass(report, step.after), step.seconds));
  }
  nb::dict made;
  made["parents"] = ToArray(std::move(output.lineage.parent));
  made["partners"] = ToArray(std::move(output.lineage.partner));
  made["kept_rows"] = output.kept.size();
  made["added_rows"] = output.added_rows;
  made["steps"] = steps;
  made["warnings"] = ToList(report.warnings);
  made["unlisted_warnings"] = report.unlisted_warnings;
  made["seconds"] = report.seconds;
  return made;
}

nb::dict ResampleColumns(nb::handle columns, nb::handle given, nb::handle of, int threads,
                         nb::handle allocate, nb::handle tick) {
  const Table table = ViewTable(columns);
  const Job job = ToJob(given);
  const Part part = ToPart(of);
  nb::object destination;
  const TableAllocator allocate_in_python = [&](size_t rows) {
    const nb::gil_scoped_acquire held;
    destination = allocate(rows);
    return ViewTableLike(table, destination);
  };
  const auto resample = [&](Monitor& monitor) {
    return ResampleInProcess(table, job, Shape::kWholeTable, monitor, allocate_in_python, part);
  };
  const bool small = table.rows * table.columns.size() <= 250'000;
  nb::dict made = ToDict(Watched(threads, tick, resample, small));
  made["columns"] = destination;
  return made;
}

}  // namespace
}  // namespace isoclass::python

NB_MODULE(isoclass_native, module) {  // NOLINT(performance-unnecessary-value-param)
  module.doc() = "The isoclass core, for the isoclass package to run in process.";
  const nanobind::exception<isoclass::python::Error> error(module, "Error");
  module.def("choose_roles", &isoclass::python::ChooseRolesFor);
  module.def("resample", &isoclass::python::ResampleColumns);
  isoclass::python::DefineParts(module);
  isoclass::python::DefineTuning(module);
}
