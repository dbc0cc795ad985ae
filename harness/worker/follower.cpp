#include "harness/worker/follower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warplab {
namespace {

using Action = TraceStep::Action;

std::string describe_shape(const sim::Dim3& shape) {
  if (shape.z > 1) return fmt::format("dim3({}, {}, {})", shape.x, shape.y, shape.z);
  return shape.y > 1 ? fmt::format("dim3({}, {})", shape.x, shape.y) : std::to_string(shape.x);
}

std::optional<std::uint64_t> index_in(const sim::Dim3& shape, std::vector<std::uint32_t> place) {
  if (place.empty()) return std::nullopt;
  if (place.size() == 1) return place[0] < shape.count() ? std::optional(place[0]) : std::nullopt;
  place.resize(3);
  if (place[0] >= shape.x || place[1] >= shape.y || place[2] >= shape.z) return std::nullopt;
  return (std::uint64_t{place[2]} * shape.y + place[1]) * shape.x + place[0];
}

}  // namespace

bool Follower::on_block_start(sim::Block& block) {
  if (!std::exchange(is_in_launch_, true)) {
    const sim::Launch& launch = *block.launch;
    program_ = &launch.program;
    trace_.launches.push_back(fmt::format(
        "{}<<<{}, {}>>>", launch.name, describe_shape(launch.grid), describe_shape(launch.block)));
    const auto thread = index_in(launch.block, request_.thread);
    wanted_block_ = thread ? index_in(launch.grid, request_.block) : std::nullopt;
    block_.reset();
    thread_ = static_cast<unsigned>(thread.value_or(0));
  }
  const sim::Dim3 at = block.launch->position_of_block(block.index);
  if (wanted_block_ == index_in(block.launch->grid, {at.x, at.y, at.z})) block_ = block.index;
  return block.index == block_ || !request_.buffer.empty();
}

void Follower::on_block_end(const sim::Block& block) {
  if (block.index == block_) walk_to(nullptr);
}

// After a fault, the rest of the thread's segment never ran.
void Follower::end_launch() {
  is_in_launch_ = false;
  next_ = nullptr;
}

std::optional<unsigned> Follower::warp_in(const sim::BatchStep& step) const {
  const unsigned warp = thread_ / sim::kLanes - step.batch->first_warp;
  const bool takes_part = step.block().index == block_ && warp < step.batch->warps &&
                          sim::has_lane(step.masks[warp], thread_ % sim::kLanes);
  return takes_part ? std::optional(warp) : std::nullopt;
}

void Follower::on_segment(const sim::BatchStep& step) {
  if (!warp_in(step)) return;
  walk_to(nullptr);
  next_ = step.op;
  lines_seen_.clear();
}

void Follower::walk_to(const sim::Op* end) {
  while (next_ != nullptr && next_ != end) {
    const sim::Op& op = *next_;
    next_ = op.ends_segment() ? nullptr : next_ + 1;
    const auto line = static_cast<int>(op.source.line);
    if (op.is_auxiliary || op.source.is_library || line == 0) continue;
    const Action action = op.kind == sim::Kind::barrier      ? Action::barrier
                          : op.kind == sim::Kind::collective ? Action::exchange
                                                             : Action::none;
    if (action != Action::none || std::ranges::count(lines_seen_, line) == 0)
      add({.launch = trace_.launches.size() - 1,
           .line = line,
           .action = action,
           .file = program_->files[op.source.file]});
  }
}

void Follower::on_access(const sim::BatchAccess& access) {
  if (access.region.space == sim::Space::parameter) return;
  if (access.step.op->kind != sim::Kind::load && access.region.name == request_.buffer)
    note_write(access);
  if (const std::optional<unsigned> warp = warp_in(access.step)) {
    walk_to(access.step.op);
    add(step_of({access, *warp}, thread_ % sim::kLanes));
  }
}

void Follower::note_write(const sim::BatchAccess& access) {
  for (const unsigned warp : sim::BitsOf{access.step.warps}) {
    for (const unsigned lane : sim::BitsOf{access.step.masks[warp]}) {
      if (request_.offset - access.offset(warp, lane) < access.step.op->access_bytes() &&
          trace_.writes.size() < kMostTracedSteps)
        trace_.writes.push_back(step_of({access, warp}, lane));
    }
  }
}

TraceStep Follower::step_of(const sim::Access& access, unsigned lane) const {
  const sim::Op& op = *access.step.op;
  const sim::Region& region = access.region;
  const std::uint64_t offset = access.offsets[lane];
  TraceStep step{.launch = trace_.launches.size() - 1,
                 .line = static_cast<int>(op.source.line),
                 .action = op.kind == sim::Kind::load    ? Action::load
                           : op.kind == sim::Kind::store ? Action::store
                                                         : Action::atomic,
                 .thread = sim::describe_thread(access.step, lane),
                 .array = region.name,
                 .offset = region.stack_bytes != 0 ? offset % region.stack_bytes : offset,
                 .element_bytes = op.element_bytes,
                 .is_float = op.instruction.type.is_float(),
                 .value = {region.data + offset, region.data + offset + op.access_bytes()},
                 .file = program_->files[op.source.file]};
  for (std::size_t i = 0; op.kind == sim::Kind::store && i < op.elements; ++i) {
    const std::uint64_t stored = access.step.value(op.in[1 + i], lane);
    std::memcpy(&step.value[i * op.element_bytes], &stored, op.element_bytes);
  }
  return step;
}

void Follower::add(TraceStep step) {
  lines_seen_.push_back(step.line);
  if (trace_.steps.size() < kMostTracedSteps) trace_.steps.push_back(std::move(step));
}

}  // namespace warplab
