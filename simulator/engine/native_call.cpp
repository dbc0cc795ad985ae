#include "simulator/engine/native_call.hpp"

#include <functional>

#include "simulator/engine/access.hpp"

namespace warplab::sim {
namespace {

using Reaches = std::array<Reach, NativeArguments::kAddresses>;

// Calls visit(observer, access) for each load, until that returns true. Returns whether it did.
template <class Visit>
bool for_each_load(BatchStep step, const NativeRun& run, const Reaches& reaches,
                   const Visit& visit) {
  for (const NativeRun::Load& load : run.loads) {
    const Reach& reach = reaches[load.address];
    step.op = load.op;
    const BatchAccess access{step, *reach.region, *reach.pattern, *reach.low,
                             reach.bias + load.op->immediate};
    for (Observer* observer : step.block().observers) {
      if (visit(*observer, access)) return true;
    }
  }
  return false;
}

// Returns false, with nothing told, if one of them needs the run to be interpreted.
bool tell_observers(const BatchStep& step, const NativeRun& run, const Reaches& reaches) {
  if (step.block().is_checked &&
      for_each_load(step, run, reaches, std::mem_fn(&Observer::needs_single_steps)))
    return false;
  for_each_load(step, run, reaches, [](Observer& observer, const BatchAccess& access) {
    observer.on_access(access);
    return false;
  });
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
    if (!find_reach(reach, step, *address.first_load, address.least_offset, address.most_offset,
                    memory))
      return false;
    // Two addresses may share an entry of the cache of patterns.
    for (unsigned earlier = 0; earlier < i; ++earlier) {
      if (reaches[earlier].pattern == reach.pattern) return false;
    }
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
