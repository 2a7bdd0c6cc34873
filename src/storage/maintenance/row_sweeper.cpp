#include "storage/maintenance/row_sweeper.hpp"

#include <algorithm>

namespace cartd {

Task<RowSweeper::Progress> RowSweeper::sweep(size_t limit) {
  const bool redis_lacking = entries_ != nullptr && !monitor_.all_partitions_up();
  if (redis_lacking || !monitor_.mysql_up()) co_return Progress();
  // By one clock for all, so that a node whose own is wrong cannot shorten the horizon.
  const auto now = co_await cold_.now();
  if (!now) co_return Progress();
  const auto ids = co_await cold_.unused(*now - settings_.sweep_after, limit);
  if (!ids) co_return Progress();
  std::vector<Task<Result<Verdict>>> visits;
  visits.reserve(ids->size());
  for (const CartId& id : *ids) visits.push_back(visit(id, *now));
  Progress progress;
  for (const auto& verdict : co_await when_all(runtime_, std::move(visits))) {
    if (!verdict) continue;
    // Only a row that was visited leaves the list.
    progress.may_be_more = ids->size() == limit;
    if (*verdict == Verdict::accepted) ++progress.deleted;
  }
  co_return progress;
}

Task<Result<Verdict>> RowSweeper::visit(CartId id, Time now) {
  SweepRow sweep{now, settings_.sweep_after};
  if (entries_ != nullptr) {
    const PartitionStatus status = monitor_.status(partition_of(id));
    if (!status.up) co_return fail(Code::storage_unavailable, "Redis does not answer");
    const auto entry = co_await entries_->read(id, status.server);
    if (!entry && is_outage(entry.error())) co_return fail(entry.error());
    sweep.may_be_in_redis = !entry || entry->tag != 0;
  }
  const auto answer = co_await rows_.update({id, sweep}, Urgency::background, brief_lock_patience);
  co_return answer.map([](const RowAnswer& given) { return given.verdict; });
}

}  // namespace cartd
