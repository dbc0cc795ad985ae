#include "simulator/engine/native_call.hpp"

#include "simulator/engine/access.hpp"
#include "simulator/engine/stretches.hpp"

namespace warplab::sim {
namespace {

using Reaches = std::array<Reach, NativeArguments::kAddresses>;

// Returns false, with nothing told, if an observer needs the run to be interpreted.
bool tell_observers(BatchStep& step, const NativeRun& run, const Reaches& reaches) {
  const auto group_of = [&](unsigned address) {
    const Reach& reach = reaches[address];
    const auto& [loads, least, most] = run.addresses[address];
    const BatchAccess access{step, *reach.region, *reach.pattern, *reach.low, reach.bias};
    const Stretch extent = extent_of(access);
    return LoadGroup{access, loads, {extent.offset + least, extent.bytes + (most - least)}};
  };
  const auto groups = static_cast<unsigned>(run.addresses.size());
  const Observers& observers = step.block().observers;
  for (unsigned address = 0; step.block().is_checked && address < groups; ++address) {
    const LoadGroup group = group_of(address);
    for (Observer* observer : observers) {
      if (observer->needs_single_steps(group)) return false;
    }
  }
  const Op* const first = step.op;
  for (Observer* observer : observers) {
    Mask left = 0;
    for (unsigned address = 0; address < groups; ++address)
      left |= observer->takes_at_once(group_of(address)) ? 0 : lane_bit(address);
    if (left == 0) continue;
    for (const NativeRun::Load& load : run.loads) {
      if (!has_lane(left, load.address)) continue;
      step.op = load.op;
      observer->on_access(group_of(load.address).access_of(*load.op));
    }
    step.op = first;
  }
  return true;
}

}  // namespace

bool run_natively(BatchStep& step, const Memory& memory, Scratch& scratch, std::uint64_t kept) {
  const CompiledRun& compiled = *step.op->native;
  const NativeRun& run = compiled.run();
  NativeArguments arguments;
  Reaches reaches;
  std::uint32_t varying = 0;
  unsigned contiguous = 0;
  for (unsigned i = 0; i < run.addresses.size(); ++i) {
    const NativeRun::Address& address = run.addresses[i];
    Reach& reach = reaches[i];
    if (!find_reach(reach, step, *address.loads.front(), address.least_offset, address.most_offset,
                    memory))
      return false;
    // Two addresses may share an entry of the cache of patterns.
    for (unsigned earlier = 0; earlier < i; ++earlier) {
      if (reaches[earlier].pattern == reach.pattern) return false;
    }
    step.batch->prefetcher.follow(address.loads.front(), *reach.region, *reach.pattern,
                                  reach.bias + address.least_offset);
    arguments.addresses[i] = {displaced(reach.region->data, reach.bias),
                              reach.pattern->starts[0].data()};
    varying |= reach.low->varies & 1U << (NativeArguments::kInputs + i);
    contiguous |= reach.pattern->shape == AddressPattern::Shape::contiguous ? 1U << i : 0;
  }
  const NativeRun::Function function = compiled.function(contiguous);
  if (function == nullptr) return false;
  if (!step.block().observers.empty() && !tell_observers(step, run, reaches)) return false;

  for (unsigned i = 0; i < run.inputs.size(); ++i) {
    const Register& input = *step.banks.find(run.inputs[i]);
    arguments.inputs[i] = {input.rows, input.varies | (sizeof(Row) - 1)};
    varying |= input.varies & 1U << i;
  }
  const auto target_of = [&](unsigned i) {
    const RegisterRef ref = run.outputs[i].ref;
    return (kept & home_bit(ref.home)) != 0 ? scratch.registers() + i : step.banks.find(ref);
  };
  for (unsigned i = 0; i < run.outputs.size(); ++i) arguments.outputs[i] = target_of(i)->rows;
  const unsigned first = varying != 0 ? step.first_warp : 0;
  arguments.first_offset = first * sizeof(Row);
  arguments.end_offset = ((varying != 0 ? step.last_warp : 0) + 1) * sizeof(Row);
  function(&arguments);

  for (unsigned i = 0; i < run.outputs.size(); ++i) {
    Register& target = *target_of(i);
    target = {target.rows, (run.outputs[i].depends_on & varying) != 0 ? ~0U : 0};
    if (target.varies == 0 && first != 0) target.rows[0] = target.rows[first];
    if (&target == scratch.registers() + i)
      merge(*step.banks.find(run.outputs[i].ref), target, step);
  }
  return true;
}

}  // namespace warplab::sim
