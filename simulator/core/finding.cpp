#include "simulator/core/finding.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>

namespace warplab::sim {
namespace {

std::string describe_position(const Dim3& shape, std::uint64_t index) {
  const Dim3 at = shape.position_of(index);
  if (shape.z > 1) return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  return shape.y > 1 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

}  // namespace

Finding finding_at(const Program& program, const Op& op, std::string kind, std::string message) {
  return {std::move(kind), program.files[op.source.file], static_cast<int>(op.source.line),
          std::move(message)};
}

void throw_fault(const Step& step, std::string kind, std::string message) {
  throw Fault{finding_at(step.launch().program, *step.op, std::move(kind), std::move(message))};
}

std::string describe_thread(const Launch& launch, std::uint64_t block, unsigned thread) {
  return fmt::format("thread {} of block {}", describe_position(launch.block, thread),
                     describe_position(launch.grid, block));
}

std::string describe_thread(const Step& step, unsigned lane) {
  return describe_thread(step.launch(), step.warp->block->index, step.warp->index * kLanes + lane);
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

std::string plain_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return symbol;
  // Keep the last word outside all brackets.
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(demangled.get())) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0) name += c;
    if (depth == 0 && (c == ':' || c == ' ')) name.clear();
    if (c == ')' || c == '>') --depth;
  }
  return name.empty() ? symbol : name;
}

}  // namespace warplab::sim
