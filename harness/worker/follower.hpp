// The observer that makes a Trace.
#pragma once

#include <optional>

#include "harness/worker/trace.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab {

class Follower final : public sim::Observer {
 public:
  explicit Follower(TraceRequest request) : request_(std::move(request)) {}

  bool on_block_start(sim::Block& block) override;
  void on_block_end(const sim::Block& block) override;
  void on_segment(const sim::BatchStep& step) override;
  void on_access(const sim::BatchAccess& access) override;

  void end_launch();
  const Trace& trace() const { return trace_; }

 private:
  // The followed thread's warp in the step's batch, if the thread takes part.
  std::optional<unsigned> warp_in(const sim::BatchStep& step) const;

  // Notes the lines that the thread has passed in its segment: before `end`, or all of them.
  void walk_to(const sim::Op* end);

  void note_write(const sim::BatchAccess& access);
  TraceStep step_of(const sim::Access& access, unsigned lane) const;
  void add(TraceStep step);

  TraceRequest request_;
  Trace trace_;
  const sim::Program* program_ = nullptr;
  bool is_in_launch_ = false;
  std::optional<std::uint64_t>
      wanted_block_;                    // its place in the grid, if this launch has the thread
  std::optional<std::uint64_t> block_;  // its Block::index, once it has started
  unsigned thread_ = 0;
  const sim::Op* next_ = nullptr;
  std::vector<int> lines_seen_;  // in this segment, whose operations the compiler has shuffled
};

}  // namespace warplab
