#include "service/live_carts.hpp"

namespace cartd::service {
namespace {

constexpr size_t looks_at_once = 100;
// With more watched carts than these allow, each is looked at less often.
constexpr size_t redis_looks_a_second = 5000;
constexpr size_t mysql_looks_a_second = 1000;

}  // namespace

void LiveCarts::add(const CartId& id, const Wake& wake) {
  watched_[id].wakes.insert(&wake);
  if (!polling_) runtime_.spawn(poll());
}

void LiveCarts::remove(const CartId& id, const Wake& wake) {
  const auto found = watched_.find(id);
  found->second.wakes.erase(&wake);
  if (found->second.wakes.empty()) watched_.erase(found);
  if (watched_.empty()) emptied_.notify();
}

Task<> LiveCarts::poll() {
  polling_ = true;
  while (!watched_.empty()) {
    const Duration round_start = runtime_.uptime();
    for (auto next = watched_.begin(); next != watched_.end();) {
      const Duration start = runtime_.uptime();
      std::vector<Task<bool>> looks;
      CartId last;
      for (; next != watched_.end() && looks.size() < looks_at_once; ++next) {
        last = next->first;
        looks.push_back(look_at(last));
      }
      const StoreMonitor& monitor = engine_.monitor();
      const bool redis_suffices = monitor.all_partitions_up() && !monitor.any_outage();
      const Duration share = Duration(1s) * looks.size() /
                             (redis_suffices ? redis_looks_a_second : mysql_looks_a_second);
      co_await when_all(runtime_, std::move(looks));
      co_await runtime_.sleep(std::max<Duration>(start + share - runtime_.uptime(), 0s));
      next = watched_.upper_bound(last);
    }
    const Duration rest = round_start + interval_ - runtime_.uptime();
    if (rest > 0s && !watched_.empty()) co_await emptied_.wait(rest);
  }
  polling_ = false;
}

Task<bool> LiveCarts::look_at(CartId id) {
  const auto answer = co_await engine_.carts().read(id, Purpose::background);
  const auto found = watched_.find(id);
  if (found == watched_.end()) co_return false;
  Watched& watched = found->second;
  if (!answer) {
    watched.basis.reset();
    co_return false;
  }
  Catalog& catalog = engine_.catalog();
  // Prices are part of what a stream shows.
  const ViewBasis basis{answer->cart->version, answer->cart->clock,
                        catalog.edition().value_or(UINT64_MAX),
                        catalog.promotions().period(runtime_.now())};
  if (watched.basis == basis && watched.degraded == answer->degraded) {
    const bool may_be_counted = watched.counts_digest != 0 && engine_.tallies().was_ever_asked();
    co_return may_be_counted&& co_await look_at_counts(id, answer->cart);
  }
  watched.counts_digest.reset();
  watched.basis = basis;
  watched.degraded = answer->degraded;
  for (const Wake* wake : watched.wakes) (*wake)();
  co_return true;
}

// Others' holds change what is left for a cart, and neither it nor the catalog.
Task<bool> LiveCarts::look_at_counts(CartId id, CartPtr cart) {
  const uint64_t digest = (co_await price_(*cart)).counts_digest;
  const auto found = watched_.find(id);
  if (found == watched_.end()) co_return false;
  if (std::exchange(found->second.counts_digest, digest).value_or(0) == digest) co_return false;
  for (const Wake* wake : found->second.wakes) (*wake)();
  co_return true;
}

}  // namespace cartd::service
