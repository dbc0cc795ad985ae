#include "simulator/model/l2_cache.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kMostSampledRequests = 1 << 17;
constexpr std::uint64_t kFewestSampledRequests = 1 << 11;

constexpr std::uint64_t largest_hash(unsigned halvings) { return ~std::uint64_t{0} >> halvings; }

// Device memory moves half a line, two sectors, at a time.
Mask whole_halves(Mask sectors) {
  return ((sectors & 3) != 0 ? 3 : 0) | ((sectors & 12) != 0 ? 12 : 0);
}

void move(unsigned sectors, bool is_scattered, double& total, double& scattered) {
  const unsigned bytes = (sectors + 1) / 2 * 2 * kSectorBytes;
  total += bytes;
  if (is_scattered && bytes < kLineBytes) scattered += bytes;
}

// What L1 serves never comes to L2, and that is first of all what a block has used before.
void drop_l1_hits(std::vector<LineRequest>& requests, double hit_rate) {
  double loaded = 0;
  double repeated = 0;
  for (const LineRequest& request : requests) {
    loaded += request.reads ? lane_count(request.sectors) : 0;
    repeated += request.is_repeat ? lane_count(request.sectors) : 0;
  }
  double owed = 0;
  std::erase_if(requests, [&](const LineRequest& request) {
    if (!request.is_repeat || (owed += std::min(hit_rate * loaded / repeated, 1.0)) < 1)
      return false;
    --owed;
    return true;
  });
}

}  // namespace

void L2Sample::count(unsigned rarity, std::uint64_t requests) {
  by_rarity_[rarity] += requests;
  if (rarity >= halvings_) wanted_ += requests;
  if (wanted_ <= kMostSampledRequests) return;
  while (wanted_ > kMostSampledRequests && halvings_ + 1 < by_rarity_.size())
    wanted_ -= by_rarity_[halvings_++];
  drop_commoner_than(halvings_);
}

void L2Sample::drop_commoner_than(unsigned halvings) {
  std::erase_if(requests_, [&](const LineRequest& request) {
    return hash_of_line(request.line) > largest_hash(halvings);
  });
}

void L2Sample::add(const L2Sample& other) {
  requests_.insert(requests_.end(), other.requests_.begin(), other.requests_.end());
  for (unsigned rarity = 0; rarity < by_rarity_.size(); ++rarity)
    count(rarity, other.by_rarity_[rarity]);
}

L2Cache::L2Cache(const Card& card)
    : bytes_(std::uint64_t{card.l2_mib} << 20),
      usable_lines_(card.l2_usable_share * static_cast<double>(bytes_) / kLineBytes),
      cache_(static_cast<std::uint64_t>(usable_lines_)) {}

void L2Cache::write_back(const Line& line, MemoryTraffic& traffic) {
  Mask written = 0;
  Mask in_part = 0;
  for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
    if (line.written_bytes[sector] > 0) written |= lane_bit(sector);
    if (line.written_bytes[sector] > 0 && !has_lane(line.valid, sector))
      in_part |= lane_bit(sector);
  }
  // The rest of a sector that was written only in part has to be read first.
  move(lane_count(in_part), true, traffic.read_bytes, traffic.scattered_bytes);
  move(lane_count(written), line.is_scattered, traffic.written_bytes, traffic.scattered_bytes);
}

void L2Cache::serve(const LineRequest& request, std::uint16_t round, MemoryTraffic& traffic) {
  Line& line = cache_.use(request.line, [&](const Line& old) { write_back(old, traffic); });
  line.is_scattered = request.is_scattered;
  const Mask missing = request.reads ? request.sectors & ~line.valid : 0;
  if (request.reads) {
    MemoryTraffic::Load& load = traffic.loads[request.pc];
    load.joined += missing == 0 && line.last_miss == round && !request.is_repeat ? 1 : 0;
    if (missing != 0) {
      const unsigned sectors = lane_count(whole_halves(missing));
      ++load.missed;
      move(sectors, request.is_scattered, load.bytes, load.scattered_bytes);
      move(sectors, request.is_scattered, traffic.read_bytes, traffic.scattered_bytes);
      traffic.missed_sectors += lane_count(missing);
      line.valid |= whole_halves(missing);
      line.last_miss = round;
    }
  }
  for (const unsigned sector : BitsOf{request.written_bytes > 0 ? Mask{request.sectors} : 0}) {
    std::uint8_t& bytes = line.written_bytes[sector];
    bytes =
        static_cast<std::uint8_t>(std::min<unsigned>(bytes + request.written_bytes, kSectorBytes));
    if (bytes == kSectorBytes) line.valid |= lane_bit(sector);
  }
}

// The blocks that did not run would push these lines out, unless all of the grid's lines fit.
void L2Cache::evict_for_other_blocks(double grid_scale, MemoryTraffic& traffic) {
  MemoryTraffic of_all;
  double lines = 0;
  cache_.drop(0, largest_hash(halvings_), [&](const Line& line) {
    write_back(line, of_all);
    lines += line.valid != 0 || line.written_bytes != Line().written_bytes ? 1 : 0;
  });
  const double lines_of_grid = grid_scale * std::ldexp(lines, static_cast<int>(halvings_));
  const double share = 1 - usable_lines_ / std::max(lines_of_grid, usable_lines_);
  traffic.read_bytes += share * of_all.read_bytes;
  traffic.written_bytes += share * of_all.written_bytes;
  traffic.scattered_bytes += share * of_all.scattered_bytes;
}

MemoryTraffic L2Cache::replay(L2Sample sample, std::uint64_t resident, double l1_hit_rate,
                              double grid_scale) {
  // Only the sets that the last launch sampled know what it left behind.
  unsigned halvings = std::max(sample.halvings_, halvings_);
  const auto requests = [&] {
    return std::accumulate(sample.by_rarity_.begin() + halvings, sample.by_rarity_.end(),
                           std::uint64_t{0});
  };
  while (halvings > sample.halvings_ && requests() < kFewestSampledRequests) --halvings;
  if (halvings < halvings_)
    cache_.drop(largest_hash(halvings_), largest_hash(halvings), [](const Line&) {});
  halvings_ = halvings;

  sample.drop_commoner_than(halvings);
  std::ranges::stable_sort(sample.requests_, {}, [&](const LineRequest& request) {
    return std::tuple(request.block / resident, request.step, request.block);
  });
  MemoryTraffic traffic;
  for (const LineRequest& request : sample.requests_)
    traffic.loads[request.pc].asked += request.reads ? 1 : 0;
  drop_l1_hits(sample.requests_, l1_hit_rate);
  std::pair<std::uint64_t, std::uint32_t> now;
  for (const LineRequest& request : sample.requests_) {
    if (const std::pair when(request.block / resident, request.step);
        std::exchange(now, when) != when)
      ++round_;
    serve(request, round_, traffic);
  }
  if (grid_scale > 1) evict_for_other_blocks(grid_scale, traffic);
  for (const auto& [op, load] : traffic.loads) {
    traffic.loaded_bytes += load.bytes;
    traffic.scattered_loaded_bytes += load.scattered_bytes;
  }
  for (double* figure :
       {&traffic.loaded_bytes, &traffic.scattered_loaded_bytes, &traffic.read_bytes,
        &traffic.written_bytes, &traffic.scattered_bytes, &traffic.missed_sectors})
    *figure = std::ldexp(*figure, static_cast<int>(halvings));
  return traffic;
}

void L2Cache::note_transfer(std::uint64_t bytes) {
  if (bytes < bytes_) return;
  cache_.drop(0, largest_hash(0), [](const Line&) {});
  halvings_ = 0;
  kernels_.clear();
}

}  // namespace warplab::sim
