#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "base/result.hpp"
#include "base/runtime.hpp"

namespace cartd {

struct BatchLimits {
  size_t batch_size;
  size_t batches_in_flight;
  size_t queue_size;
  Duration queue_time;
  // For requests that have `bytes()`. One that is larger goes alone.
  size_t batch_bytes = SIZE_MAX;
  // So many leave at once, without those that the rest of the loop's turn would bring. The store
  // then works while this thread does.
  size_t leave_early_at = SIZE_MAX;
};

// Turns single calls into batches, so that many share one round trip and one fsync. With no
// `delay`, nothing waits for a batch to fill: it holds what arrived while the earlier ones were
// under way.
template <typename Request, typename Answer>
class Batcher {
 public:
  using Answers = Result<std::vector<Result<Answer>>>;
  // Gives an answer for each request, in order, or one error for all.
  using Send = std::function<Task<Answers>(std::vector<Request>)>;

  // For how long a batch that could leave now is to go on filling, unless it is full.
  using Delay = std::function<Duration()>;

  Batcher(
      Runtime& runtime, BatchLimits limits, Send send, Delay delay = [] { return 0s; })
      : runtime_(runtime), limits_(limits), send_(std::move(send)), delay_(std::move(delay)) {}

  Task<Result<Answer>> submit(Request request) {
    if (queue_.size() >= limits_.queue_size) co_return overloaded();
    Slot<Result<Answer>> answer(runtime_);
    queue_.push_back({&request, &answer, runtime_.uptime()});
    if (queue_.size() >= limits_.leave_early_at && in_flight_ < limits_.batches_in_flight &&
        delay() == 0s) {
      runtime_.spawn(send_batch());
    } else {
      gather();
    }
    co_return co_await answer;
  }

  // For when the store is known to be down: the callers need not find that out one by one.
  void fail_queued(const Error& error) {
    for (const Queued& queued : std::exchange(queue_, {})) queued.answer->set(fail(error));
  }

 private:
  struct Queued {
    Request* request;
    Slot<Result<Answer>>* answer;
    Duration since;
  };

  static auto overloaded() {
    return fail(Code::overloaded, "too many requests are waiting for the store");
  }

  Duration delay() const { return queue_.size() < limits_.batch_size ? delay_() : 0s; }

  void gather() {
    if (!gathering_ && !queue_.empty() && in_flight_ < limits_.batches_in_flight)
      runtime_.spawn(send_after_turn());
  }

  Task<> send_after_turn() {
    gathering_ = true;
    co_await runtime_.sleep(delay());
    gathering_ = false;
    if (in_flight_ < limits_.batches_in_flight) co_await send_batch();
  }

  Task<> send_batch() {
    std::vector<Request> requests;
    std::vector<Slot<Result<Answer>>*> slots;
    take_batch(requests, slots);
    if (requests.empty()) co_return;
    ++in_flight_;
    gather();
    Answers answers = co_await send_(std::move(requests));
    for (size_t i = 0; i < slots.size(); ++i) {
      slots[i]->set(answers ? std::move((*answers)[i]) : fail(answers.error()));
    }
    --in_flight_;
    // The callers come first, and may react to the answers with fail_queued or with more requests.
    gather();
  }

  void take_batch(std::vector<Request>& requests, std::vector<Slot<Result<Answer>>*>& slots) {
    const Duration oldest_allowed = runtime_.uptime() - limits_.queue_time;
    requests.reserve(std::min(queue_.size(), limits_.batch_size));
    slots.reserve(requests.capacity());
    size_t bytes = 0;
    for (; !queue_.empty() && requests.size() < limits_.batch_size; queue_.pop_front()) {
      const Queued& queued = queue_.front();
      if (queued.since < oldest_allowed) {
        queued.answer->set(overloaded());
        continue;
      }
      if constexpr (requires { queued.request->bytes(); }) bytes += queued.request->bytes();
      if (bytes > limits_.batch_bytes && !requests.empty()) return;
      requests.push_back(std::move(*queued.request));
      slots.push_back(queued.answer);
    }
  }

  Runtime& runtime_;
  BatchLimits limits_;
  Send send_;
  Delay delay_;
  std::deque<Queued> queue_;
  size_t in_flight_ = 0;
  bool gathering_ = false;
};

}  // namespace cartd
