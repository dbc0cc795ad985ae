#include "simulator/engine/finding.hpp"

#include <fmt/format.h>

namespace warplab::sim {
namespace {

std::string describe_position(const Dim3& shape, const Dim3& at) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return shape.y > 1 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

}  // namespace

Finding finding_at(const Program& program, const Op& op, FindingKind kind, std::string message) {
  return {kind, program.files[op.source.file], static_cast<int>(op.source.line),
          std::move(message)};
}

void throw_fault(const Step& step, FindingKind kind, std::string message) {
  throw Fault{finding_at(step.launch().program, *step.op, kind, std::move(message))};
}

std::string describe_thread(const Launch& launch, std::uint64_t block, unsigned thread) {
  return fmt::format("thread {} of block {}",
                     describe_position(launch.block, launch.block.position_of(thread)),
                     describe_position(launch.grid, launch.position_of_block(block)));
}

std::string describe_thread(const Step& step, unsigned lane) {
  return describe_thread(step.launch(), step.warp->block->index, step.warp->index * kLanes + lane);
}

std::string describe_first_thread(const BatchStep& step) {
  return describe_thread(step.of_first_warp(), first_lane(step.masks[step.first_warp]));
}

std::string describe_element(const Region& region, std::int64_t offset, unsigned element_bytes) {
  const std::int64_t size = region.element_bytes != 0 ? region.element_bytes : element_bytes;
  const std::int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  const bool is_identifier = region.name.find(' ') == std::string::npos;
  return is_identifier ? fmt::format("{}[{}]", region.name, index)
                       : fmt::format("element {} of {}", index, region.name);
}

std::string describe_line(const Program& program, const Op& op, const Op& from) {
  if (op.source.file == from.source.file) return fmt::format("line {}", op.source.line);
  return fmt::format("{}:{}", program.files[op.source.file], op.source.line);
}

}  // namespace warplab::sim
