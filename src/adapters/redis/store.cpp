#include "adapters/redis/store.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "codec/entry.hpp"

namespace cartd::redis {
namespace {

// With few batches in flight, the next one grows meanwhile and shares a script's fixed cost. With
// fewer or larger ones, this thread and Redis would take turns at being idle.
constexpr BatchLimits limits{.batch_size = 256,
                             .batches_in_flight = 4,
                             .queue_size = 16384,
                             .queue_time = 2s,
                             .leave_early_at = 12};

auto another_server() {
  return fail(Code::storage_unavailable, "Redis is another server by now");
}

}  // namespace

Store::Store(Client& client) : client_(client) {
  const auto sender = [this](auto requests) { return send(std::move(requests)); };
  EventLoop& loop = client.loop();
  const auto delay = [this, &loop] { return pacer_.delay(loop.uptime()); };
  for (size_t i = 0; i < (client.is_cluster() ? partition_count : 1); ++i) {
    batches_.push_back(
        {{loop, limits, sender}, {loop, limits, sender, delay}, {loop, limits, sender}});
  }
}

Task<Result<HotRead>> Store::read(CartId id, ServerId server, uint64_t known_tag) {
  return batches_of(id).reads.submit({id, server, known_tag});
}

Task<Result<Swapped>> Store::swap(Swap swap) {
  Batches& batches = batches_of(swap.id);
  return (swap.even_if_full ? batches.swaps_even_if_full : batches.swaps).submit(std::move(swap));
}

// While a slot moves, its keys are on two servers, and Redis refuses a call that needs both.
template <typename Answer, typename Request>
Task<Result<std::vector<Result<Answer>>>> Store::send_singly(std::vector<Request> requests) {
  std::vector<Task<Result<std::vector<Result<Answer>>>>> calls;
  calls.reserve(requests.size());
  for (const Request& request : requests) calls.push_back(send(std::vector{request}));
  std::vector<Result<Answer>> answers;
  for (auto& one : co_await when_all(client_.loop(), std::move(calls))) {
    answers.push_back(one ? std::move(one->front()) : fail(one.error()));
  }
  co_return answers;
}

bool Store::must_split(const Error& error, size_t batch_size) const {
  return error.code == Code::moved && client_.follows_migrations() && batch_size > 1;
}

void Store::add_cart_key(Arguments& keys, const CartId& id) const {
  keys.add_joined({client_.keys().cart_prefix(partition_of(id)), id.hex()});
}

Task<Store::Reads::Answers> Store::send(std::vector<Read> reads) {
  static const Script script("read", "no-writes");
  pacer_.note_reads(reads.size(), client_.loop().uptime());
  const ServerId server = reads.back().server;
  Arguments keys;
  Arguments arguments;
  for (const Read& read : reads) {
    add_cart_key(keys, read.id);
    arguments.add(tag_bytes(read.known_tag));
  }
  const auto reply = co_await client_.run(partition_of(reads.back().id), script, std::move(keys),
                                          std::move(arguments), server);
  if (!reply && must_split(reply.error(), reads.size())) {
    co_return co_await send_singly<HotRead>(std::move(reads));
  }
  if (!reply) co_return fail(reply.error());

  std::vector<Result<HotRead>> answers(reads.size(), HotRead{.unchanged = true});
  for (size_t i = 0; i < reply->size(); i += 3) {
    HotRead& changed = *answers.at(static_cast<size_t>((*reply)[i].integer() - 1));
    changed = {false, std::string((*reply)[i + 1].text())};
    if (const int64_t ttl = (*reply)[i + 2].integer(); ttl >= 0) changed.ttl = ttl * 1ms;
  }
  for (size_t i = 0; i < reads.size(); ++i) {
    if (reads[i].server != server) answers[i] = another_server();
  }
  co_return answers;
}

Task<Store::Swaps::Answers> Store::send(std::vector<Swap> swaps) {
  static const Script within_limit("swap", "");
  static const Script even_if_full("swap", "allow-oom");
  const Swap& last = swaps.back();
  Arguments keys;
  Arguments arguments;
  std::vector<Result<Swapped>> answers(swaps.size(), Swapped{.committed = true});
  std::vector<size_t> sent;
  sent.reserve(swaps.size());
  bool any_dirty = false;
  for (size_t i = 0; i < swaps.size(); ++i) {
    const Swap& swap = swaps[i];
    if (swap.server != last.server) {
      answers[i] = another_server();
      continue;
    }
    sent.push_back(i);
    add_cart_key(keys, swap.id);
    const bool dirty = codec::entry_is_dirty(swap.bytes);
    any_dirty = any_dirty || dirty;
    if (dirty && !swap.append) {
      arguments.add_joined({"D", tag_bytes(swap.expected_tag)});
    } else {
      arguments.add_joined({fmt::format("{}{:<16}", swap.append ? '+' : '=', millis(swap.ttl)),
                            tag_bytes(swap.expected_tag)});
    }
    arguments.add(swap.bytes);
  }
  // While the slot moves, the call is then refused unless the queue is where the carts are.
  if (any_dirty && client_.is_cluster()) keys.add(client_.keys().queue(partition_of(last.id)));
  const auto reply =
      co_await client_.run(partition_of(last.id), last.even_if_full ? even_if_full : within_limit,
                           std::move(keys), std::move(arguments), last.server);
  if (!reply && must_split(reply.error(), swaps.size())) {
    co_return co_await send_singly<Swapped>(std::move(swaps));
  }
  if (!reply) co_return fail(reply.error());
  for (size_t i = 0; i < reply->size(); i += 2) {
    answers[sent.at(static_cast<size_t>((*reply)[i].integer() - 1))] =
        Swapped{false, std::string((*reply)[i + 1].text())};
  }
  co_return answers;
}

Task<Result<void>> Store::renew(CartId id, Duration ttl) {
  static const Script script("renew", "allow-oom");
  const auto reply = co_await client_.run(partition_of(id), script, {client_.keys().cart(id)},
                                          {std::to_string(millis(ttl))});
  co_return reply ? Result<void>() : fail(reply.error());
}

Task<Result<void>> Store::set_aside(CartId id, std::string start) {
  static const Script script("set_aside", "allow-oom");
  const auto reply = co_await client_.run(
      partition_of(id), script, {client_.keys().cart(id), client_.keys().set_aside(id)}, {start});
  co_return reply ? Result<void>() : fail(reply.error());
}

// The cursor is a partition, which stands for its server, and that server's own cursor.
Task<Result<HotScan>> Store::scan(std::string cursor) {
  if (cursor.empty()) cursor = "0:0";
  const size_t colon = cursor.find(':');
  const Partition shard =
      parse_integer<uint8_t>(std::string_view(cursor).substr(0, colon)).value_or(0);
  const auto reply = co_await client_.call(shard, {"SCAN", cursor.substr(colon + 1), "MATCH",
                                                   client_.keys().cart_pattern(), "COUNT", "256"});
  if (!reply) co_return fail(reply.error());
  HotScan page;
  const auto shards = client_.shards();
  if ((*reply)[0].text() != "0") {
    page.cursor = std::to_string(shard) + ':' + std::string((*reply)[0].text());
  } else if (const auto next = std::ranges::upper_bound(shards, shard); next != shards.end()) {
    page.cursor = std::to_string(*next) + ":0";
  }
  for (size_t i = 0; i < (*reply)[1].size(); ++i) {
    if (const auto id = client_.keys().cart_of((*reply)[1][i].text())) page.ids.push_back(*id);
  }
  co_return page;
}

Task<> Store::note_generations(std::vector<std::pair<Partition, GenerationNote>> notes) {
  std::vector<Task<Result<Reply>>> calls;
  calls.reserve(notes.size());
  for (const auto& [partition, note] : notes) {
    calls.push_back(client_.call(partition, {"SET", client_.keys().generation(partition),
                                             to_hex(note.server) + to_hex(note.generation)}));
  }
  co_await when_all(client_.loop(), std::move(calls));
}

Task<Result<Time>> Store::now(Partition partition) {
  const auto reply = co_await client_.call(partition, {"TIME"});
  if (!reply) co_return fail(reply.error());
  const auto whole = parse_integer<int64_t>((*reply)[0].text());
  const auto fraction = parse_integer<int64_t>((*reply)[1].text());
  if (!whole || !fraction)
    co_return fail(Code::storage_unavailable, "Redis does not tell the time");
  co_return Time(*whole * 1s + Duration(*fraction));
}

Task<PerPartition<GenerationNote>> Store::noted_generations() {
  std::vector<Task<Result<Reply>>> calls;
  calls.reserve(partition_count);
  for (Partition partition = 0; partition < partition_count; ++partition) {
    calls.push_back(client_.call(partition, {"GET", client_.keys().generation(partition)}));
  }
  const auto replies = co_await when_all(client_.loop(), std::move(calls));
  PerPartition<GenerationNote> notes{};
  for (Partition partition = 0; partition < partition_count; ++partition) {
    const auto text = replies[partition] ? replies[partition]->text() : "";
    if (text.size() != 32) continue;
    notes[partition] = {parse_integer<uint64_t>(text.substr(0, 16), 16).value_or(0),
                        parse_integer<uint64_t>(text.substr(16), 16).value_or(0)};
  }
  co_return notes;
}

}  // namespace cartd::redis
