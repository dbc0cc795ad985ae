#include "simulator/simulator.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/model/tracer.hpp"
#include "simulator/ptx/link.hpp"
#include "simulator/ptx/names.hpp"
#include "simulator/ptx/parser.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kLargestGridEstimatedWhole = 2048;

}  // namespace

std::uint64_t Kernel::static_shared_bytes() const {
  return module->program.fixed_shared_bytes(*function);
}

unsigned Kernel::most_threads(const Card& card) const {
  unsigned threads = limits::kThreadsPerBlock;
  while (card.resident_blocks(threads, registers, 0) == 0) threads -= kLanes;
  return function->most_threads == 0
             ? threads
             : static_cast<unsigned>(std::min<std::uint64_t>(threads, function->most_threads));
}

Kernel find_kernel(const Module& module, const std::string& symbol, unsigned registers) {
  for (const Function& function : module.program.functions) {
    if (function.name == symbol && function.has_body) return {&module, &function, registers};
  }
  throw Unsupported("the kernel " + plain_name(symbol) + ", which has no PTX");
}

Simulator::Simulator()
    : parameters_(memory.allocate("the kernel's arguments", Space::parameter, kParameterBytes)) {
  parameters_.starts_written = true;
}

const Module& Simulator::load(std::span<const std::string_view> separately_compiled) {
  ptx::Module linked = ptx::parse(separately_compiled.front());
  for (const std::string_view text : separately_compiled.subspan(1))
    ptx::link(linked, ptx::parse(text));
  return modules_.emplace_back(
      load_module(linked, memory, parameters_, settings.library_path, settings.sms_to_show()));
}

void Simulator::add_machine_code(const Module& module, std::string_view listing) {
  machine_code_[&module.program] = parse_listing(listing);
}

const CodeMap& Simulator::code_of(const Launch& launch) {
  if (const auto known = code_maps_.find(&launch.kernel); known != code_maps_.end())
    return known->second;
  const KernelCode& code = machine_code_[&launch.program][launch.kernel.name];
  return code_maps_.try_emplace(&launch.kernel, launch.program, launch.kernel, code).first->second;
}

Schedule Simulator::schedule_for(const Launch& launch, const Approach& approach) const {
  Schedule schedule{std::max(settings.cores, 1U),
                    std::max(settings.hang_instructions,
                             settings.hang_instructions_per_byte * memory.bytes_in_use()),
                    settings.budget};
  if (settings.estimates) {
    // A whole wave, since blocks share data with the neighbours that run beside them.
    if (launch.grid.count() > kLargestGridEstimatedWhole)
      schedule.most_blocks = launch.resident_blocks();
  } else if (approach.checks == Checks::some) {
    const unsigned size = launch.cluster_size();
    for (const std::uint64_t cluster : sample_to_check(launch.grid.count() / size)) {
      for (unsigned rank = 0; rank < size; ++rank) schedule.pinned.push_back(cluster * size + rank);
    }
  }
  // An estimate keeps its counts when it is cut short. A finding needs a run on one core, so a
  // launch that cannot be run again takes one from the start.
  if (settings.estimates || launch.grid.count() == 1 || watcher != nullptr ||
      approach.needs_one_core ||
      (approach.checks == Checks::all &&
       (!approach.is_screened || checkers_.needs_one_core(launch))))
    schedule.cores = 1;
  if (on_progress)
    schedule.on_progress = [&](std::uint64_t started) { on_progress(launch, started); };
  return schedule;
}

Outcome Simulator::launch(const Kernel& kernel, const Shape& shape, const void* const* arguments,
                          Observer* also) {
  const std::vector<Parameter>& parameters = kernel.function->parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    std::memcpy(parameters_.data + parameters[i].offset, arguments[i], parameters[i].bytes);
  if (shape.is_cooperative && (grid_workspace_ == nullptr || grid_workspace_->is_freed)) {
    grid_workspace_ = &memory.allocate("the barrier of grid.sync()", Space::global, 8);
    grid_workspace_->starts_written = true;
  }
  const std::uint64_t shared_bytes = kernel.static_shared_bytes() + shape.dynamic_shared_bytes;
  const Launch launch{kernel.module->program,
                      *kernel.function,
                      plain_name(kernel.function->name),
                      shape.grid,
                      shape.block,
                      shape.dynamic_shared_bytes,
                      settings.card.resident_blocks(static_cast<unsigned>(shape.block.count()),
                                                    kernel.registers, shared_bytes),
                      parameters_,
                      settings.card,
                      shape.is_cooperative ? grid_workspace_->address : 0,
                      settings.card.room(kernel.registers, shared_bytes),
                      settings.sms_to_show(),
                      settings.is_in_opposite_order,
                      shape.cluster,
                      {kernel.module->program, *kernel.function, shape.dynamic_shared_bytes}};
  Outcome outcome = run_until_settled(launch, also);
  if (outcome.profile) {
    outcome.profile->registers = kernel.registers;
    outcome.profile->shared_bytes = shared_bytes;
  }
  return outcome;
}

Outcome Simulator::run_until_settled(const Launch& launch, Observer* also) {
  Approach approach{settings.estimates ? Checks::none : settings.checks};
  approach.is_screened = approach.checks == Checks::all && settings.screens_races &&
                         launch.kernel.can_be_undone && watcher == nullptr;
  while (true) {
    try {
      if (approach.is_screened) memory.printed.hold();
      Outcome outcome = run(launch, approach, also);
      memory.printed.release();
      return outcome;
    } catch (const NeedsRerun& rerun) {
      approach.needs_one_core |= rerun.with == NeedsRerun::With::one_core;
      if (rerun.with == NeedsRerun::With::sample) approach = {Checks::some};
    } catch (const CannotBeUndone&) {
      approach.is_screened = false;
    }
    memory.printed.discard();
    checkers_.undo_run();
    if (!approach.is_screened) checkers_.stop_screening();
  }
}

Outcome Simulator::run(const Launch& launch, const Approach& approach, Observer* also) {
  const Checks checks = approach.checks;
  const Schedule schedule = schedule_for(launch, approach);
  const bool is_concurrent = checks == Checks::all && schedule.cores > 1;
  Observers observers;
  if (also != nullptr) observers.push_back(also);
  if (watcher != nullptr) observers.push_back(watcher);
  std::optional<Profiler> profiler;
  std::optional<Tracer> tracer;
  if (settings.counts) {
    if (!model_) model_.emplace(settings.card);
    observers.push_back(&profiler.emplace(launch, schedule, code_of(launch)));
    if (settings.explains) observers.push_back(&tracer.emplace(launch, code_of(launch)));
  }
  if (checks != Checks::all) checkers_.assume_global_memory_written();
  if (checks != Checks::none) {
    const bool is_whole = checks == Checks::all;
    checkers_.start_run(launch, {slots_of(launch, schedule), schedule.pinned, approach.is_screened,
                                 is_concurrent, settings.most_checked_instructions,
                                 is_whole ? settings.most_suspected_bytes : ~std::uint64_t{0}});
    observers.push_back(&checkers_);
  }
  if (settings.records_coverage) {
    Coverage& coverage = coverage_.try_emplace(&launch.program, launch.program).first->second;
    coverage.start_launch(slots_of(launch, schedule));
    observers.push_back(&coverage);
  }

  Outcome outcome;
  std::optional<Finding> fault;
  try {
    outcome.instructions = run_grid({launch, schedule, memory, observers, crew});
  } catch (const Fault& thrown) {
    fault = thrown.finding;
    outcome.is_stuck = thrown.is_stuck;
  } catch (const Unsupported& what) {
    fault = {.kind = FindingKind::unsupported, .message = what.what()};
  } catch (const OverBudget&) {
    outcome.is_over_budget = true;
  }
  const bool has_ended = !fault && !outcome.is_over_budget;
  if (is_concurrent && fault) throw NeedsOneCore{};

  if (checks != Checks::none) outcome.findings = checkers_.finish_launch();
  outcome.has_checked_every_block = checks == Checks::all && !checkers_.has_left_memory_out();
  if (fault) {
    outcome.fault = fault->kind;
    outcome.findings.push_back(*fault);
  }
  if (profiler && (has_ended || (checks == Checks::all && fault) || settings.estimates)) {
    LaunchModel::Result result = model_->model(
        launch, code_of(launch), profiler->finish(),
        settings.explains ? std::optional(LaunchModel::Trials{crew, std::max(settings.cores, 1U)})
                          : std::nullopt);
    outcome.workload = std::move(result.workload);
    outcome.profile = std::move(result.profile);
    if (tracer) outcome.sketch = tracer->finish(result.run, outcome.profile->savings);
  }
  return outcome;
}

void Simulator::note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                                std::uint64_t from_offset) {
  if (settings.checks != Checks::all) checkers_.assume_global_memory_written();
  if (model_) model_->note_transfer(bytes);
  checkers_.note_host_write(to, offset, bytes, from, from_offset);
}

std::vector<Landmark> Simulator::take_coverage() {
  std::vector<Landmark> landmarks;
  for (const Module& module : modules_) {
    if (const auto found = coverage_.find(&module.program); found != coverage_.end())
      std::ranges::copy(found->second.landmarks(), std::back_inserter(landmarks));
  }
  coverage_.clear();
  return landmarks;
}

void Simulator::reset() { memory.release_all_but(parameters_); }

}  // namespace warplab::sim
