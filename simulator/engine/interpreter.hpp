// Runs one cluster for a while. In most launches, that is one block.
#pragma once

#include "simulator/engine/masking.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// The decoder lays out code so that a join comes after all that leads to it. So lanes that have
// parted meet again if the path that is furthest behind always runs first.
//
// Each core has an interpreter of its own. Its methods throw Fault.
class alignas(64) Interpreter {
 public:
  Interpreter(Memory& memory, std::uint64_t hang_instructions)
      : memory_(memory), hang_instructions_(hang_instructions) {}

  // Returns once the cluster has ended, has come to an ordered operation, or has had a long turn.
  void run_unordered(Cluster& cluster);

  // Runs the ordered operations that the cluster has come to, and a little further. No other
  // may run meanwhile.
  void run_ordered(Cluster& cluster);

  [[noreturn]] static void report_hang(Cluster& cluster, std::uint64_t instructions);

 private:
  enum class Order : bool { must_wait, may_run };

  // Returns whether anything happened.
  bool run(Batch& batch, std::uint64_t instructions, Order order);
  void run_path(Batch& batch, std::size_t index, std::uint64_t until, Order order);
  void run_segment(BatchStep& step, std::size_t index, std::uint64_t kept, Order order);
  void run_guarded(BatchStep step);
  void run_operation(const BatchStep& step, std::uint64_t kept);
  void finish_segment(BatchStep& step, std::size_t index);
  void check_on(Cluster& cluster) const;

  Memory& memory_;
  std::uint64_t hang_instructions_;
  Scratch scratch_;
};

}  // namespace warplab::sim
