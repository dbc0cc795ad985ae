#include "simulator/model/follower.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "simulator/model/instruction_timing.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

// As the end of a route: any block at which a thread can end.
constexpr std::uint32_t kAnyExit = kNoIndex;

bool can_exit(const BasicBlock& block) { return block.instructions.back().opcode() == "EXIT"; }

}  // namespace

WarpFollower::WarpFollower(const CodeMap& map, const Card& card)
    : map_(map),
      wavefront_cycles_(static_cast<float>(card.wavefront_cycles)),
      followed_(map.ptx.size()) {
  for (const BasicBlock& block : map.blocks) {
    std::vector<Source>& sources = sources_.emplace_back();
    std::map<std::uint32_t, unsigned> bytes_so_far;  // by operation
    for (const MachineInstruction& instruction : block.instructions) {
      if (!takes_request(instruction)) continue;
      Source& source = sources.emplace_back(Source{.is_predicated = instruction.is_predicated});
      if (const PtxIndex::Entry* origin = map.ptx.performed_by(instruction)) {
        source.op = origin->access;
        const Op& op = map.ptx.op(origin->number);
        // If ptxas has cut the access into narrower ones, the first of them stands for all.
        unsigned& bytes = bytes_so_far[origin->access];
        if (bytes % std::max(op.access_bytes(), 1U) != 0) source.op.reset();
        bytes += instruction.access_bytes();
        if (op.is_piece)
          source.pieces =
              std::max(instruction.access_bytes() / std::max(op.access_bytes(), 1U), 1U);
        if (const PtxIndex::Entry* store = map.ptx.store_of_copy(*origin))
          source.copy_store = store->access;
      } else if (instruction.is_one_of({"LDL", "STL"})) {
        source.spill_word = instruction.literal / 4;
        source.spill_words = std::max(instruction.access_bytes() / 4, 1U);
      }
    }
  }
}

WarpPath WarpFollower::follow(const WarpRecord& record) {
  record_ = &record;
  last_block_.reset();
  copies_ahead_.assign(map_.versions.size(), 0);
  rounds_.assign(map_.blocks.size(), 0);
  look_ahead(record);
  const auto visits = static_cast<std::uint32_t>(record.visits.size());
  for (std::uint32_t index = 0; index < visits; ++index) visit(index);
  if (last_block_ && !record.is_full && !can_exit(map_.blocks[*last_block_]))
    pass_through(route(*last_block_, kAnyExit), visits - 1);
  return std::exchange(path_, {});
}

void WarpFollower::look_ahead(const WarpRecord& record) {
  first_access_.assign(map_.ptx.size(), kNoIndex);
  next_access_.resize(record.accesses.size());
  for (auto index = static_cast<std::uint32_t>(record.accesses.size()); index-- > 0;)
    next_access_[index] = std::exchange(first_access_[record.accesses[index].op], index);

  // Going backwards, this has the loops around the visit, each with the visit at which it ends.
  struct OpenLoop {
    const PtxIndex::Entry* inside;
    std::uint32_t last_visit;
  };
  std::vector<OpenLoop> loops;
  std::vector<std::uint32_t> latest(map_.ptx.size(), kNoIndex);
  next_visit_.resize(record.visits.size());
  rounds_left_.resize(record.visits.size());
  for (auto index = static_cast<std::uint32_t>(record.visits.size()); index-- > 0;) {
    const PtxIndex::Entry& segment = map_.ptx[record.visits[index].segment];
    while (!loops.empty() && (segment.number < loops.back().inside->loop_start ||
                              segment.number >= loops.back().inside->loop_end))
      loops.pop_back();
    if (segment.loop_depth > (loops.empty() ? 0 : loops.back().inside->loop_depth))
      loops.push_back({&segment, index});
    const std::uint32_t next = next_visit_[index] = std::exchange(latest[segment.number], index);
    rounds_left_[index] =
        !loops.empty() && next <= loops.back().last_visit ? rounds_left_[next] + 1 : 1;
  }
}

void WarpFollower::visit(std::uint32_t index) {
  const std::uint32_t segment = record_->visits[index].segment;
  ++followed_[segment].visits;
  for (const std::uint32_t part : map_.segments[segment].parts) {
    if (copies_ahead_[part] > 0) {
      --copies_ahead_[part];
      continue;
    }
    const Version& version = choose_version(part, rounds_left_[index]);
    // With no route, other lanes of the warp are taking their side of a branch.
    if (last_block_) pass_through(route(*last_block_, version.block), index);
    run_block(version.block, index, version.copies);
    copies_ahead_[part] += version.copies - 1;
  }
}

// A round of an unrolled loop goes on to its end. A new round is of the most unrolled loop that
// there are enough rounds left for.
const Version& WarpFollower::choose_version(std::uint32_t part, std::uint32_t rounds_left) {
  const Versions& versions = map_.versions[part];
  if (versions.size() == 1 || !last_block_) return versions.front();
  const std::uint32_t last = *last_block_;
  return *std::ranges::max_element(versions, {}, [&](const Version& version) {
    const BasicBlock& block = map_.blocks[version.block];
    const Route& way = route(last, version.block);
    const bool goes_on = way && version.block > last && block.loop &&
                         block.loop == map_.blocks[last].loop &&
                         version.copies_in_round > version.copies;
    const auto copies = static_cast<int>(version.copies_in_round);
    return std::tuple(goes_on, version.copies_in_round <= rounds_left ? copies : -copies,
                      way ? -static_cast<int>(way->size()) : std::numeric_limits<int>::min());
  });
}

// The shortest way by which a warp comes from one block to another with nothing that the PTX would
// have shown. It branches back only to a loop around its goal. A route to an exit includes the
// exit.
const WarpFollower::Route& WarpFollower::route(std::uint32_t from, std::uint32_t to) {
  const auto [entry, is_new] = routes_.try_emplace({from, to});
  if (!is_new) return entry->second;
  std::map<std::uint32_t, std::uint32_t> came_from;
  for (std::deque<std::uint32_t> open{from}; !open.empty(); open.pop_front()) {
    const std::uint32_t block = open.front();
    for (const std::uint32_t next : map_.blocks[block].successors) {
      if (next <= block && (to > from || next > to)) continue;
      const bool is_passable = !map_.is_observable[next] && next != from;
      if (next == to || (to == kAnyExit && is_passable && can_exit(map_.blocks[next]))) {
        std::vector<std::uint32_t> between;
        if (to == kAnyExit) between.push_back(next);
        for (std::uint32_t at = block; at != from; at = came_from[at]) between.push_back(at);
        return entry->second = std::vector(between.rbegin(), between.rend());
      }
      if (is_passable && came_from.try_emplace(next, block).second) open.push_back(next);
    }
  }
  return entry->second;
}

void WarpFollower::pass_through(const Route& route, std::uint32_t index) {
  if (!route) return;
  for (const std::uint32_t block : *route) {
    run_block(block, index, 1);
    if (const std::optional<std::uint32_t> part = map_.part_of_block[block]) {
      const auto version = std::ranges::find(map_.versions[*part], block, &Version::block);
      copies_ahead_[*part] = std::max(copies_ahead_[*part], version->copies);
    }
  }
}

void WarpFollower::run_block(std::uint32_t block, std::uint32_t index, unsigned copies) {
  const WarpRecord::Visit& visit = record_->visits[index];
  path_.steps.push_back({block, rounds_[block]++, visit.active_lanes, visit.tail_lanes});
  ++followed_[visit.segment].block_runs[block];
  last_block_ = block;

  // A predicated instruction may have no access in this round, and must not take the next round's.
  std::uint32_t next_round = index;
  for (unsigned copy = 0; copy < copies && next_round != kNoIndex; ++copy)
    next_round = next_visit_[next_round];
  for (const Source& source : sources_[block])
    path_.requests.push_back(take_request(source, source.is_predicated ? next_round : kNoIndex));
}

Request WarpFollower::take_request(const Source& source, std::uint32_t before_visit) {
  Request request;
  if (source.spill_words > 0) {
    // The threads' stacks are interleaved word by word, so each word of a warp is one line.
    for (unsigned word = 0; word < source.spill_words; ++word)
      path_.lines.push_back({source.spill_word + word, 15});
    const float cycles = static_cast<float>(source.spill_words) * wavefront_cycles_;
    return {.cycles = cycles,
            .least_cycles = cycles,
            .bytes = static_cast<std::uint16_t>(4 * kLanes * source.spill_words),
            .lines = static_cast<std::uint8_t>(source.spill_words),
            .space = Request::Space::local};
  }
  for (unsigned piece = 0; source.op && piece < source.pieces; ++piece)
    take_access(*source.op, before_visit, request);
  if (source.copy_store) {
    // The bytes enter shared memory as they pass through L1, so the slower of the two counts.
    Request store;
    take_access(*source.copy_store, before_visit, store);
    request.cycles = std::max(request.cycles, store.cycles);
  }
  return request;
}

void WarpFollower::take_access(std::uint32_t op, std::uint32_t before_visit, Request& request) {
  std::uint32_t& index = first_access_[op];
  if (index == kNoIndex || record_->accesses[index].visit >= before_visit) return;
  const WarpRecord::Access& access = record_->accesses[index];
  index = next_access_[index];
  const Request earlier = std::exchange(request, access.request);
  request.cycles += earlier.cycles;
  request.least_cycles += earlier.least_cycles;
  request.bytes += earlier.bytes;
  request.lines += earlier.lines;
  const auto first = record_->lines.begin() + access.first_line;
  path_.lines.insert(path_.lines.end(), first, first + access.request.lines);
}

}  // namespace warplab::sim
