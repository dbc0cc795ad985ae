#include "simulator/model/memory_path.hpp"

#include <bit>

#include "simulator/model/traffic.hpp"

namespace warplab::sim {
namespace {

constexpr double kLoadWindowCycles = 2000;

}  // namespace

MemoryPath::MemoryPath(const Workload& work, const Fitted& fitted)
    : work_(work),
      card_(work.card),
      fitted_(fitted),
      l2_share_(work.sharing_sms / card_.sms),
      cycles_per_dram_byte_(work.sharing_sms / card_.memory_bytes_per_ns() / card_.cycle_ns()),
      l2_latency_(card_.l2_latency_ns / card_.cycle_ns() - card_.l1_latency_cycles +
                  fitted.far_l2_cycles),
      memory_latency_((card_.memory_latency_ns - card_.l2_latency_ns) / card_.cycle_ns() -
                      fitted.far_l2_cycles + fitted.translation_cycles),
      cache_(work.l1_lines),
      misses_in_flight_(static_cast<std::size_t>(card_.misses_in_flight)),
      misses_(work.code.size()) {}

// From 0 up to 1, and the same in every run.
double MemoryPath::random() {
  seed_ = seed_ * 0xd1342543de82ef95 + 1;
  return static_cast<double>(static_cast<std::uint32_t>(seed_ >> 32)) * 0x1p-32;
}

// Returns when the share has got round to the request.
double MemoryPath::use(Share& share, double now, double cycles) const {
  const double elapsed = std::max(now - share.load_at, 0.0);
  share.load = (share.load * kLoadWindowCycles + cycles) / (kLoadWindowCycles + elapsed);
  share.load_at += elapsed;
  share.server.serve(now - fitted_.burst_cycles, cycles);
  return std::max(now, share.server.free_at);
}

// Most waits are short, and a few are three times the mean.
double MemoryPath::queue_cycles(const Share& share, double usual_cycles) {
  const double load = std::min(share.load, 1.0);
  const double luck = random();
  return 3 * luck * luck * usual_cycles * load / (1 - fitted_.queue_steepness * load);
}

LineUse MemoryPath::line_of(const Asker& asker, unsigned index) const {
  LineUse use = asker.lines[index];
  use.line += asker.request.space == Request::Space::local ? asker.local_offset
              : asker.request.is_of_table                  ? 0
                                                           : asker.global_offset;
  if (asker.instruction.is_coalesced) use.sectors = (1U << kSectorsPerLine) - 1;
  return use;
}

Service MemoryPath::serve(const Asker& asker, double now) {
  const TimedInstruction& instruction = asker.instruction;
  const Request& request = asker.request;
  const bool is_ideal = request.space == Request::Space::shared ? instruction.has_no_conflicts
                                                                : instruction.is_coalesced;
  // An instruction passes through L1 even if its predicate is false in every lane.
  const double cycles =
      std::max<double>(is_ideal ? request.least_cycles : request.cycles, card_.wavefront_cycles);
  const double start =
      l1_.serve(now, request.lines > 0 ? cycles + fitted_.lookup_wavefronts : cycles);
  const double delay = (cycles - card_.wavefront_cycles) * (1 + fitted_.conflict_cycles);
  if (request.space == Request::Space::none) return {start, start + fitted_.no_access_cycles};
  if (request.lines == 0) return {start, start + delay + card_.shared_latency_cycles};

  const unsigned lines =
      instruction.is_coalesced
          ? std::min<unsigned>(request.lines, (request.bytes + kLineBytes - 1) / kLineBytes)
          : request.lines;
  const double from_memory =
      use(device_memory_, start, instruction.memory.dram_bytes * cycles_per_dram_byte_);
  moved_bytes_ += instruction.memory.dram_bytes;
  if (instruction.action == Action::store) written_bytes_ += instruction.memory.dram_bytes;
  double end = start + delay;
  if (instruction.action == Action::store || instruction.is_atomic) {
    end = store(asker, lines, start);
    // L2 takes stores only as fast as it can write lines back.
    l1_.free_at = std::max(l1_.free_at, std::max(end, from_memory) - fitted_.store_buffer_cycles);
  }
  if (instruction.action == Action::store) return {start, end + l2_latency_};
  return {start, std::max(end, load(asker, lines, start, from_memory)) + card_.l1_latency_cycles};
}

// Returns when the last line is in L1. The model of L2 says how many of an instruction's lines come
// from device memory, but not which, so that is drawn by lot among the lines that miss L1.
double MemoryPath::load(const Asker& asker, unsigned lines, double start, double from_memory) {
  const MemoryUse& usual = asker.instruction.memory;
  Misses& so_far = misses_[&asker.instruction - work_.code.data()];
  const double missing_l1 = (so_far.lines + lines) / so_far.requests++;
  const double lot = random() * std::max<double>(missing_l1, usual.missed_lines);
  // A line that comes from device memory has missed L1, even if this SM's sample did not see that.
  const bool must_miss = lot > missing_l1;
  double delay_in_memory = 0;
  if (lot < usual.missed_lines + usual.joined_lines) {
    delay_in_memory = (lot < usual.missed_lines ? 1 : fitted_.joined_share) *
                      (from_memory - start + memory_latency_ +
                       queue_cycles(device_memory_, fitted_.memory_queue_cycles +
                                                        fitted_.turnaround_cycles * written_bytes_ /
                                                            std::max(moved_bytes_, 1.0)));
  }

  double end = start;
  for (unsigned index = 0; index < lines; ++index) {
    const LineUse wanted = line_of(asker, index);
    Line uncached;
    Line& line = asker.request.space == Request::Space::past_l1
                     ? uncached
                     : cache_.use(wanted.line, [](const Line&) {});
    const auto sectors = static_cast<unsigned>(wanted.sectors);
    unsigned missing = sectors & ~line.valid;
    so_far.lines += missing != 0 ? 1 : 0;
    if (must_miss) missing = sectors;
    loaded_sectors_ += std::popcount(sectors);
    if (missing != 0) {
      line.valid |= missing;
      line.arrival = std::max(line.arrival, fetch(std::popcount(missing), start, delay_in_memory));
    }
    end = std::max(end, line.arrival);
  }
  return end;
}

double MemoryPath::fetch(unsigned sectors, double start, double delay_in_memory) {
  missed_sectors_ += sectors;
  l1_.serve(start, sectors * fitted_.fill_wavefronts * card_.wavefront_cycles);

  // L1 can wait for only so many lines, and takes no request until it has room for another.
  double& oldest = misses_in_flight_[oldest_miss_];
  if (++oldest_miss_ == misses_in_flight_.size()) oldest_miss_ = 0;
  const double sent = std::max(start, oldest);
  l1_.free_at = std::max(l1_.free_at, sent);

  const double cycles =
      std::max(card_.l2_request_cycles, sectors * kSectorBytes / card_.l2_bytes_per_sm_cycle);
  const double served = std::max(load_link_.serve(sent, cycles / fitted_.link_to_l2),
                                 use(l2_loads_, sent, cycles * l2_share_));
  if (delay_in_memory > 0) {
    const double luck = random();
    delay_in_memory += fitted_.memory_spread_cycles * (3 * luck * luck - 1);
  }
  oldest = std::max(served, start + delay_in_memory) +
           l2_latency_ * (1 + fitted_.latency_spread * (2 * random() - 1)) +
           queue_cycles(l2_loads_, fitted_.l2_queue_cycles);
  miss_cycles_ += oldest - sent;
  return oldest;
}

// Returns when the last line has left the SM. L1 keeps what is stored, and passes all of it on.
double MemoryPath::store(const Asker& asker, unsigned lines, double start) {
  const Request& request = asker.request;
  unsigned sectors = 0;
  for (unsigned index = 0; index < lines; ++index) {
    const LineUse wanted = line_of(asker, index);
    sectors += std::popcount(static_cast<unsigned>(wanted.sectors));
    if (request.turns == 0) cache_.use(wanted.line, [](const Line&) {}).valid |= wanted.sectors;
  }
  const bool fills_sectors =
      asker.instruction.is_coalesced || request.bytes >= sectors * kSectorBytes;
  const double cycles = request.turns > 0
                            ? request.turns * card_.atomic_request_cycles
                            : lines * card_.l2_request_cycles +
                                  sectors * (fills_sectors ? card_.stored_sector_cycles
                                                           : card_.partial_sector_cycles);
  store_link_.serve(start, cycles / fitted_.link_to_l2);
  return std::max(store_link_.free_at,
                  use(l2_stores_, start, cycles * l2_share_ * fitted_.store_factor));
}

// The Tensor Memory Accelerator works beside L1, and keeps no line there.
double MemoryPath::copy_in_bulk(const TimedInstruction& instruction, const Request& request,
                                double now) {
  const double from_memory =
      use(device_memory_, now, instruction.memory.dram_bytes * cycles_per_dram_byte_);
  l1_.busy += request.cycles * card_.wavefront_cycles;
  if (instruction.action == Action::bulk_store) {
    const double cycles =
        request.cycles * (card_.l2_request_cycles + kSectorsPerLine * card_.stored_sector_cycles);
    store_link_.serve(now, cycles / fitted_.link_to_l2);
    const double stored = use(l2_stores_, now, cycles * l2_share_ * fitted_.store_factor);
    return std::max(store_link_.free_at,
                    std::max(stored, from_memory) - fitted_.store_buffer_cycles);
  }
  const double of_line = kLineBytes / card_.l2_bytes_per_sm_cycle;
  load_link_.serve(now, request.cycles * of_line / fitted_.link_to_l2);
  const double served =
      std::max(load_link_.free_at, use(l2_loads_, now, request.least_cycles * of_line * l2_share_));
  const bool misses = random() < instruction.memory.missed_lines + instruction.memory.joined_lines;
  return std::max(served, from_memory + (misses ? memory_latency_ : 0)) + l2_latency_ +
         card_.l1_latency_cycles;
}

void MemoryPath::move_bytes_of(const TimedInstruction& instruction, double now) {
  use(device_memory_, now, instruction.memory.dram_bytes * cycles_per_dram_byte_);
}

double MemoryPath::drained_at() const {
  return std::max(
      {l1_.free_at, store_link_.free_at, l2_stores_.server.free_at, device_memory_.server.free_at});
}

void MemoryPath::add_busy_cycles(Needs& busy) const {
  busy[l1_pipe] += l1_.busy;
  busy[miss_queue] += miss_cycles_ / static_cast<double>(misses_in_flight_.size());
  busy[l2_cache] += std::max(l2_loads_.server.busy, load_link_.busy);
  busy[l2_stores] += std::max(l2_stores_.server.busy, store_link_.busy);
  busy[device_memory] += device_memory_.server.busy;
}

}  // namespace warplab::sim
