#include "simulator/checks/coverage.hpp"

#include <algorithm>
#include <map>

namespace warplab::sim {
namespace {

bool is_barrier(const Op& op) {
  return op.kind == Kind::barrier || op.kind == Kind::await ||
         (op.kind == Kind::collective && op.collective == Collective::sync);
}

bool is_users_code(const Op& op) {
  return !op.is_auxiliary && !op.source.is_library && op.source.line != 0;
}

// Reading first keeps the cores from taking the cache line from each other.
template <class T>
void raise_to(std::atomic<T>& kept, T value) {
  T present = kept.load(std::memory_order_relaxed);
  while (present < value && !kept.compare_exchange_weak(present, value)) {
  }
}

}  // namespace

Coverage::Coverage(const Program& program) : program_(program), segments_(program.ops.size()) {
  for (std::uint32_t index = 0; index < program.functions.size(); ++index) {
    const Function& function = program.functions[index];
    if (!function.is_kernel) continue;
    functions_.insert(index);
    functions_.insert(function.callees.begin(), function.callees.end());
  }
  for (const std::uint32_t index : functions_) {
    const Function& function = program.functions[index];
    // The decoder keeps each loop in one piece, with a single branch back at its end.
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      const Op& op = program.ops[pc];
      if (op.kind != Kind::branch || op.target > pc) continue;
      const std::optional<int> line = line_of_barrier(op.target, pc);
      if (!line) continue;
      segments_[pc].closed_loop = static_cast<std::uint32_t>(loops_.size());
      loops_.push_back({op.target, *line});
    }
  }
  repeated_ = decltype(repeated_)(loops_.size());
}

std::optional<int> Coverage::line_of_barrier(std::uint32_t first, std::uint32_t end) const {
  const auto ops = program_.ops.begin();
  // A call's target can be a pointer, so any function that can be called counts.
  const bool call_may_hold_barrier = std::ranges::any_of(functions_, [&](std::uint32_t index) {
    const Function& function = program_.functions[index];
    return !function.is_kernel && std::any_of(ops + function.entry, ops + function.end, is_barrier);
  });
  const auto barrier = std::find_if(ops + first, ops + end, [&](const Op& op) {
    return is_users_code(op) &&
           (is_barrier(op) || (op.kind == Kind::call && call_may_hold_barrier));
  });
  if (barrier == ops + end) return std::nullopt;
  return static_cast<int>(barrier->source.line);
}

bool Coverage::on_block_start(Block& block) {
  repeats_[block.slot].assign(loops_.size(), {});
  return true;
}

void Coverage::on_segment(const BatchStep& step) {
  const Block& block = step.block();
  const std::size_t kind_of_block = block.is_checked ? 1 : 0;
  Segment& segment = segments_[step.pc()];
  raise_to(segment.has_run[kind_of_block], true);
  if (!segment.closed_loop) return;
  std::uint8_t& is_repeated =
      repeats_[block.slot][*segment.closed_loop][step.batch->first_warp + step.first_warp];
  raise_to(repeated_[*segment.closed_loop][kind_of_block],
           std::exchange(is_repeated, 1) != 0 ? Extent::complete : Extent::repeated_once);
}

void Coverage::add_lines(const Function& function, std::vector<Landmark>& landmarks) const {
  // The compiler moves arithmetic out of a branch, so a line that uses memory counts by that alone.
  std::map<int, Landmark> by_other_operation;
  std::map<int, Landmark> by_access;
  const Segment* segment = nullptr;
  for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
    const Op& op = program_.ops[pc];
    if (pc == function.entry || program_.ops[pc - 1].ends_segment()) segment = &segments_[pc];
    if (!is_users_code(op)) continue;
    const auto line = static_cast<int>(op.source.line);
    auto& by_line = op.is_access() ? by_access : by_other_operation;
    Landmark& landmark = by_line.try_emplace(line, Landmark{line}).first->second;
    if (segment->has_run[0] || segment->has_run[1]) landmark.in_any_block = Extent::complete;
    if (segment->has_run[1]) landmark.in_checked_block = Extent::complete;
  }
  by_access.merge(by_other_operation);
  for (const auto& [line, landmark] : by_access) landmarks.push_back(landmark);
}

std::vector<Landmark> Coverage::landmarks() const {
  std::vector<Landmark> all;
  for (const std::uint32_t index : functions_) add_lines(program_.functions[index], all);
  for (std::size_t loop = 0; loop < loops_.size(); ++loop) {
    const auto extent = [&](std::size_t kind_of_block) {
      const bool is_entered = segments_[loops_[loop].start].has_run[kind_of_block];
      return std::max<Extent>(repeated_[loop][kind_of_block],
                              is_entered ? Extent::entered : Extent::not_reached);
    };
    all.push_back({loops_[loop].line, true, std::max(extent(0), extent(1)), extent(1)});
  }
  return all;
}

}  // namespace warplab::sim
