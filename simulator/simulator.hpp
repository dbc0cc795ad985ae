// The simulated card as a library: PTX and buffers go in, and results, findings and profiles come
// out. It knows no lab, no process and no CUDA API.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>

#include "simulator/checks/checkers.hpp"
#include "simulator/checks/coverage.hpp"
#include "simulator/engine/grid.hpp"
#include "simulator/engine/module.hpp"
#include "simulator/model/launch_model.hpp"
#include "simulator/settings.hpp"

namespace warplab::sim {

struct Kernel {
  const Module* module = nullptr;
  const Function* function = nullptr;
  unsigned registers = 0;  // of each thread, as ptxas assigned them

  std::uint64_t static_shared_bytes() const;
  unsigned most_threads(const Card& card) const;
};

// Throws Unsupported if the module has no such kernel.
Kernel find_kernel(const Module& module, const std::string& symbol, unsigned registers);

struct Shape {
  Dim3 grid{};
  Dim3 block{};
  std::uint32_t dynamic_shared_bytes = 0;
  bool is_cooperative = false;
  std::optional<Dim3> cluster{};
};

struct Outcome {
  std::vector<Finding> findings{};     // with the warnings
  std::optional<FindingKind> fault{};  // that ended the launch; it is the last of the findings
  bool is_stuck = false;               // see Fault
  bool is_over_budget = false;
  bool has_checked_every_block = false;  // for races, in all of memory
  std::uint64_t instructions = 0;        // 0 unless it ran to its end

  // If the settings ask for counts, and they do not depend on how far other cores had come.
  std::optional<LaunchProfile> profile{};
  Sketch sketch{};
  std::optional<Workload> workload{};  // from which the profile has its time
};

class Simulator {
 public:
  Simulator();

  // Throws Unsupported. The module stays valid, even after a reset.
  const Module& load(std::string_view ptx) { return load(std::span(&ptx, 1)); }
  const Module& load(std::span<const std::string_view> separately_compiled);

  // Gives the cost model nvdisasm's listing of the module. Without one, it gives no times.
  void add_machine_code(const Module& module, std::string_view listing);
  bool has_machine_code(const Module& module) const {
    return machine_code_.contains(&module.program);
  }

  // The shape must be legal. `arguments` points at each of the kernel's arguments in turn.
  Outcome launch(const Kernel& kernel, const Shape& shape, const void* const* arguments,
                 Observer* also = nullptr);

  // Tells the checkers of a memset, or of a copy; `from` is null for the host's memory.
  void note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes,
                       Region* from = nullptr, std::uint64_t from_offset = 0);

  // What the launches since the last call reached, if the settings record it.
  std::vector<Landmark> take_coverage();

  // Frees all memory, that of the modules' variables too.
  void reset();

  Memory memory;
  Settings settings;
  Crew crew;
  Observer* watcher = nullptr;  // of every launch, which then runs on one core

  // Called often during a launch, on the calling thread, with the blocks that have started.
  std::function<void(const Launch& launch, std::uint64_t started)> on_progress;

 private:
  // How one run of a launch is checked. A run that is undone changes this for the next.
  struct Approach {
    Checks checks = Checks::none;
    bool is_screened = false;
    bool needs_one_core = false;
  };

  Schedule schedule_for(const Launch& launch, const Approach& approach) const;
  Outcome run_until_settled(const Launch& launch, Observer* also);
  Outcome run(const Launch& launch, const Approach& approach, Observer* also);
  const CodeMap& code_of(const Launch& launch);

  std::deque<Module> modules_;
  std::map<const Program*, MachineCode> machine_code_;
  std::map<const Function*, CodeMap> code_maps_;
  std::map<const Program*, Coverage> coverage_;
  std::optional<LaunchModel> model_;  // made for the card at the first launch that is counted
  Region& parameters_;
  Region* grid_workspace_ = nullptr;
  Checkers checkers_{memory};
};

}  // namespace warplab::sim
