#include "simulator/runtime/repeats.hpp"

#include <fmt/format.h>

namespace warplab::sim {

Repeats::Known& Repeats::of(const Kernel& kernel, const Shape& shape,
                            const void* const* arguments) {
  std::string call =
      fmt::format("{} {} {} {} {} {} {} {} {} ", fmt::ptr(kernel.function), shape.grid.x,
                  shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z,
                  shape.dynamic_shared_bytes, shape.cluster.value_or(Dim3{}).count());
  for (const Parameter& parameter : kernel.function->parameters)
    call.append(static_cast<const char*>(*arguments++), parameter.bytes);
  return known_.try_emplace(call, call).first->second;
}

bool Repeats::can_spare(const Known& known) const {
  constexpr std::uint64_t kAlwaysCounted = 20'000'000;  // warp instructions
  return known.launches > 0 && instructions_ > kAlwaysCounted;
}

bool Repeats::can_afford_checks() const {
  constexpr std::uint64_t kAlwaysChecked = 2'000'000'000;  // a few seconds
  return instructions_ <= kAlwaysChecked;
}

void Repeats::count(const Outcome& outcome, const Card& card, Known& known) {
  instructions_ += outcome.instructions;
  ++known.launches;
  if (!outcome.profile) return;
  const LaunchProfile& launch = *outcome.profile;
  // A kernel leaves to others the slots that its blocks do not fill, if no unit is any fuller.
  const double share = std::max(launch.blocks / std::max(launch.resident_blocks, 1.0),
                                std::ranges::max(launch.busy.shares));
  // Data that fit in L2 are there for the second launch.
  known.is_settled = known.cost.nanoseconds > 0 || !launch.is_from_machine_code ||
                     launch.dram_bytes > card.l2_mib << 20;
  known.global_bytes =
      32 * std::max(launch.counters.global_load_sectors, launch.counters.global_store_sectors);
  known.cost = {Engine::sms, 1e3 * launch.microseconds, std::min(share, 1.0)};
}

}  // namespace warplab::sim
