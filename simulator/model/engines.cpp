#include "simulator/model/engines.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

double load_at(const std::map<double, double>& load, double moment) {
  const auto next = load.upper_bound(moment);
  return next == load.begin() ? 0 : std::prev(next)->second;
}

}  // namespace

Cost cost_on_device(const Card& card, std::uint64_t bytes_moved) {
  return {Engine::sms,
          card.further_launch_ns + static_cast<double>(bytes_moved) / card.memory_bytes_per_ns()};
}

Cost cost_of_transfer(const Card& card, Engine direction, std::uint64_t bytes, bool is_pinned,
                      std::uint64_t page_faults) {
  const auto taking = [&](double rate) { return static_cast<double>(bytes) / rate; };
  const double pinned = taking(card.pinned_bytes_per_ns);
  if (is_pinned)
    return {direction, card.copy_latency_ns + pinned, 1,
            std::max(taking(card.duplex_bytes_per_ns) - pinned, 0.0)};
  const double mapping = card.fresh_page_ns * static_cast<double>(page_faults);
  // The driver moves pageable memory through pinned buffers. Nothing overlaps the last buffer of an
  // upload, or the first of a download.
  const double buffer_share = std::min(1.0, (1 << 20) / static_cast<double>(bytes));
  if (direction == Engine::upload) {
    constexpr double kShareForReading = 0.25;  // such a page needs no memory of its own
    const double last = card.copy_latency_ns + buffer_share * pinned;
    return {.engine = direction,
            .nanoseconds =
                kShareForReading * mapping + taking(card.pageable_upload_bytes_per_ns) + last,
            .after_return_ns = last};
  }
  return {direction, card.copy_latency_ns + mapping +
                         (1 + buffer_share) * taking(card.pageable_download_bytes_per_ns)};
}

Engines::Span Engines::place(const Cost& cost, double ready, double horizon) {
  if (cost.engine == Engine::host || cost.nanoseconds <= 0)
    return {ready, ready + cost.nanoseconds};
  Load& load = loads_.at(static_cast<std::size_t>(cost.engine));
  while (load.size() > 1 && std::next(load.begin())->first <= horizon) load.erase(load.begin());

  const Load& opposite = loads_.at(
      static_cast<std::size_t>(cost.engine == Engine::upload ? Engine::download : Engine::upload));
  const auto from = [&](double start) {
    const bool is_duplex = load_at(opposite, start + cost.nanoseconds / 2) > 0;
    return Span{start, start + cost.nanoseconds + (is_duplex ? cost.duplex_penalty : 0)};
  };
  constexpr double kFull = 1.001;
  Span span = from(ready);
  auto step = load.upper_bound(ready);
  if (step != load.begin()) --step;
  for (; step != load.end() && step->first < span.end; ++step) {
    if (step->second + cost.share > kFull && std::next(step) != load.end())
      span = from(std::max(ready, std::next(step)->first));
  }
  load.emplace(span.end, load_at(load, span.end));
  for (step = load.emplace(span.start, load_at(load, span.start)).first; step->first < span.end;
       ++step)
    step->second += cost.share;
  return span;
}

}  // namespace warplab::sim
