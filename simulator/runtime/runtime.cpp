#include "simulator/runtime/runtime.hpp"

#include <dlfcn.h>

#include <fstream>
#include <sstream>

#include "simulator/model/workload_file.hpp"
#include "simulator/runtime/call_stack.hpp"
#include "simulator/runtime/listing_files.hpp"
#include "simulator/runtime/process_events.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab::sim {

namespace {

// A footprint has neither textures, nor what a kernel prints or allocates.
bool shows_all_in_footprint(const Kernel& kernel) {
  return !kernel.function->communicates && !kernel.function->prints &&
         std::ranges::count(kernel.module->program.ops, Kind::texture, &Op::kind) == 0;
}

}  // namespace

Runtime::Runtime() {
  queues.on_race = [this](const Finding& finding) { report(finding); };
  queues.on_work = [this](bool starts) {
    starts ? guard.open_all() : guard.close(queues.host_spans());
  };
}

RegisteredFile& Runtime::add_file(const void* fat_binary) {
  anchor_ = fat_binary;
  RegisteredFile& file = files_.emplace_back(RegisteredFile{read_fat_binary(fat_binary)});
  Dl_info holder{};
  const char* const elsewhere = std::getenv(kMachineCodeVariable);
  if (!file.binary.cubin.empty() && dladdr(fat_binary, &holder) != 0)
    file.listing = listing_of(
        kept_cubin(elsewhere != nullptr ? elsewhere : holder.dli_fname, file.binary.cubin));
  return file;
}

const Module& Runtime::load(RegisteredFile& file) {
  if (file.binary.ptx.empty()) throw Unsupported("a program that was built without readable PTX");
  if (file.module == nullptr) file.module = &simulator.load(file.binary.ptx);
  return *file.module;
}

Kernel Runtime::load(const RegisteredKernel& kernel) {
  return find_kernel(load(*kernel.file), kernel.symbol,
                     kernel.file->binary.registers[kernel.symbol]);
}

void Runtime::load_machine_code(const RegisteredKernel& kernel, const Kernel& loaded) {
  if (simulator.has_machine_code(*loaded.module)) return;
  std::ostringstream listing;
  listing << std::ifstream(kernel.file->listing).rdbuf();
  simulator.add_machine_code(*loaded.module, listing.str());
}

std::optional<FindingKind> Runtime::launch(const RegisteredKernel& kernel, const Shape& shape,
                                           const void* const* arguments, Footprint* footprint,
                                           std::uint64_t pinned_bytes) {
  const Kernel loaded = load(kernel);
  Settings& settings = simulator.settings;
  const std::pair chosen(settings.checks, settings.counts);
  Repeats::Known& known = repeats_.of(loaded, shape, arguments);
  const bool is_spared = on_repeat && repeats_.can_spare(known);
  const bool is_unchecked = is_spared && !repeats_.can_afford_checks();
  if (is_spared) on_repeat(is_unchecked);
  const bool lacks_time = !known.is_settled && needs_times && needs_times();
  queues.running_cost = known.cost;
  if (is_spared && !lacks_time && footprint == nullptr && done.has(known.call)) return std::nullopt;
  if (is_unchecked) settings.checks = Checks::none;
  const bool is_only_for_time = lacks_time && (is_spared || !settings.counts);
  settings.counts = is_only_for_time || (settings.counts && !is_spared);
  if (settings.counts) load_machine_code(kernel, loaded);
  std::optional<Footprint> used;
  if (is_spared && footprint == nullptr && known.footprints_left > 0 &&
      shows_all_in_footprint(loaded)) {
    --known.footprints_left;
    footprint = &used.emplace();
  }
  Outcome outcome = simulator.launch(loaded, shape, arguments, footprint);
  std::tie(settings.checks, settings.counts) = chosen;
  if (used && !outcome.fault) {
    done.add(known.call, used->regions(Footprint::Use::reads),
             used->regions(Footprint::Use::writes));
    if (!done.has(known.call)) known.footprints_left = 0;
  } else {
    done.clear();
  }
  repeats_.count(outcome, card(), known);
  // What the kernel uses of the host's memory crosses the bus, at least once.
  known.cost.nanoseconds = std::max(
      known.cost.nanoseconds,
      std::min(known.global_bytes, static_cast<double>(pinned_bytes)) / card().duplex_bytes_per_ns);
  queues.running_cost = known.cost;
  if (is_only_for_time) outcome.profile.reset();
  if (const char* file = std::getenv(kWorkloadsVariable); file != nullptr && outcome.workload)
    append_workload(file, *outcome.workload);

  if (on_launch) on_launch(outcome);
  for (const Finding& finding : outcome.findings) report(finding);
  return outcome.fault;
}

void Runtime::reset() {
  simulator.reset();
  done.clear();
  for (RegisteredFile& file : files_) file.module = nullptr;
}

void Runtime::note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes, Region* from,
                              std::uint64_t from_offset) {
  if (on_transfer) on_transfer(from != nullptr ? 2 * bytes : bytes);
  done.note_write(to);
  simulator.note_host_write(to, offset, bytes, from, from_offset);
}

void Runtime::report(Finding finding) {
  for (CallStack* stack : {&finding.call, &finding.other_call}) *stack = within_program(*stack);
  const std::string subject = finding.line == 0 ? finding.subject : "";
  // Races between streams are one mistake for each buffer, from however many places they come.
  const CallStack place = finding.kind == FindingKind::race ? CallStack() : finding.call;
  if (reported_
          .emplace(finding.kind, finding.file, finding.line, subject, place, finding.is_warning)
          .second &&
      on_finding)
    on_finding(finding);
}

CallStack Runtime::within_program(const CallStack& stack) const {
  return within_file_of(anchor_, stack);
}

CallStack Runtime::call_stack() const {
  return launch_site != nullptr ? *launch_site : current_call_stack();
}

Runtime& runtime() {
  // Never destroyed: a program's own static destructors may still call the runtime.
  static Runtime& instance = *[] {
    auto* made = new Runtime;
    connect_report_file(*made);
    made->queues.finds_races = made->simulator.settings.checks != Checks::none;
    made->queues.graph_saving_ns = made->card().further_launch_ns - made->card().graph_node_ns;
    watch_process();
    return made;
  }();
  return instance;
}

}  // namespace warplab::sim
