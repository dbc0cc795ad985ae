#include "simulator/model/l1_cache.hpp"

#include <algorithm>
#include <numeric>

#include "simulator/model/sectored_cache.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kSampledSms = 2;
constexpr std::uint64_t kRunsOnSm = 4;  // spread over the grid
constexpr std::uint64_t kWavesInRun = 4;
constexpr std::uint64_t kMostRecordedRequests = 1 << 20;

// Shared memory takes its part first.
std::uint64_t l1_lines(const Launch& launch) {
  const Card& card = launch.card;
  const std::uint64_t shared = launch.dynamic_shared_bytes +
                               (card.shared_kib_reserved_per_block << 10) +
                               launch.program.fixed_shared_bytes(launch.kernel);
  return ((card.l1_and_shared_kib << 10) - shared * launch.blocks_per_sm) / kLineBytes;
}

// In each round, each resident warp runs on until it has to wait for L2.
class SmReplay {
 public:
  SmReplay(const Launch& launch, L1Traffic& traffic)
      : slots_(launch.blocks_per_sm), cache_(l1_lines(launch)), traffic_(traffic) {}

  void run(const std::vector<const BlockTrace*>& blocks) {
    std::vector<Resident> residents;
    for (auto next = blocks.begin(); next != blocks.end() || !residents.empty();) {
      for (; next != blocks.end() && residents.size() < slots_; ++next)
        residents.emplace_back((*next)->warps.begin(), (*next)->warps.end());
      ++round_;
      for (Resident& block : residents) {
        std::erase_if(block, [](const Requests& warp) { return warp.empty(); });
        for (Requests& warp : block) take_turn(warp);
      }
      std::erase_if(residents, [](const Resident& block) { return block.empty(); });
    }
  }

 private:
  using Requests = std::span<const L1Request>;  // that a warp has still to make
  using Resident = std::vector<Requests>;

  struct Line {
    Mask valid = 0;
    std::uint32_t last_miss = 0;    // the round
    std::uint32_t last_waiter = 0;  // the turn
  };

  void take_turn(Requests& warp) {
    ++turn_;
    bool waits = false;
    do {
      const L1Request& first = warp.front();
      unsigned awaited = 0;
      do {
        awaited += serve(warp.front()) ? 1 : 0;
        warp = warp.subspan(1);
      } while (!warp.empty() && !warp.front().starts_request);
      L1Traffic::Load& load = traffic_.loads[first.pc];
      ++load.requests;
      load.waiting_requests += awaited > 0 ? 1 : 0;
      load.awaited_lines += awaited;
      waits = waits || awaited > 0;
    } while (!warp.empty() && !(waits && warp.front().starts_group));
  }

  // Returns whether the warp has to wait for L2.
  bool serve(const L1Request& request) {
    Line uncached;
    Line& line = request.kind == L1Request::Kind::past_l1
                     ? uncached
                     : cache_.use(request.line, [](const Line&) {});
    const Mask missing = request.sectors & ~line.valid;
    line.valid |= missing;
    if (request.kind == L1Request::Kind::store) return false;
    traffic_.loaded_sectors += lane_count(request.sectors);
    ++traffic_.lines_by_missed_sectors[lane_count(missing)];
    if (missing != 0) line.last_miss = round_;
    const bool has_waited = std::exchange(line.last_waiter, turn_) == turn_;
    return missing != 0 || (line.last_miss == round_ && !has_waited);
  }

  std::size_t slots_;
  SectoredCache<Line> cache_;
  L1Traffic& traffic_;
  std::uint32_t round_ = 0;
  std::uint32_t turn_ = 0;
};

}  // namespace

double L1Traffic::missed_sectors() const {
  double sectors = 0;
  for (unsigned count = 1; count <= kSectorsPerLine; ++count)
    sectors += count * lines_by_missed_sectors[count];
  return sectors;
}

double L1Traffic::missed_lines() const {
  return std::accumulate(lines_by_missed_sectors.begin() + 1, lines_by_missed_sectors.end(), 0.0);
}

L1Sample::L1Sample(const Launch& launch, std::uint64_t running)
    : sms_(std::min<std::uint64_t>(launch.card.sms, running)),
      run_length_(kWavesInRun * launch.blocks_per_sm) {
  const std::uint64_t on_sm = (running + sms_ - 1) / sms_;
  runs_apart_ = (on_sm - 1) / (kRunsOnSm * run_length_) + 1;
  most_requests_ = kMostRecordedRequests / kSampledSms / std::min(on_sm, kRunsOnSm * run_length_) /
                   launch.warps_per_block();
}

// A card deals its first blocks out to the SMs in turn, and later ones in much the same way.
bool L1Sample::has(std::uint64_t block) const {
  const std::uint64_t sm = block % sms_;
  return (sm == sms_ / 4 || sm == 2 * sms_ / 3) && block / sms_ / run_length_ % runs_apart_ == 0;
}

L1Traffic replay_on_l1(std::vector<BlockTrace> blocks, const Launch& launch) {
  std::ranges::sort(blocks, {}, &BlockTrace::block);
  std::map<std::uint64_t, std::vector<const BlockTrace*>> by_sm;
  for (const BlockTrace& trace : blocks) by_sm[trace.block % launch.card.sms].push_back(&trace);
  L1Traffic traffic;
  for (const auto& [sm, traces] : by_sm) SmReplay(launch, traffic).run(traces);
  return traffic;
}

}  // namespace warplab::sim
