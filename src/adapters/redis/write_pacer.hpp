#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.hpp"

namespace cartd::redis {

// Redis answers no read while it syncs its log, and syncs as often as writes come. So while reads
// come thick, writes wait for the next beat of the clock, and those of all threads share one sync.
class WritePacer {
 public:
  static constexpr Duration beat = 2ms;
  // In this beat and the last. Below that, few would wait for a sync.
  static constexpr size_t many_reads = 8;

  void note_reads(size_t count, Duration now) {
    move_to(now);
    reads_ += count;
  }

  Duration delay(Duration now) {
    move_to(now);
    return reads_ + reads_before_ < many_reads ? 0s : beat - now % beat;
  }

 private:
  void move_to(Duration now) {
    const int64_t number = now / beat;
    if (number == number_) return;
    reads_before_ = number == number_ + 1 ? reads_ : 0;
    reads_ = 0;
    number_ = number;
  }

  int64_t number_ = 0;
  size_t reads_ = 0;
  size_t reads_before_ = 0;
};

}  // namespace cartd::redis
