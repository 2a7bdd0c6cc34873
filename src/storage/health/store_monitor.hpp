#pragma once

#include <bitset>
#include <optional>

#include "base/runtime.hpp"
#include "storage/health/mysql_health.hpp"
#include "storage/ports/cold_store.hpp"
#include "storage/ports/hot_store.hpp"
#include "storage/settings.hpp"

namespace cartd {

// Polls both stores, each in a loop of its own so that one that hangs does not hide the other.
// Registers a changed Redis under the next generation, and holds outages open while this engine
// needs the journal. Either store may be absent.
class StoreMonitor {
 public:
  StoreMonitor(Runtime& runtime, HotStore* hot, ColdStore* cold, const EngineSettings& settings,
               bool logs);

  // Looks at both stores once, then goes on in the background.
  Task<> start();
  void stop();

  const PartitionStatus& status(Partition partition) const { return states_[partition].status; }
  StoreStatus stores(Partition partition) const;
  bool uses_redis() const { return hot_ != nullptr; }
  bool uses_mysql() const { return cold_ != nullptr; }
  MysqlState mysql_state() const { return mysql_.state(); }
  bool mysql_answers() const { return mysql_state() != MysqlState::down; }
  // It answers, and is not read-only.
  bool mysql_up() const { return mysql_state() == MysqlState::up; }
  // The same for a write that is about to be sent, which also heeds what has just happened.
  bool mysql_takes_writes() const { return mysql_up() && mysql_.may_write() && !must_register_; }
  // Redis has lately refused a write for lack of memory.
  bool is_full(Partition partition) const;
  bool journal_is_ready(Partition partition) const;
  size_t partitions_up() const;
  bool all_partitions_up() const { return partitions_up() == partition_count; }
  size_t partitions_replicated() const;
  bool any_outage() const;
  bool any_full() const;
  // Stays true between the refusals by which a Redis that is still full is noticed again.
  bool any_lately_full() const;
  bool any_unregistered() const;
  // An outage is open that no node holds.
  bool outage_can_close() const { return outage_can_close_; }
  const std::optional<Error>& redis_error() const { return redis_error_; }
  const std::optional<Error>& mysql_error() const { return mysql_.error(); }
  // The partitions whose Redis has changed since the last call.
  std::bitset<partition_count> take_changed() { return std::exchange(changed_, {}); }

  void lose_redis(Partition partition, ServerId server, const Error& error);
  MysqlHealth& mysql() { return mysql_; }
  void note_full(Partition partition);
  void note_outage_closed(Partition partition);
  // Keeps the partition's outage open for a few seconds more.
  void want_journal(Partition partition);

  // A Redis that was lost a moment ago is often back at once, under a new generation.
  Task<> await_recheck(Partition partition);
  // Ends when either Redis or the journal can take a write, or neither is about to.
  Task<> await_journal(Partition partition);

 private:
  struct State {
    PartitionStatus status;
    // What the last probe found. It becomes the partition's once MySQL has been asked.
    ServerId seen = 0;
    bool vouched = false;
    uint64_t term = 0;
    // The last that was queued for Redis.
    GenerationNote note;
    Duration recheck_until{};
    Duration full_until{};
    Duration journal_wanted_until{};
    Duration journal_ready_at{};
  };
  using Rows = PerPartition<PartitionRow>;

  static constexpr Duration shortest_pause = 10ms;

  // redis_polling.cpp
  Task<> keep_probing_redis();
  Task<> probe(Freshness freshness = Freshness::recent);
  bool has_unchecked_server() const;

  // mysql_polling.cpp
  Task<> keep_polling_mysql();
  Task<> poll();

  // generations.cpp
  Task<Result<Rows>> read_and_register(PerPartition<ServerId> seen);
  void adopt(const Rows& rows, const PerPartition<ServerId>& seen);
  void renew_note(Partition partition);
  Task<> trust_without_mysql();

  // outages.cpp
  Task<Result<void>> hold_outages();
  bool needs_outage() const;

  Runtime& runtime_;
  HotStore* hot_;
  ColdStore* cold_;
  const EngineSettings& settings_;
  bool logs_;
  PerPartition<State> states_;
  std::bitset<partition_count> changed_;
  std::vector<std::pair<Partition, GenerationNote>> notes_;
  std::optional<Error> redis_error_;

  Duration next_hold_at_{};
  // With no Redis: MySQL still names one, whose carts would pass for current after a write here.
  bool must_register_ = false;
  bool outage_can_close_ = false;
  bool stopping_ = false;
  Signal wake_redis_;
  Signal wake_mysql_;
  Signal news_;
  MysqlHealth mysql_;
};

}  // namespace cartd
