#include "storage/engine.hpp"

#include "storage/hybrid/hybrid_storage.hpp"
#include "storage/hybrid/persister.hpp"
#include "storage/maintenance/format_switch.hpp"
#include "storage/maintenance/hold_keeper.hpp"
#include "storage/maintenance/sweeper.hpp"
#include "storage/maintenance/transfer.hpp"
#include "storage/maintenance/verifier.hpp"
#include "storage/maintenance/warmer.hpp"
#include "storage/write_loop/mysql_storage.hpp"
#include "storage/write_loop/redis_storage.hpp"

namespace cartd {

Engine::Engine(Runtime& runtime, Stores stores, const EngineSettings& settings,
               NodeCounters& counters, CartCache& cache, Duties duties)
    : runtime_(runtime),
      stores_(stores),
      duties_(duties),
      gauges_(counters.gauges),
      stopped_(runtime),
      monitor_(runtime, stores.hot, stores.cold, settings, duties.log),
      clock_(runtime, stores.hot, stores.cold, monitor_, settings, duties.log),
      catalog_(runtime, stores.cold != nullptr ? *stores.cold_catalog : *stores.hot_catalog,
               stores.cold != nullptr ? stores.hot_catalog : nullptr,
               catalog_settings(settings, counters)),
      ledger_(runtime, ledger_surroundings(settings, counters)),
      tallies_(runtime, ledger_),
      format_switch_(std::make_unique<FormatSwitch>(
          runtime,
          FormatSwitch::Sources{stores.hot_format, stores.cold_format, stores.hot,
                                stores.hot_catalog},
          monitor_, counters.format)) {
  if (stores.hot != nullptr) {
    entries_ = std::make_unique<EntryGateway>(runtime, *stores.hot, monitor_, settings, counters);
  }
  if (stores.cold != nullptr)
    rows_ = std::make_unique<RowGateway>(runtime, *stores.cold, monitor_, clock_, counters.format);
  if (!rows_) {
    storage_ = std::make_unique<RedisStorage>(runtime, *entries_, monitor_, settings.ack);
  } else if (!entries_) {
    storage_ = std::make_unique<MysqlStorage>(runtime, *rows_, monitor_, settings);
  } else {
    reconciler_ = std::make_unique<Reconciler>(runtime, *entries_, *rows_, monitor_, settings);
    storage_ = std::make_unique<HybridStorage>(runtime, *entries_, *rows_, *reconciler_, monitor_,
                                               settings, counters.redis_cache);
    persister_ = std::make_unique<Persister>(runtime, *stores.hot, *stores.cold, *entries_, *rows_,
                                             *reconciler_, monitor_, settings, counters);
    warmer_ = std::make_unique<Warmer>(runtime, *stores.cold, *storage_, monitor_, settings);
    verifier_ = std::make_unique<Verifier>(runtime, *stores.hot, *stores.cold, *rows_, *persister_,
                                           monitor_);
  }
  carts_ = std::make_unique<Carts>(runtime, *storage_, cache, catalog_, tallies_, clock_, settings,
                                   counters);
  hold_keeper_ = std::make_unique<HoldKeeper>(runtime, ledger_, *carts_, monitor_);
  transfer_ = std::make_unique<Transfer>(runtime, *storage_, stores.hot, entries_.get(),
                                         stores.cold, rows_.get(), monitor_, clock_, settings);
  if (rows_)
    sweeper_ = std::make_unique<Sweeper>(runtime, *stores.cold, *carts_, *rows_, entries_.get(),
                                         monitor_, settings);
}

Engine::~Engine() = default;

CatalogSettings Engine::catalog_settings(const EngineSettings& settings, NodeCounters& counters) {
  return {settings.poll_interval,
          settings.product_cache_bytes,
          counters.catalog_writes,
          counters.format,
          [this] { return !monitor_.all_partitions_up(); },
          [this] { return monitor_.uses_mysql() && !monitor_.mysql_answers(); },
          [this](const Error& error) {
            if (is_outage(error)) monitor_.mysql().note_failed_write(error);
          }};
}

ledger::Surroundings Engine::ledger_surroundings(const EngineSettings& settings,
                                                 NodeCounters& counters) {
  const auto answers = [this] {
    return monitor_.uses_mysql() ? monitor_.mysql_answers() : monitor_.status(0).up;
  };
  const auto takes_writes = [this, answers] {
    return (monitor_.uses_mysql() ? monitor_.mysql_up() : answers()) && clock_.allow_writes();
  };
  return {stores_.ledger,
          settings.poll_interval,
          counters.ledger_changes,
          counters.format,
          answers,
          takes_writes,
          [this] { return carts_->is_busy(); }};
}

Task<> Engine::start() {
  co_await monitor_.start();
  co_await clock_.start();
  if (duties_.log) runtime_.spawn(keep_gauges());
  co_await format_switch_->start();
  co_await catalog_.start();
  if (duties_.tend && sweeper_) sweeper_->start();
  // On a node of any role, so that holds expire whichever others have died.
  if ((duties_.tend || duties_.log) && stores_.ledger != nullptr) hold_keeper_->start();
  if (!persister_) co_return;
  if (duties_.persist) persister_->start_on_queues([this] { return carts_->is_busy(); });
  if (!duties_.tend) co_return;
  persister_->start_on_journal();
  warmer_->start();
}

Task<> Engine::keep_gauges() {
  constexpr Duration interval = 200ms;
  while (!stopping_) {
    gauges_.clock_skew = clock_.skew().value_or(0s);
    if (stores_.cold != nullptr) {
      const ConnectionCount connections = stores_.cold->connections();
      gauges_.mysql_connections = connections.open;
      gauges_.max_mysql_connections = connections.most;
      gauges_.short_of_connections = connections.is_short;
    }
    co_await stopped_.wait(interval);
  }
}

Task<> Engine::drain() {
  if (persister_) co_await persister_->drain_queues();
}

void Engine::stop() {
  stopping_ = true;
  stopped_.notify();
  monitor_.stop();
  clock_.stop();
  format_switch_->stop();
  catalog_.stop();
  hold_keeper_->stop();
  if (sweeper_) sweeper_->stop();
  if (!persister_) return;
  persister_->stop();
  warmer_->stop();
}

StorageMode Engine::mode() const {
  if (persister_) return StorageMode::hybrid;
  return stores_.hot != nullptr ? StorageMode::redis : StorageMode::mysql;
}

HotSettings Engine::redis_settings() const {
  return stores_.hot != nullptr ? stores_.hot->settings() : HotSettings();
}

Health Engine::health() const {
  const bool has_redis = stores_.hot != nullptr;
  if (monitor_.partitions_up() == 0 && !monitor_.mysql_answers()) return Health::down;
  if (!clock_.allow_writes()) return Health::clock_wrong;
  if (monitor_.mysql_state() == MysqlState::read_only) return Health::mysql_read_only;
  if (!has_redis) return Health::normal;
  if (stores_.cold != nullptr && !monitor_.mysql_up()) return Health::mysql_down;
  if (!monitor_.all_partitions_up() || monitor_.any_full()) return Health::redis_down;
  if (warmer_ && (monitor_.any_outage() || monitor_.any_unregistered() || warmer_->is_warming())) {
    return Health::recovering;
  }
  return Health::normal;
}

Task<std::optional<OutboxState>> Engine::outbox_state() const {
  if (stores_.outbox == nullptr || !monitor_.mysql_answers()) co_return std::nullopt;
  const auto state = co_await stores_.outbox->state(format_switch_->format());
  co_return state ? std::optional(*state) : std::nullopt;
}

Task<Backlog> Engine::backlog() {
  if (!persister_) co_return Backlog{0, 0};
  Backlog backlog;
  const auto note_age = [&](std::optional<Time> since) {
    if (since) backlog.age = std::max(backlog.age, runtime_.now() - *since);
  };
  // The journal first, since carts move from there to the queues.
  const auto journal = monitor_.mysql_answers() ? co_await stores_.cold->journal_state()
                                                : fail(Code::storage_unavailable, "");
  if (journal) note_age(journal->oldest);
  if (journal || !monitor_.any_outage()) backlog.journalled = journal ? journal->carts : 0;
  if (!backlog.journalled || !monitor_.all_partitions_up()) co_return backlog;
  size_t carts = *backlog.journalled;
  for (const auto& queue : co_await stores_.hot->queues()) {
    if (!queue) co_return backlog;
    carts += queue->messages;
    note_age(queue->oldest);
  }
  backlog.carts = carts;
  co_return backlog;
}

}  // namespace cartd
