#pragma once

#include <deque>

#include "adapters/redis/client.hpp"
#include "adapters/redis/write_pacer.hpp"
#include "base/batcher.hpp"
#include "storage/ports/hot_store.hpp"

namespace cartd::redis {

// The carts and their queues. Reads, and writes, that come in one turn of the loop share one script
// call, which checks the server's identity once for all of them.
class Store final : public HotStore {
 public:
  explicit Store(Client& client);

  Task<Result<Probe>> probe(Freshness freshness) override { return client_.probe(freshness); }
  HotSettings settings() const override { return client_.settings(); }
  Task<Result<Time>> now(Partition partition) override;

  Task<Result<HotRead>> read(CartId id, ServerId server, uint64_t known_tag) override;
  Task<Result<Swapped>> swap(Swap swap) override;
  Task<bool> replicate(Partition partition, ServerId server) override {
    return client_.replicate(partition, server);
  }
  Task<Result<void>> renew(CartId id, Duration ttl) override;
  Task<Result<void>> set_aside(CartId id, std::string start) override;
  Task<Result<HotScan>> scan(std::string cursor) override;

  Task<PerPartition<std::optional<QueueState>>> queues() override;
  Task<std::vector<Message>> take(std::vector<Take> takes, Duration claim_after) override;
  Task<> settle(std::vector<Settlement> settlements, std::optional<Duration> ttl) override;

  Task<> note_generations(std::vector<std::pair<Partition, GenerationNote>> notes) override;
  Task<PerPartition<GenerationNote>> noted_generations() override;

 private:
  struct Read {
    CartId id;
    ServerId server;
    uint64_t known_tag;
  };
  using Reads = Batcher<Read, HotRead>;
  using Swaps = Batcher<Swap, Swapped>;

  // The calls that one script can serve together.
  struct Batches {
    Reads reads;
    Swaps swaps;
    Swaps swaps_even_if_full;
  };

  Batches& batches_of(const CartId& id) { return batches_[partition_of(id) % batches_.size()]; }
  template <typename Answer, typename Request>
  Task<Result<std::vector<Result<Answer>>>> send_singly(std::vector<Request> requests);
  Task<Reads::Answers> send(std::vector<Read> reads);
  Task<Swaps::Answers> send(std::vector<Swap> swaps);
  bool must_split(const Error& error, size_t batch_size) const;
  void add_cart_key(Arguments& keys, const CartId& id) const;

  // As it stands in an entry's header; nothing for tag 0.
  static std::string_view tag_bytes(const uint64_t& tag) {
    return {reinterpret_cast<const char*>(&tag), tag == 0 ? 0 : sizeof(tag)};
  }

  Client& client_;
  WritePacer pacer_;
  // One, or on a cluster one for each partition.
  std::deque<Batches> batches_;
};

}  // namespace cartd::redis
