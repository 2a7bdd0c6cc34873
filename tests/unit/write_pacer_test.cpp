#include "adapters/redis/write_pacer.hpp"

#include <gtest/gtest.h>

namespace cartd::redis {
namespace {

TEST(WritePacer, AmongFewReadsAWriteLeavesAtOnce) {
  WritePacer pacer;
  for (Duration now = 1s; now < 2s; now += 1ms) {
    pacer.note_reads(1, now);
    ASSERT_EQ(pacer.delay(now), 0s);
  }
}

TEST(WritePacer, AmongManyReadsWritesLeaveAtTheNextBeat) {
  WritePacer pacer;
  pacer.note_reads(7, 10'100us);
  EXPECT_EQ(pacer.delay(10'100us), 0s);
  pacer.note_reads(1, 12'200us);
  EXPECT_EQ(pacer.delay(12'200us), 1800us);
  EXPECT_EQ(pacer.delay(13'999us), 1us);
  EXPECT_EQ(pacer.delay(14'000us), 0s);
}

TEST(WritePacer, ReadsFromBeforeTheLastBeatDoNotCount) {
  WritePacer pacer;
  pacer.note_reads(1000, 10ms);
  EXPECT_EQ(pacer.delay(14ms), 0s);
}

}  // namespace
}  // namespace cartd::redis
