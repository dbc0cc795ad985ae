#include "simulator/model/requests.hpp"

namespace warplab::sim {
namespace {

// The constant cache nearest to a warp.
constexpr std::uint64_t kConstantCacheBytes = 2 << 10;
constexpr std::uint64_t kConstantLineBytes = 64;

// What a run of addresses costs L1 for reaching into one more line, on average, by Nsight Compute.
constexpr double kStraddleWavefronts = 0.25;

constexpr unsigned kLinesLookedUpInCycle = 4;

struct WarpAccess {
  const BatchAccess& whole;
  unsigned warp;
  const AccessCode& code;
  const Card& card;

  const Op& op() const { return *whole.step.op; }
  Mask mask() const { return whole.step.masks[warp]; }
  unsigned bytes() const { return lane_count(mask()) * op().access_bytes(); }
};

Request request_of(const WarpAccess& access, Request::Space space, double cycles, double least) {
  return {.cycles = static_cast<float>(cycles),
          .least_cycles = static_cast<float>(std::min(least, cycles)),
          .bytes = static_cast<std::uint16_t>(access.bytes()),
          .space = space};
}

Request global_request(const WarpAccess& access, WarpRecord& record) {
  const auto& [whole, warp, code, card] = access;
  unsigned lines = 0;
  unsigned sectors = 0;
  for_each_line(whole, warp, [&](std::uint64_t line, Mask wanted) {
    ++lines;
    sectors += lane_count(wanted);
    record.lines.push_back({line, wanted});
  });
  const unsigned filled = std::clamp(access.bytes() / kLineBytes, 1U, lines);
  const double wavefronts = std::max<double>(global_wavefronts(whole, warp, lines),
                                             whole.pattern.shape == AddressPattern::Shape::scattered
                                                 ? 0
                                                 : filled + kStraddleWavefronts * (lines - filled));
  const Op& op = access.op();
  const bool is_cached = op.ordering == Ordering::plain && op.kind != Kind::atomic;
  Request request = request_of(access, is_cached ? Request::Space::global : Request::Space::past_l1,
                               wavefronts * card.wavefront_cycles, filled * card.wavefront_cycles);
  request.lines = static_cast<std::uint8_t>(lines);
  request.is_of_table = op.kind == Kind::load && whole.region.bytes <= kTableBytes && sectors == 1;
  if (op.kind == Kind::atomic) {
    const bool is_merged = code.merges_lanes && distinct_addresses(whole, warp).count == 1;
    for_each_atomic_sector(whole, warp, is_merged,
                           [&](std::uint64_t, unsigned turns) { request.turns += turns; });
  } else if (is_cached) {
    const std::uint64_t first =
        whole.region.address + whole.offset(warp, first_lane(access.mask()));
    request.is_of_stored = std::ranges::count(record.latest_stores, first) > 0;
    if (op.kind == Kind::store && !request.is_of_stored) {
      std::shift_right(record.latest_stores.begin(), record.latest_stores.end(), 1);
      record.latest_stores.front() = first;
    }
  }
  return request;
}

Request shared_request(const WarpAccess& access) {
  const auto& [whole, warp, code, card] = access;
  if (access.op().kind == Kind::atomic) {
    const unsigned turns = code.merges_lanes
                               ? shared_wavefronts(whole, warp, whole.pattern.bytes).taken
                               : most_lanes_on_a_bank(whole, warp);
    const double cycles = code.is_loop ? card.atomic_loop_cycles : card.wavefront_cycles;
    return request_of(access, Request::Space::shared, turns * cycles, cycles);
  }
  const auto [taken, fewest] =
      shared_wavefronts(whole, warp, std::max<unsigned>(code.bytes, whole.pattern.bytes));
  return request_of(access, Request::Space::shared, taken * card.wavefront_cycles,
                    fewest * card.wavefront_cycles);
}

// The threads' stacks are interleaved word by word, so each word that a warp uses is a line.
Request local_request(const WarpAccess& access, WarpRecord& record) {
  const std::size_t first = record.lines.size();
  const unsigned words = std::max(access.op().access_bytes() / 4, 1U);
  for (const unsigned lane : BitsOf{access.mask()}) {
    for (unsigned word = 0; word < words; ++word) {
      const std::uint64_t line = (access.whole.low.of(access.warp)[lane] / 4 + word) % (1 << 20);
      auto use = std::find_if(record.lines.begin() + static_cast<std::ptrdiff_t>(first),
                              record.lines.end(),
                              [&](const LineUse& other) { return other.line == line; });
      if (use == record.lines.end()) use = record.lines.insert(use, {line, 0});
      use->sectors |= lane_bit(lane * kSectorsPerLine / kLanes);
    }
  }
  const auto lines = static_cast<unsigned>(record.lines.size() - first);
  const unsigned lookups =
      std::max((lines + kLinesLookedUpInCycle - 1) / kLinesLookedUpInCycle, words);
  Request request =
      request_of(access, Request::Space::local, lookups * access.card.wavefront_cycles,
                 words * access.card.wavefront_cycles);
  request.lines = static_cast<std::uint8_t>(lines);
  return request;
}

Request constant_request(const WarpAccess& access) {
  const auto& [whole, warp, code, card] = access;
  Distinct wanted = distinct_addresses(whole, warp);
  const unsigned words = std::max({unsigned{code.bytes}, access.op().access_bytes(), 4U}) / 4;
  // If all lanes want one address, two words come at once.
  const double least = std::max(words / 2, 1U) * card.constant_address_cycles;
  double cycles = wanted.count == 1 ? least : wanted.count * words * card.constant_address_cycles;
  if (wanted.count > 1 && whole.region.bytes > kConstantCacheBytes) {
    const std::span lines(wanted.values.data(), wanted.count);
    for (std::uint64_t& address : lines) address /= kConstantLineBytes;
    std::ranges::sort(lines);
    const auto count = static_cast<double>(std::unique(lines.begin(), lines.end()) - lines.begin());
    const double miss_rate =
        1 - static_cast<double>(kConstantCacheBytes) / static_cast<double>(whole.region.bytes);
    cycles = std::max(cycles, count * miss_rate * card.constant_miss_cycles);
  }
  return request_of(access, Request::Space::constant, cycles, least);
}

}  // namespace

void record_access(const BatchAccess& access, unsigned warp, const CodeMap& code,
                   WarpRecord& record) {
  const std::uint32_t op = access.step.pc() - code.ptx.first_pc();
  const WarpAccess own{access, warp, code.accesses[op], access.step.block().launch->card};
  const auto first_line = static_cast<std::uint32_t>(record.lines.size());
  const Space space = access.region.space;
  const Request request = space == Space::global   ? global_request(own, record)
                          : space == Space::shared ? shared_request(own)
                          : space == Space::local  ? local_request(own, record)
                                                   : constant_request(own);
  record.accesses.push_back({code.ptx[op].access,
                             static_cast<std::uint32_t>(record.visits.size() - 1), first_line,
                             request});
}

}  // namespace warplab::sim
