// The simulated card as the host sees it: its memory, its kernels, and what went wrong on it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "simulator/checks/race_checker.hpp"
#include "simulator/checks/skipped_barrier_checker.hpp"
#include "simulator/checks/undefined_checker.hpp"
#include "simulator/core/card.hpp"
#include "simulator/core/grid.hpp"
#include "simulator/decode/decode.hpp"
#include "simulator/runtime/fat_binary.hpp"

namespace warplab::sim {

// One .cu file. It is decoded when it is first needed.
struct Module {
  FatBinary binary;
  std::optional<LoadedModule> loaded;
};

struct Kernel {
  Module* module = nullptr;
  std::string symbol{};
  std::optional<std::uint64_t> dynamic_shared_limit{};  // once the program has set one
};

struct KernelResources {
  const Function& function;
  unsigned registers;
  std::uint64_t static_shared_bytes;

  unsigned most_threads() const;
};

class Simulator {
 public:
  // Runs one launch. The default runs every block under the checkers.
  using Runner = std::function<void(const Launch& launch)>;

  Simulator();

  Module& add_module(const void* fat_binary);
  const LoadedModule& load(Module& module);
  KernelResources resources(const Kernel& kernel);

  // The launch's shape must be legal. Returns the kind of the fault that ended it, if one did.
  std::optional<std::string> launch(const Kernel& kernel, Dim3 grid, Dim3 block,
                                    std::uint32_t dynamic_shared_bytes, void** arguments);

  void note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes,
                       Region* from = nullptr, std::uint64_t from_offset = 0);

  // Frees all memory, and gives variables their first values again.
  void reset();

  // Keeps one finding for each kind and place.
  void report(const Finding& finding);

  // Adds an observer to those of the default runner.
  void observe(Observer& observer);

  Memory memory;
  std::map<const void*, Kernel> kernels;                             // by their host stubs
  std::map<const void*, std::pair<Module*, std::string>> variables;  // by their host shadows

  std::string library_path;  // see load_module
  Schedule schedule;
  Runner runner;
  std::function<void(const Finding&)> on_finding;
  std::function<void(std::uint64_t bytes_moved)> on_transfer;

 private:
  std::deque<Module> modules_;
  std::vector<LoadedModule> retired_;
  Region& parameters_;
  SkippedBarrierChecker barriers_;
  RaceChecker races_;
  UndefinedChecker undefined_;
  Observers observers_;
  std::set<std::tuple<std::string, std::string, int, std::string>> reported_;
};

// The one that the runtime's functions work on.
Simulator& simulator();

}  // namespace warplab::sim
