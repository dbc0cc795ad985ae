// The one simulator of a process, and the names by which the program's host code knows its kernels.
#pragma once

#include <filesystem>
#include <set>

#include "simulator/runtime/done_work.hpp"
#include "simulator/runtime/fat_binary.hpp"
#include "simulator/runtime/host_guard.hpp"
#include "simulator/runtime/repeats.hpp"
#include "simulator/simulator.hpp"

namespace warplab::sim {

// One .cu file, or several that were linked. It is decoded when it is first needed.
struct RegisteredFile {
  FatBinary binary;
  std::filesystem::path listing{};  // of its machine code; the file need not exist
  const Module* module = nullptr;
  bool is_on_gpu = false;  // its first launch has loaded it
};

struct RegisteredKernel {
  RegisteredFile* file = nullptr;
  std::string symbol{};
  std::optional<std::uint64_t> dynamic_shared_limit{};  // once the program has set one
  bool is_on_gpu = false;
  bool allows_large_clusters = false;
};

class Runtime {
 public:
  Runtime();

  RegisteredFile& add_file(const void* fat_binary);
  const Module& load(RegisteredFile& file);
  Kernel load(const RegisteredKernel& kernel);
  const Card& card() const { return simulator.settings.card; }

  // The shape must be legal. Returns the kind of the fault that ended the launch, if one did.
  std::optional<FindingKind> launch(const RegisteredKernel& kernel, const Shape& shape,
                                    const void* const* arguments, Footprint* footprint,
                                    std::uint64_t pinned_bytes);

  void note_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes,
                       Region* from = nullptr, std::uint64_t from_offset = 0);

  // Frees all memory, and gives variables their first values again.
  void reset();

  // Keeps one finding for each kind and place. Its call stacks are as current_call_stack() gives
  // them.
  void report(Finding finding);

  // With addresses as the file that has the kernels has them.
  CallStack within_program(const CallStack& stack) const;

  // Of the call that is being served.
  CallStack call_stack() const;

  Simulator simulator;
  Queues queues;
  HostGuard guard;
  DoneWork done;                           // only if repeated launches are spared
  std::array<int, 2> small_allocations{};  // that are live, on the device and pinned
  bool was_asked_for_sms = false;
  bool has_managed_memory = false;
  bool has_several_threads = false;    // of the host, that call the runtime
  Obstacle obstacle = Obstacle::none;  // why the call that is being served holds up the host

  // Between <<< >>> and the launch itself, which nvcc makes from the line that defines the kernel.
  static inline thread_local const CallStack* launch_site = nullptr;

  std::map<const void*, RegisteredKernel> kernels;  // by their host stubs
  std::map<const void*, std::pair<RegisteredFile*, std::string>>
      variables;  // by their host shadows

  std::function<void(const Finding&)> on_finding;  // and warning
  std::function<void(Outcome&)> on_launch;         // before its findings are reported
  std::function<void(std::uint64_t bytes_moved)> on_transfer;
  std::function<void(const void* address)> on_host_fault;
  std::function<void(bool is_unchecked)> on_repeat;  // if set, Repeats may spare a launch

  std::function<void()> on_end;  // of the program

  // Whether a launch that is not counted must have its time all the same.
  std::function<bool()> needs_times;

 private:
  void load_machine_code(const RegisteredKernel& kernel, const Kernel& loaded);

  std::deque<RegisteredFile> files_;
  Repeats repeats_;
  const void* anchor_ = nullptr;  // in the program or library that has the kernels
  std::set<std::tuple<FindingKind, std::string, int, std::string, CallStack, bool>> reported_;
};

Runtime& runtime();

}  // namespace warplab::sim
