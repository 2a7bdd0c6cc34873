#include "base/batcher.hpp"

#include <gtest/gtest.h>

#include "../simulation/scheduler.hpp"

namespace cartd::test::batcher {
namespace {

struct Parcel {
  size_t size;
  size_t bytes() const { return size; }
};

TEST(Batcher, ABatchEndsAtItsCountOrItsBytesAndALargerRequestGoesAlone) {
  using Parcels = Batcher<Parcel, bool>;
  sim::Scheduler scheduler(1);
  sim::VirtualRuntime runtime(scheduler);
  std::vector<std::vector<size_t>> sent;
  const auto send = [&](std::vector<Parcel> batch) -> Task<Parcels::Answers> {
    sent.emplace_back();
    for (const Parcel& parcel : batch) sent.back().push_back(parcel.size);
    co_return std::vector<Result<bool>>(batch.size(), true);
  };
  Parcels parcels(runtime,
                  {.batch_size = 3,
                   .batches_in_flight = 1,
                   .queue_size = 99,
                   .queue_time = 1s,
                   .batch_bytes = 10},
                  send);
  const auto submit = [&](size_t size) -> Task<> { EXPECT_TRUE(co_await parcels.submit({size})); };
  for (const size_t size : {1, 1, 1, 4, 6, 1, 25, 2}) runtime.spawn(submit(size));
  scheduler.run();
  EXPECT_EQ(sent, (std::vector<std::vector<size_t>>{{1, 1, 1}, {4, 6}, {1}, {25}, {2}}));
}

TEST(Batcher, ABatchLeavesEarlyWhileThereIsRoomInFlight) {
  using Parcels = Batcher<Parcel, bool>;
  sim::Scheduler scheduler(1);
  sim::VirtualRuntime runtime(scheduler);
  std::vector<size_t> sent;
  const auto send = [&](std::vector<Parcel> batch) -> Task<Parcels::Answers> {
    sent.push_back(batch.size());
    co_await runtime.sleep(1ms);
    co_return std::vector<Result<bool>>(batch.size(), true);
  };
  Parcels parcels(runtime,
                  {.batch_size = 99,
                   .batches_in_flight = 2,
                   .queue_size = 99,
                   .queue_time = 1s,
                   .leave_early_at = 3},
                  send);
  const auto submit = [&]() -> Task<> { EXPECT_TRUE(co_await parcels.submit({1})); };
  for (int count = 0; count < 11; ++count) runtime.spawn(submit());
  EXPECT_EQ(sent, (std::vector<size_t>{3, 3}));
  scheduler.run();
  EXPECT_EQ(sent, (std::vector<size_t>{3, 3, 5}));
}

TEST(Batcher, ADelayedBatchLeavesAtTheEndOfItsFirstDelayOrWhenItIsFull) {
  using Parcels = Batcher<Parcel, bool>;
  sim::Scheduler scheduler(1);
  sim::VirtualRuntime runtime(scheduler);
  const Duration start = runtime.uptime();
  std::vector<std::pair<Duration, size_t>> sent;
  const auto send = [&](std::vector<Parcel> batch) -> Task<Parcels::Answers> {
    sent.emplace_back(runtime.uptime() - start, batch.size());
    co_return std::vector<Result<bool>>(batch.size(), true);
  };
  Parcels parcels(runtime,
                  {.batch_size = 4,
                   .batches_in_flight = 2,
                   .queue_size = 99,
                   .queue_time = 1s,
                   .leave_early_at = 2},
                  send, [] { return 10ms; });
  const auto submit_after = [&](Duration wait) -> Task<> {
    co_await runtime.sleep(wait);
    EXPECT_TRUE(co_await parcels.submit({1}));
  };
  for (const Duration wait : {1ms, 4ms, 9ms, 12ms, 13ms, 14ms, 15ms, 16ms})
    runtime.spawn(submit_after(wait));
  scheduler.run();
  EXPECT_EQ(sent, (std::vector<std::pair<Duration, size_t>>{{11ms, 3}, {15ms, 4}, {22ms, 1}}));
}

}  // namespace
}  // namespace cartd::test::batcher
