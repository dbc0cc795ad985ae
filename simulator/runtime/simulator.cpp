#include "simulator/runtime/simulator.hpp"

#include <cstring>

#include "simulator/ptx/parser.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab::sim {

unsigned KernelResources::most_threads() const {
  unsigned threads = card::kThreadsPerBlock;
  while (card::resident_blocks(threads, registers, 0) == 0) threads -= kLanes;
  return function.most_threads == 0
             ? threads
             : static_cast<unsigned>(std::min<std::uint64_t>(threads, function.most_threads));
}

Simulator::Simulator()
    : parameters_(memory.allocate("the kernel's arguments", Space::parameter, kParameterBytes)) {
  parameters_.starts_written = true;
  observe(barriers_);
  observe(races_);
  observe(undefined_);
}

void Simulator::observe(Observer& observer) {
  observer.set_number(observers_.size());
  observers_.push_back(&observer);
}

Module& Simulator::add_module(const void* fat_binary) {
  return modules_.emplace_back(Module{read_fat_binary(fat_binary), std::nullopt});
}

const LoadedModule& Simulator::load(Module& module) {
  if (module.binary.ptx.empty()) throw Unsupported("a program that was built without readable PTX");
  if (!module.loaded)
    module.loaded = load_module(ptx::parse(module.binary.ptx), memory, parameters_, library_path);
  return *module.loaded;
}

KernelResources Simulator::resources(const Kernel& kernel) {
  const Program& program = load(*kernel.module).program;
  for (const Function& function : program.functions) {
    if (function.name != kernel.symbol) continue;
    std::uint64_t shared_bytes = 0;
    for (const std::uint32_t index : function.shared_variables)
      shared_bytes += program.shared_variables[index].bytes;
    return {function, kernel.module->binary.registers[kernel.symbol], shared_bytes};
  }
  throw Unsupported("the kernel " + plain_name(kernel.symbol) + ", which has no PTX");
}

std::optional<std::string> Simulator::launch(const Kernel& kernel, Dim3 grid, Dim3 block,
                                             std::uint32_t dynamic_shared_bytes, void** arguments) {
  const KernelResources needs = resources(kernel);
  for (std::size_t i = 0; i < needs.function.parameters.size(); ++i) {
    const Parameter& parameter = needs.function.parameters[i];
    std::memcpy(parameters_.data + parameter.offset, arguments[i], parameter.bytes);
  }
  const Launch launch{kernel.module->loaded->program,
                      needs.function,
                      plain_name(kernel.symbol),
                      grid,
                      block,
                      dynamic_shared_bytes,
                      card::resident_blocks(static_cast<unsigned>(block.count()), needs.registers,
                                            needs.static_shared_bytes + dynamic_shared_bytes),
                      parameters_};
  std::optional<Finding> fault;
  const Observers observers = runner ? Observers{} : observers_;
  for (Observer* observer : observers) observer->on_launch(launch);
  try {
    runner ? runner(launch) : run_grid(launch, schedule, memory, observers_);
  } catch (const Fault& thrown) {
    fault = thrown.finding;
  } catch (const Unsupported& what) {
    fault = {.kind = "unsupported", .message = what.what()};
  }
  std::vector<Finding> findings;
  for (Observer* observer : observers) observer->on_launch_end(findings);
  if (fault) findings.push_back(*fault);
  for (const Finding& finding : findings) report(finding);
  return fault ? std::optional(fault->kind) : std::nullopt;
}

void Simulator::reset() {
  memory.release_all_but(parameters_);
  // Observers may still know the old programs, so their addresses must not be reused.
  for (Module& module : modules_) {
    if (module.loaded) retired_.push_back(std::move(*module.loaded));
    module.loaded.reset();
  }
}

void Simulator::note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                                std::uint64_t from_offset) {
  if (on_transfer) on_transfer(from != nullptr ? 2 * bytes : bytes);
  for (Observer* observer : observers_)
    observer->on_host_write(to, offset, bytes, from, from_offset);
}

void Simulator::report(const Finding& finding) {
  const std::string call =
      finding.line == 0 ? finding.message.substr(0, finding.message.find(':')) : "";
  if (reported_.emplace(finding.kind, finding.file, finding.line, call).second && on_finding)
    on_finding(finding);
}

Simulator& simulator() {
  // Never destroyed: a program's own static destructors may still call the runtime.
  static Simulator& instance = *[] {
    auto* made = new Simulator;
    connect_report_file(*made);
    return made;
  }();
  return instance;
}

}  // namespace warplab::sim
