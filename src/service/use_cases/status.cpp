#include "service/use_cases/status.hpp"

#include "service/shop.hpp"

namespace cartd::service {

Task<Result<Status>> read_status(Shop& shop, const Principal& who) {
  if (auto may = authorize(shop, who, {UseCase::read_status}); !may) co_return fail(may.error());
  Engine& engine = shop.engine;
  const Backlog backlog = co_await engine.backlog();
  auto outbox = co_await engine.outbox_state();
  const auto head = co_await engine.ledger().head();
  const Ack ack = shop.shared.engine_settings.ack;
  Status status{.health = engine.health(),
                .mode = engine.mode(),
                .ack = ack,
                .durability = assess_durability(engine.mode(), ack, engine.redis_settings()),
                .backlog = backlog,
                .has_outbox = engine.outbox() != nullptr,
                .outbox = std::move(outbox),
                .streams = shop.shared.streams.open(),
                .counters = &shop.shared.counters,
                .holds = head ? std::optional(head->totals) : std::nullopt,
                .uses_ledger = head && head->version != 0};
  const StoreMonitor& monitor = engine.monitor();
  if (monitor.uses_redis()) {
    status.redis = RedisStatus{.up = monitor.all_partitions_up(),
                               .partitions_up = monitor.partitions_up(),
                               .partitions_replicated = monitor.partitions_replicated(),
                               .full = monitor.any_full(),
                               .settings = engine.redis_settings(),
                               .error = monitor.redis_error()};
  }
  if (monitor.uses_mysql()) status.mysql = MysqlStatus{monitor.mysql_up(), monitor.mysql_error()};
  co_return status;
}

Result<void> check_readiness(Shop& shop, const Principal& who) {
  if (auto may = authorize(shop, who, {UseCase::check_readiness}); !may) return fail(may.error());
  const Health health = shop.engine.health();
  if (health == Health::down) return fail(Code::storage_unavailable, "no store answers");
  // So that a balancer sends the writes to other nodes.
  if (health == Health::clock_wrong)
    return fail(Code::storage_unavailable, "the node's clock is far off");
  return {};
}

}  // namespace cartd::service
