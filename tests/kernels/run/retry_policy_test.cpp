// Why a GPU runs a launch again, which needs no GPU to test.
#include "kernels/devices/gpu/retry_policy.hpp"

#include <gmock/gmock.h>

namespace warpwalk::gpu {
namespace {

constexpr std::uint64_t megabyte = 1U << 20;

TEST(RetryPolicy, GrowTheBufferAndThenRecordFewerBlocks) {
  RetryPolicy retries({4 * megabyte, 8}, 16 * megabyte);
  EXPECT_EQ(retries.notice("k", 9), std::nullopt);
  ASSERT_TRUE(retries.make_room());
  EXPECT_EQ(retries.record_budget().buffer_bytes, 16 * megabyte);
  for (const std::uint64_t blocks : {2, 1}) {
    ASSERT_TRUE(retries.make_room());
    EXPECT_EQ(retries.record_budget().first_blocks, blocks);
  }
  EXPECT_FALSE(retries.make_room());
  EXPECT_FALSE(retries.shorten_queues());
  EXPECT_EQ(retries.notice("k", 2),
            "The GPU's trace buffer filled up, so k was run 4 times from the same memory; the last run had "
            "16 MB for 2 blocks.");
}

TEST(RetryPolicy, StartFromWhatTheScreeningSaw) {
  const LaunchConfig config{.grid = {1000}, .block = {32}};
  const RecordBudget whole = sample_record_budget(config, {}, 16 * megabyte);
  EXPECT_EQ(whole.first_blocks, 999U);
  EXPECT_EQ(whole.buffer_bytes, 64 * megabyte);
  EXPECT_EQ(sample_record_budget(config, {}, 1000 * megabyte).first_blocks, 15U);
  EXPECT_EQ(sample_record_budget(config, {}, 1'000'000 * megabyte).first_blocks, 1U);
}

TEST(RetryPolicy, NameQueuedAtomicsAsTheCause) {
  RetryPolicy retries({4 * megabyte, 8}, 16 * megabyte);
  ASSERT_TRUE(retries.shorten_queues());
  EXPECT_EQ(retries.record_budget().first_blocks, 1U);
  EXPECT_THAT(retries.notice("k", 2).value_or(""),
              testing::StartsWith("Recording the order of atomics took too long, so k was run 2 times"));
  ASSERT_TRUE(retries.make_room());
  EXPECT_THAT(
      retries.notice("k", 2).value_or(""),
      testing::HasSubstr("filled up and recording the order of atomics took too long, so k was run 3 times"));
}

}  // namespace
}  // namespace warpwalk::gpu
