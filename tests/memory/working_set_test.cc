// Holds every method to the memory that it reserves, by counting what malloc hands out.

#include <malloc.h>

#include <atomic>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "core/page/tuning_page.h"
#include "core/pipeline/resample.h"
#include "core/pipeline/subsets.h"
#include "core/samplers/catalogue.h"
#include "core/tune/tune.h"
#include "gtest/gtest.h"
#include "tests/support/tables.h"

namespace {

std::atomic<ptrdiff_t> held_bytes = 0;
std::atomic<ptrdiff_t> peak_bytes = 0;

void* Counted(void* block) {
  const ptrdiff_t now = held_bytes += static_cast<ptrdiff_t>(malloc_usable_size(block));
  for (ptrdiff_t peak = peak_bytes; now > peak && !peak_bytes.compare_exchange_weak(peak, now);) {
  }
  return block;
}

void* Uncounted(void* block) {
  held_bytes -= static_cast<ptrdiff_t>(malloc_usable_size(block));
  return block;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);
void __libc_free(void*);

void* malloc(size_t size) noexcept { return Counted(__libc_malloc(size)); }
void* calloc(size_t count, size_t size) noexcept { return Counted(__libc_calloc(count, size)); }
void* realloc(void* block, size_t size) noexcept {
  return Counted(__libc_realloc(Uncounted(block), size));
}
void* memalign(size_t alignment, size_t size) noexcept {
  return Counted(__libc_memalign(alignment, size));
}
void* aligned_alloc(size_t alignment, size_t size) noexcept { return memalign(alignment, size); }
int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  *block = memalign(alignment, size);
  return *block != nullptr ? 0 : ENOMEM;
}
void free(void* block) noexcept { __libc_free(Uncounted(block)); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

namespace isoclass::test {
namespace {

struct Footprint {
  double peak = 0;
  double reserved = 0;
};

Footprint FootprintOf(const Table& table,
                      absl::FunctionRef<absl::Status(Monitor&, const Limits&)> job) {
  // A mapped block would count the untouched pages that its alignment leaves over.
  mallopt(M_MMAP_MAX, 0);
  Footprint footprint;
  const Limits limits{.reserve = [&](size_t bytes) {
    footprint.reserved = static_cast<double>(bytes);
    return absl::OkStatus();
  }};
  Monitor monitor;
  const ptrdiff_t before = peak_bytes = held_bytes.load();
  const absl::Status status = job(monitor, limits);
  footprint.peak = static_cast<double>(peak_bytes - before);
  EXPECT_TRUE(status.ok()) << status;
  testing::Test::RecordProperty(absl::StrCat(table.rows, "x", table.columns.size()),
                                absl::StrCat(footprint.peak, " of ", footprint.reserved));
  return footprint;
}

Footprint FootprintOf(Table table, const std::string& steps) {
  // smote_nc needs a category.
  if (steps == "smote_nc")
    table.columns.push_back(Numbers({"kind", Type::kBool}, std::vector<uint8_t>(table.rows)));
  return FootprintOf(table, [&](Monitor& monitor, const Limits& limits) {
    return Resample(table, {.steps = steps}, monitor, limits).status();
  });
}

void ExpectWithinReservation(const Footprint& footprint) {
  EXPECT_GT(footprint.peak, 0);
  EXPECT_LE(footprint.peak, footprint.reserved);
}

class WorkingSet : public testing::TestWithParam<std::string> {};

TEST_P(WorkingSet, IsWithinItsReservationAndLinearInRows) {
  const Footprint small = FootprintOf(FloatTable(5000, 100, 24), GetParam());
  const Footprint large = FootprintOf(FloatTable(25'000, 100, 24), GetParam());
  ExpectWithinReservation(small);
  ExpectWithinReservation(large);
  // Containers double, and large buffers are rounded up to huge pages.
  EXPECT_LT(large.peak, (2 * 5 * small.peak) + (2 << 20));
}

TEST_P(WorkingSet, IsWithinItsReservationOnOtherShapes) {
  ExpectWithinReservation(FootprintOf(MixedTable({4000, 1500, 300}), GetParam()));
  ExpectWithinReservation(FootprintOf(FloatTable(600, 150, 200), GetParam()));
}

std::vector<std::string> Pipelines() {
  std::vector<std::string> pipelines = {"enn,smote,random_under,tomek_links"};
  for (const Method& method : Catalogue()) pipelines.push_back(method.name);
  return pipelines;
}

INSTANTIATE_TEST_SUITE_P(Every, WorkingSet, testing::ValuesIn(Pipelines()), [](const auto& each) {
  return each.index == 0 ? "pipeline" : each.param;
});

TEST(Groups, StayWithinTheirReservation) {
  for (const int32_t groups : {3, 3000}) {
    Table table = FloatTable(20'000, 10'000, 12);
    std::vector<int32_t> codes(table.rows);
    for (size_t row = 0; row < codes.size(); ++row) codes[row] = static_cast<int32_t>(row) % groups;
    table.columns.push_back(Numbers({"g", Type::kInt32, Role::kGroup}, std::move(codes)));
    for (const char* steps : {"smote", "smote_enn"})
      ExpectWithinReservation(FootprintOf(table, steps));
  }
}

TEST(Tune, StaysWithinItsReservation) {
  for (const Table& table :
       {MixedTable({900, 300, 100}), FloatTable(20'000, 1000, 4), FloatTable(600, 150, 60)}) {
    for (const char* model : {"logistic", "knn", "trees"}) {
      SCOPED_TRACE(absl::StrCat(model, " on ", table.rows, " rows"));
      const TuneJob job{.model = model, .pipelines = {"adasyn"}, .folds = 2, .repeats = 1};
      ExpectWithinReservation(FootprintOf(table, [&](Monitor& monitor, const Limits& limits) {
        ISOCLASS_ASSIGN_OR_RETURN(const auto tuning, Tune(table, job, monitor, limits));
        return TuningPage(table, job, tuning, monitor, limits).status();
      }));
    }
  }
}

TEST(DrawSubsets, StaysWithinItsReservation) {
  const Table table = FloatTable(30'000, 3000, 8);
  for (const char* method : {"balanced_bagging", "easy_ensemble(n_subsets=200)",
                             "balance_cascade(max_subsets=2)", "balanced_batches(epochs=50)"}) {
    ExpectWithinReservation(FootprintOf(table, [&](Monitor& monitor, const Limits& limits) {
      return DrawSubsets(table, {.steps = method}, monitor, limits).status();
    }));
  }
}

}  // namespace
}  // namespace isoclass::test
