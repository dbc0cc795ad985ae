#include "grader/report/profile_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/report/model_wording.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/bound.hpp"
#include "simulator/ptx/names.hpp"

namespace warplab {
namespace {

using Kernel = const ProfiledKernel&;
using Model = const sim::Card&;

constexpr unsigned kFewestRegisters = 16;

sim::BlockLimits limits_of(Kernel kernel, Model card) {
  const sim::LaunchProfile& launch = kernel.longest;
  return card.block_limits(static_cast<unsigned>(launch.block_threads), launch.registers,
                           launch.shared_bytes);
}

double occupancy_of(Kernel kernel, Model card) {
  const sim::LaunchProfile& launch = kernel.longest;
  return 100 * launch.resident_blocks / card.sms * std::ceil(launch.block_threads / 32) /
         card.warps_per_sm;
}

// The model's shares are of the SMs that have a block, and Nsight Compute's are of them all.
double busiest(Kernel kernel, Model card, sim::Unit first, sim::Unit last) {
  const sim::Needs& shares = kernel.longest.busy.shares;
  return 100 * *std::max_element(&shares[first], &shares[last] + 1) *
         std::min(kernel.longest.blocks / card.sms, 1.0);
}

double share_of_cycles(double cycles, Kernel kernel, Model card) {
  return 100 * cycles / card.sms * card.cycle_ns() / (kernel.longest.microseconds * 1e3);
}

// Unlike the model's share, it leaves out the cycles in which a scheduler waits for operands.
double issue_share(Kernel kernel, Model card) {
  return share_of_cycles(kernel.longest.counters.instructions / sim::kSchedulersPerSm, kernel,
                         card);
}

// The unit takes one warp's instruction in a cycle, and Nsight Compute counts it on both sides.
double load_store_share(Kernel kernel, Model card) {
  return share_of_cycles(kernel.longest.counters.load_store_instructions, kernel, card);
}

// Counts are exact and times are not, so a share could come out above the peak.
double highest(std::initializer_list<double> shares) { return std::min(std::max(shares), 100.0); }

double dram_share(Kernel kernel, Model card) {
  const double peak = card.memory_bytes_per_ns() / card.memory_efficiency;
  return 100 * kernel.longest.dram_bytes / (kernel.longest.microseconds * 1e3) / peak;
}

constexpr std::string_view kSpeed = "GPU Speed Of Light Throughput";
constexpr std::string_view kLaunch = "Launch Statistics";
constexpr std::string_view kOccupancy = "Occupancy";
constexpr std::string_view kMemory = "Memory Workload Analysis";
constexpr std::string_view kInstructions = "Instruction Statistics";

constexpr auto kFigures = std::to_array<ProfileFigure>({
    {kSpeed, "Duration", "us", 1, [](Kernel k, Model) { return k.longest.microseconds; },
     "The time of one launch."},
    {kSpeed, "Compute (SM) Throughput", "%", 0,
     [](Kernel k, Model card) { return highest({issue_share(k, card), busiest(k, card, sim::fp32_pipe, sim::tensor_pipe), load_store_share(k, card)}); },
     "How full the instruction issue or the busiest pipeline is."},
    {kSpeed, "Memory Throughput", "%", 0,
     [](Kernel k, Model card) {
       return highest({dram_share(k, card), load_store_share(k, card), busiest(k, card, sim::l1_pipe, sim::l1_pipe),
                        busiest(k, card, sim::l2_cache, sim::l2_stores)});
     },
     "How full the busiest of L1 with shared memory, L2 and device memory is."},
    {kSpeed, "DRAM Throughput", "%", 0, [](Kernel k, Model card) { return highest({dram_share(k, card)}); },
     "The bytes to and from device memory, as a share of its peak."},
    {kLaunch, "Grid Size", "", 0, [](Kernel k, Model) { return k.longest.blocks; },
     "The blocks of a launch."},
    {kLaunch, "Block Size", "", 0, [](Kernel k, Model) { return k.longest.block_threads; },
     "The threads of a block."},
    {kLaunch, "Registers Per Thread", "", 0,
     [](Kernel k, Model) -> double { return std::max(k.longest.registers, kFewestRegisters); }, "As the compiler assigned them, but a launch takes at least 16."},
    {kLaunch, "Shared Memory Per Block", "B", 0,
     [](Kernel k, Model) { return static_cast<double>(k.longest.shared_bytes); },
     "Static and dynamic together."},
    {kLaunch, "Waves Per SM", "", 2,
     [](Kernel k, Model) { return k.longest.blocks / k.longest.resident_blocks; },
     "How many times the grid fills the GPU. Below 1, slots stay empty."},
    {kOccupancy, "Theoretical Occupancy", "%", 1, occupancy_of,
     "The share of an SM's warp slots that such blocks can fill. The lowest limit below sets it."},
    {kOccupancy, "Achieved Occupancy", "%", 1, [](Kernel k, Model) { return 100 * k.longest.achieved_occupancy; },
     "The share that they do fill, on average while the SM has any warp."},
    {kOccupancy, "Block Limit SM", "", 0,
     [](Kernel k, Model card) -> double { return limits_of(k, card).slots; },
     "The blocks for which an SM has block slots."},
    {kOccupancy, "Block Limit Registers", "", 0,
     [](Kernel k, Model card) -> double { return limits_of(k, card).registers; },
     "Those for which it has registers."},
    {kOccupancy, "Block Limit Shared Mem", "", 0,
     [](Kernel k, Model card) -> double { return limits_of(k, card).shared_memory; },
     "Those for which it has shared memory, at most."},
    {kOccupancy, "Block Limit Warps", "", 0,
     [](Kernel k, Model card) -> double { return limits_of(k, card).warps; },
     "Those for which it has warp slots."},
    {kMemory, "L1/TEX Hit Rate", "%", 0, [](Kernel k, Model) { return 100 * k.longest.l1_hit_rate; },
     "The share of the loaded sectors that L1 serves."},
    {kMemory, "L2 Hit Rate", "%", 0, [](Kernel k, Model) { return 100 * k.longest.l2_hit_rate; },
     "The share of the other loaded sectors that L2 serves."},
    {kMemory, "Device Memory Bytes", "MB", 1,
     [](Kernel k, Model) { return k.longest.dram_bytes / 1e6; }, "Read and written together."},
    {kMemory, "Bank Conflicts", "", 0,
     [](Kernel k, Model) { return k.longest.counters.bank_conflicts; },
     "The extra wavefronts, or turns, that accesses to shared memory take."},
    {kMemory, "Local Memory Spilling Requests", "", 0,
     [](Kernel k, Model) { return k.longest.counters.spill_requests; },
     "Loads and stores of values for which there was no register."},
    {kInstructions, "Executed Instructions", "", 0,
     [](Kernel k, Model) { return k.longest.counters.instructions; },
     "Each counted once for every warp that runs it."},
    {kInstructions, "Avg. Active Threads Per Warp", "", 1,
     [](Kernel k, Model) {
       return k.longest.counters.active_lanes / std::max(k.longest.counters.instructions, 1.0);
     },
     "Of 32. Divergence and partly filled warps lower it."},
});

std::string describe_occupancy(Kernel kernel, Model card) {
  const sim::BlockLimits limits = limits_of(kernel, card);
  const double blocks = kernel.longest.resident_blocks / card.sms;
  std::vector<std::string_view> scarce;
  for (const auto& [limit, name] : {std::pair(limits.slots, "block slots"),
                                    {limits.registers, "registers"},
                                    {limits.shared_memory, "shared memory"},
                                    {limits.warps, "warp slots"}}) {
    if (limit == blocks) scarce.emplace_back(name);
  }
  const double occupancy = occupancy_of(kernel, card);
  return fmt::format(
      "An SM runs out of {} with {} of its blocks, so they could fill {:.0f}% of the warp slots{}.",
      fmt::join(scarce, " and "), blocks, occupancy,
      kernel.longest.blocks < kernel.longest.resident_blocks
          ? fmt::format(". That takes {:.0f} blocks on the {} SMs, and the grid has only {:.0f}",
                        kernel.longest.resident_blocks, card.sms, kernel.longest.blocks)
          : "");
}

}  // namespace

std::span<const ProfileFigure> profile_figures() { return kFigures; }

sim::Stalls for_each_instruction(const sim::Stalls& stalls) {
  sim::Stalls each;
  each.add(stalls, 1 / std::max(stalls[sim::Stall::selected], 1.0));
  return each;
}

std::vector<std::size_t> stalls_to_show(std::span<const ProfiledKernel> kernels) {
  constexpr double kLeastShare = 0.05;
  std::vector<std::size_t> reasons;
  for (std::size_t reason = 0; reason < sim::kStallNames.size(); ++reason) {
    const auto matters = [&](Kernel kernel) {
      return kernel.longest.stalls.cycles[reason] >= kLeastShare * kernel.longest.stalls.total();
    };
    if (std::ranges::any_of(kernels, matters)) reasons.push_back(reason);
  }
  std::ranges::stable_sort(reasons, std::greater(), [&](std::size_t reason) {
    return kernels.front().longest.stalls.cycles[reason];
  });
  return reasons;
}

std::string ProfileFigure::text(const ProfiledKernel& kernel, const sim::Card& card) const {
  return fmt::format("{:.{}f}{}{}", value(kernel, card), decimals,
                     unit.empty() || unit == "%" ? "" : " ", unit);
}

void ProfileView::add_kernels(const std::vector<sim::LaunchProfile>& launches, bool is_reference) {
  std::vector<ProfiledKernel> side;
  for (const sim::LaunchProfile& launch : launches) {
    auto same = std::ranges::find_if(side, [&](const ProfiledKernel& other) {
      return other.longest.kernel == launch.kernel && other.longest.blocks == launch.blocks &&
             other.longest.block_threads == launch.block_threads;
    });
    if (same == side.end()) same = side.insert(same, {launch, 0, 0, is_reference});
    if (launch.count == 1 && launch.microseconds > same->longest.microseconds)
      same->longest = launch;
    same->launches += launch.count;
    same->microseconds += launch.microseconds;
  }
  std::ranges::stable_sort(side, std::greater(), &ProfiledKernel::microseconds);
  std::ranges::move(side, std::back_inserter(kernels));
}

void ProfileView::add_kernels(const sim::Profile& call, bool is_reference) {
  std::vector<sim::LaunchProfile> launches = call.launches;
  if (basis == Basis::measured) {
    const double stretch =
        (is_reference ? reference_microseconds : microseconds) / call.microseconds;
    for (sim::LaunchProfile& launch : launches) {
      launch.microseconds *= stretch;
      for (double& share : launch.busy.shares) share /= stretch;
    }
  }
  add_kernels(launches, is_reference);
}

void ProfileView::add_instructions(std::vector<ListedInstruction> listed) {
  instructions = std::move(listed);
  std::erase_if(instructions, [&](const ListedInstruction& instruction) {
    return std::ranges::none_of(kernels,
                                [name = sim::plain_name(instruction.kernel)](Kernel kernel) {
                                  return !kernel.is_reference && kernel.longest.kernel == name;
                                });
  });
}

void ProfileView::add_file(const std::string& name, const std::string& source,
                           const std::vector<sim::LaunchProfile>& launches) {
  ProfiledFile& file = files.emplace_back(ProfiledFile{name, {}});
  for (const std::string& text : split_lines(replace_all(source, "\t", "    ")))
    file.lines.push_back({text});
  const auto line_at = [&](const fs::path& path, int number) {
    const auto index = static_cast<std::size_t>(number - 1);
    return path.filename() == fs::path(name).filename() && index < file.lines.size()
               ? &file.lines[index]
               : nullptr;
  };
  double all = 0;
  double all_microseconds = 0;
  for (const sim::LaunchProfile& launch : launches) {
    all += launch.counters.instructions;
    all_microseconds += launch.microseconds;
    for (const sim::LineCounters& counted : launch.lines) {
      if (ProfiledLine* line = line_at(counted.file, counted.line)) line->cost.add(counted);
    }
  }
  for (ProfiledLine& line : file.lines) {
    line.share = line.cost.counters.instructions / std::max(all, 1.0);
    line.time_share = all_microseconds > 0 ? line.cost.microseconds / all_microseconds : 0;
  }
  for (const ListedInstruction& instruction : instructions) {
    for (const auto& [path, number] : instruction.places) {
      ProfiledLine* line = line_at(path, number);
      if (line == nullptr) continue;
      line->code.push_back(instruction.text);
      break;
    }
  }
}

std::vector<std::string> ProfileView::paragraphs() const {
  const bool is_measured = basis == Basis::measured;
  std::vector<std::string> text{fmt::format(
      "It takes {}{}. {} modelled for the {}.", format_duration(microseconds),
      reference_microseconds > 0
          ? fmt::format(", and the reference {}: {:.2f}x", format_duration(reference_microseconds),
                        microseconds / reference_microseconds)
          : " in its kernels",
      is_measured ? "That is measured, and the work that fills it is" : "All times and shares are",
      describe_model(card))};
  const ProfiledKernel& kernel = kernels.front();
  text.push_back(fmt::format("{} is bound by {}. {}", kernel.longest.kernel,
                             sim::describe_bound(kernel.longest.bound),
                             describe_occupancy(kernel, card)));
  const sim::StallName& stall = kernel.longest.stalls.main();
  text.push_back(fmt::format("Its main stall is {}: a warp {}.", stall.key, stall.meaning));
  if (!explanation.cause.empty()) {
    text.push_back(fmt::format("The main cause is {}{}: {} Try: {}", explanation.cause,
                               on_line_of(explanation), explanation.text, explanation.next));
  } else if (explanation.others.empty()) {
    text.emplace_back(
        "No cause that the model tried saves much time. The listing shows where the time goes.");
  }
  if (!explanation.others.empty()) text.push_back(describe_others(explanation));
  text.insert(text.end(), remarks.begin(), remarks.end());
  return text;
}

}  // namespace warplab
