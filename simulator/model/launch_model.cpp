#include "simulator/model/launch_model.hpp"

#include <algorithm>
#include <map>

#include "simulator/model/bound.hpp"
#include "simulator/model/instruction_timing.hpp"
#include "simulator/model/trials.hpp"

namespace warplab::sim {
namespace {

// Launches of one kernel whose times are within this factor count as of the same length.
constexpr double kSameLength = 1.5;

using LinesOfSource = std::map<SourceLine, LineCounters>;

double flop_of(const Op& op) {
  const Instruction& instruction = op.instruction;
  if (op.is_auxiliary || !instruction.type.is_float() || instruction.type.bytes < 4) return 0;
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::fma || opcode == Opcode::mad) return 2;
  return opcode == Opcode::add || opcode == Opcode::sub || opcode == Opcode::mul ? 1 : 0;
}

bool uses_doubles(const Op& op) {
  const auto is_double = [](const Type& type) { return type.is_float() && type.is_wide(); };
  return op.kind == Kind::compute && !op.is_auxiliary && op.instruction.opcode != Opcode::mov &&
         (is_double(op.instruction.type) || is_double(op.instruction.source_type));
}

// For one instruction that runs at each visit.
Counters lanes_of(const LaunchCounts::Visits& visits) {
  const auto count = static_cast<double>(visits.count);
  const auto active = static_cast<double>(visits.active_lanes);
  const auto tail = static_cast<double>(visits.tail_lanes);
  return {.instructions = count,
          .active_lanes = active,
          .divergent_lanes = kLanes * count - active - tail,
          .tail_lanes = tail};
}

void count_operations(LinesOfSource& lines, const CodeMap& code, const LaunchCounts& counts,
                      double scale) {
  for (std::uint32_t number = 0; number < code.ptx.size(); ++number) {
    const Op& op = code.ptx.op(number);
    const LaunchCounts::Visits& visits = counts.visits[code.ptx[number].segment];
    if (code.ptx[number].function == nullptr || visits.count == 0 ||
        (op.is_auxiliary && !op.is_piece))
      continue;
    const auto count = static_cast<double>(visits.count);
    const auto active = static_cast<double>(visits.active_lanes);
    Counters counters = counts.accesses[number];
    counters.ptx_instructions = op.is_auxiliary ? 0 : count;
    counters.flop = active * flop_of(op);
    counters.double_instructions = uses_doubles(op) ? count : 0;
    counters.printf_calls = op.prints ? active : 0;
    counters.tensor_multiplications = count * op.product.multiplications();
    counters.texture_requests = op.kind == Kind::texture ? count : 0;
    counters.barriers = op.kind == Kind::barrier ? count : 0;
    if (code.blocks.empty() && !op.is_auxiliary) counters.add(lanes_of(visits));
    lines[op.source].counters.add(counters, scale);
  }
}

// How often each block of machine code runs for one visit to the segment.
std::map<std::uint32_t, double> runs_for_visit(const CodeMap& code, std::uint32_t segment,
                                               const FollowedSegment& followed) {
  std::map<std::uint32_t, double> runs;
  for (const auto& [block, count] : followed.block_runs) runs[block] = count / followed.visits;
  if (followed.visits > 0) return runs;
  for (const std::uint32_t part : code.segments[segment].parts)
    runs[code.main_version(part).block] = 1.0 / code.main_version(part).copies;
  return runs;
}

void count_instructions(LinesOfSource& lines, const CodeMap& code, const LaunchCounts& counts,
                        const BuiltWorkload& built, double scale) {
  const Workload& work = built.work;
  for (std::uint32_t segment = 0; segment < code.ptx.size(); ++segment) {
    if (counts.visits[segment].count == 0) continue;
    const Counters of_one = lanes_of(counts.visits[segment]);
    for (const auto& [block, runs] : runs_for_visit(code, segment, built.followed[segment])) {
      for (std::uint32_t i = work.block_starts[block]; i < work.block_starts[block + 1]; ++i) {
        const TimedInstruction& instruction = work.code[i];
        const Op& op = code.ptx.op(instruction.op);
        const double count = scale * runs * of_one.instructions;
        Counters& counters = lines[op.source].counters;
        counters.add(of_one, scale * runs);
        counters.load_store_instructions += uses_load_store_unit(instruction) ? count : 0;
        counters.local_requests += instruction.is_local ? count : 0;
        counters.spill_requests += instruction.is_local && op.space != Space::local ? count : 0;
        counters.division_instructions += instruction.is_division ? count : 0;
      }
    }
  }
}

// A line gets the share of the time that its instructions have of all the warps' cycles.
void share_out_time(LinesOfSource& lines, LaunchProfile& profile, const CodeMap& code,
                    const Workload& work, const LaunchTime& time) {
  for (std::size_t i = 0; i < work.code.size(); ++i) {
    if (time.sm.stalls[i].total() == 0) continue;
    lines[code.ptx.op(work.code[i].op).source].stalls.add(time.sm.stalls[i], time.samples_in_grid);
    profile.stalls.add(time.sm.stalls[i], time.samples_in_grid);
  }
  for (auto& [source, line] : lines)
    line.microseconds =
        profile.microseconds * line.stalls.total() / std::max(profile.stalls.total(), 1.0);
}

void describe_time(LaunchProfile& profile, const Workload& work, const LaunchTime& time) {
  const Card& card = work.card;
  profile.microseconds = time.microseconds();
  profile.atomic_microseconds = work.atomics_ns / 1e3;
  profile.start_microseconds =
      profile.blocks / card.sms * card.block_start_cycles * card.cycle_ns() / 1e3;
  profile.idle_card_share = time.grid.idle_share;
  profile.idle_warp_share = 1 - work.grid->mean.mean_warp_end / work.grid->mean.length;
  profile.longest_block = work.grid->longest_length / work.grid->mean.length;
  profile.achieved_occupancy = time.achieved_occupancy;
  profile.waits_for_loads =
      time.sm.long_waits * time.samples_in_grid / profile.blocks / work.warps_per_block;
  profile.l1_hit_rate = time.sm.l1_hit_rate;
  // Only the SMs that have a block count: for L2 and the memory, their shares make up the whole.
  const double sms = std::min<double>(card.sms, profile.blocks);
  for (std::size_t unit = 0; unit < kUnits; ++unit) {
    profile.busy.shares[unit] = time.sm.busy[unit] * card.cycle_ns() * time.samples_in_grid /
                                (unit == device_memory ? work.sharing_sms : sms) /
                                (1e3 * profile.microseconds);
  }
  name_bound(profile, card, work.printing_ns / 1e3);
}

void describe_first_blocks(LaunchProfile& profile, const CardRun& run,
                           const std::vector<std::vector<double>>& warp_ends) {
  for (std::size_t i = 0; i < warp_ends.size(); ++i) {
    const double start = run.spans[i].start;
    const double length = run.spans[i].end - start;
    const double stretch = length / std::ranges::max(warp_ends[i]);
    BlockTimes times{static_cast<double>(i),
                     start / 1e3,
                     {},
                     std::max(length * (1 - run.spans[i].working_share), 0.0) / 1e3};
    for (const double end : warp_ends[i]) times.warp_ends.push_back((start + stretch * end) / 1e3);
    profile.first_blocks.push_back(std::move(times));
  }
}

// The model of L2 needs this before the launch can be timed, so it comes from a short run.
double first_l1_hit_rate(const Workload& work) {
  constexpr double kInstructions = 100e3;
  return run_sm(work, {.blocks = *work.sample, .most_instructions = kInstructions}, {}).l1_hit_rate;
}

// A cause's line is the one to whose instructions its trial gave most of the blame.
Saving saving_of(const TrialResult& trial, const Program& program, const CodeMap& code,
                 const Workload& work) {
  Saving saving{.cause = std::string(name_of(trial.cause)), .microseconds = trial.saved_ns / 1e3};
  std::map<SourceLine, double> blame;
  for (const auto& [instruction, weight] : trial.blame)
    blame[code.ptx.op(work.code[instruction].op).source] += weight;
  if (blame.empty()) return saving;
  const SourceLine worst = std::ranges::max_element(blame, {}, [](const auto& line) {
                             return std::pair(!line.first.is_library, line.second);
                           })->first;
  saving.file = program.files[worst.file];
  saving.line = static_cast<int>(worst.line);
  return saving;
}

}  // namespace

std::vector<Saving> LaunchModel::savings_of(const Launch& launch, const CodeMap& code,
                                            const BuiltWorkload& built, const LaunchTime& time,
                                            Trials trials) {
  const double microseconds = time.microseconds();
  const auto [first, end] = tried_.equal_range(&launch.kernel);
  auto same = std::find_if(first, end, [&](const auto& tried) {
    const double ratio = microseconds / tried.second.microseconds;
    return ratio < kSameLength && ratio > 1 / kSameLength;
  });
  if (same == end) {
    same = tried_.insert({&launch.kernel, {microseconds, {}}});
    for (const TrialResult& trial :
         try_causes(built.work, built.usage, time, trials.crew, trials.cores))
      same->second.savings.push_back(saving_of(trial, launch.program, code, built.work));
  }
  std::vector<Saving> savings = same->second.savings;
  for (Saving& saving : savings) saving.microseconds *= microseconds / same->second.microseconds;
  return savings;
}

LaunchModel::Result LaunchModel::model(const Launch& launch, const CodeMap& code,
                                       Profiler::Result gathered, std::optional<Trials> trials) {
  LaunchCounts& counts = gathered.counts;
  Result result{{.kernel = launch.name,
                 .blocks = static_cast<double>(launch.grid.count()),
                 .block_threads = static_cast<double>(launch.block.count()),
                 .resident_blocks = static_cast<double>(launch.resident_blocks()),
                 .is_cut_short = gathered.is_cut_short,
                 .is_from_machine_code = !code.blocks.empty()}};
  LaunchProfile& profile = result.profile;
  const bool is_whole_grid = counts.grid.count() == launch.grid.count();
  const double scale = profile.blocks / static_cast<double>(counts.grid.count());
  LinesOfSource lines;
  count_operations(lines, code, counts, scale);
  Counters of_operations;
  for (const auto& [source, line] : lines) of_operations.add(line.counters);

  if (profile.is_from_machine_code) {
    BuiltWorkload built = build_workload(launch, code, counts, of_operations.printf_calls);
    const MemoryTraffic traffic = l2_.replay(std::move(counts.for_l2), launch.resident_blocks(),
                                             first_l1_hit_rate(built.work), scale);
    charge_device_memory(built, launch, code, traffic, counts);
    profile.dram_bytes = scale * (traffic.read_bytes + traffic.written_bytes);
    built.work.is_cold = l2_.meets(&launch.kernel);
    LaunchTime time = time_launch(built.work);
    count_instructions(lines, code, counts, built, scale);
    describe_time(profile, built.work, time);
    share_out_time(lines, profile, code, built.work, time);
    const double asked_of_l2 = of_operations.global_load_sectors * (1 - profile.l1_hit_rate);
    profile.l2_hit_rate =
        std::max(1 - scale * traffic.missed_sectors / std::max(asked_of_l2, 1.0), 0.0);
    if (is_whole_grid) describe_first_blocks(profile, time.grid, gathered.first_warp_ends);

    if (trials) profile.savings = savings_of(launch, code, built, time, *trials);
    result.run = std::move(time.grid);
    result.workload = std::move(built.work);
  }
  for (auto& [source, line] : lines) {
    line.file = launch.program.files[source.file];
    line.line = static_cast<int>(source.line);
    profile.counters.add(line.counters);
    profile.lines.push_back(std::move(line));
  }
  return result;
}

}  // namespace warplab::sim
