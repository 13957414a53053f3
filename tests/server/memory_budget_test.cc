#include "server/memory_budget.h"

#include <array>
#include <filesystem>
#include <fstream>

#include "core/job/random.h"
#include "proto/codec/status_codec.h"
#include "server/process_memory.h"
#include "tests/support/matchers.h"

namespace isoclass::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

struct Caller {
  MemoryBudget::Share share;
  bool admitted = false;
};

// 736 MiB in all, of which one call can have 644.
class BudgetTest : public testing::Test {
 protected:
  absl::Status Ask(Caller& caller, size_t mebibytes) {
    const size_t bytes = mebibytes * kMiB;
    ISOCLASS_ASSIGN_OR_RETURN(caller.admitted, budget_.Admit(caller.share, {bytes, bytes},
                                                             [&] { caller.admitted = true; }));
    return absl::OkStatus();
  }

  void Leave(Caller& caller, bool succeeded = true) {
    budget_.Release(caller.share, succeeded);
    caller.admitted = false;
  }

  MemoryBudget budget_{1024 * kMiB, /*queue_size=*/2};
  std::array<Caller, 12> callers_;
};

TEST_F(BudgetTest, ACallRunsWaitsIsToldToRetryOrCanNeverFit) {
  for (size_t i = 0; i < 3; ++i) ASSERT_TRUE(Ask(callers_[i], 400).ok());
  EXPECT_TRUE(callers_[0].admitted && !callers_[1].admitted && !callers_[2].admitted);
  EXPECT_TRUE(RetryDelayOf(Ask(callers_[3], 400)));
  const absl::Status never = Ask(callers_[3], 645);
  EXPECT_TRUE(Fails(never, "needs 676331520 bytes, and can never have more than 675282944",
                    absl::StatusCode::kResourceExhausted));
  EXPECT_FALSE(RetryDelayOf(never));

  Leave(callers_[1]);
  Leave(callers_[0]);
  EXPECT_TRUE(callers_[2].admitted && !callers_[1].admitted);
  EXPECT_EQ(budget_.usage().reserved, 400 * kMiB);
  EXPECT_EQ(budget_.usage().waiting, 0);
}

TEST_F(BudgetTest, NeitherSmallNorLargeCallsStarve) {
  ASSERT_TRUE(Ask(callers_[0], 644).ok() && Ask(callers_[1], 644).ok());
  for (size_t i = 2; i < 12; ++i) ASSERT_TRUE(Ask(callers_[i], 30).ok());
  EXPECT_TRUE(callers_[4].admitted && !callers_[5].admitted);
  Leave(callers_[0]);
  EXPECT_TRUE(callers_[1].admitted && !callers_[5].admitted);
  Leave(callers_[2]);
  EXPECT_TRUE(callers_[5].admitted);
}

TEST_F(BudgetTest, CallsThatAllOutgrowTheirGuessStillFinish) {
  // Each in turn comes back at once, so that some other always holds memory.
  size_t finished = 0;
  for (size_t i = 0; i < 3; ++i) ASSERT_TRUE(Ask(callers_[i], 200).ok());
  for (size_t turn = 0; turn < 30; ++turn) {
    Caller& caller = callers_[turn % 3];
    if (!caller.admitted) continue;
    const bool grew = budget_.Resize(caller.share, 600 * kMiB).ok();
    finished += grew ? 1 : 0;
    Leave(caller, grew);
    ASSERT_TRUE(Ask(caller, 200).ok());
  }
  EXPECT_GE(finished, 5);
}

TEST_F(BudgetTest, NeverOvercommitsAndNeverIdlesWhileACallWaits) {
  Random random(1);
  std::array<bool, 12> present{};
  for (int event = 0; event < 20'000; ++event) {
    const size_t i = random.Below(callers_.size());
    const size_t size = 1 + random.Below(random.Below(2) == 0 ? 32 : 700);
    if (!present[i]) {
      present[i] = Ask(callers_[i], size).ok();
    } else if (!callers_[i].admitted || random.Below(2) == 0 ||
               !budget_.Resize(callers_[i].share, size * kMiB).ok()) {
      Leave(callers_[i], random.Below(2) == 0);
      present[i] = false;
    }
    const MemoryBudget::Usage usage = budget_.usage();
    ASSERT_LE(usage.reserved, budget_.capacity());
    ASSERT_TRUE(usage.reserved > 0 || usage.waiting == 0);
  }
  for (Caller& caller : callers_) Leave(caller);
  EXPECT_EQ(budget_.usage().reserved, 0);
}

TEST(CgroupMemoryLimit, IsTheLowestOnTheWayToTheGroup) {
  const auto root = std::filesystem::path(testing::TempDir()) / absl::StrCat("cgroup", getpid());
  const auto write = [&](const char* name, const char* text) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/self/cgroup", "0::/pods/one\n");
  write("sys/fs/cgroup/pods/one/memory.max", "max\n");
  EXPECT_EQ(CgroupMemoryLimit(root), std::nullopt);
  write("sys/fs/cgroup/pods/memory.max", "3000\n");
  EXPECT_EQ(CgroupMemoryLimit(root), 3000);
  write("sys/fs/cgroup/memory.max", "2000\n");
  EXPECT_EQ(CgroupMemoryLimit(root), 2000);
  write("proc/self/cgroup", "5:cpu:/\n4:memory:/unseen/from/inside\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  EXPECT_EQ(CgroupMemoryLimit(root), 5000);
  remove_all(root);
}

}  // namespace
}  // namespace isoclass::test
