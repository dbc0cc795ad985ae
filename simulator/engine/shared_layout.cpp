#include "simulator/engine/shared_layout.hpp"

#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {
namespace {

// A swizzle's pattern starts at such a multiple. On a GPU most tiles do without asking, because the
// first variable does.
constexpr std::uint32_t kTileAlignment = 1024;

// Between two variables, so that an index that is a little too large is seen.
constexpr std::uint32_t kGap = 128;

constexpr std::uint32_t kReachOfDescriptor = 1 << 18;

}  // namespace

SharedLayout::SharedLayout(const Program& program, const Function& kernel,
                           std::uint32_t dynamic_bytes) {
  if (!program.packs_shared) return;
  const std::vector<SharedVariable>& variables = program.shared_variables;
  const auto is_dynamic = [&](std::size_t index) {
    return variables[index].kind == SharedVariable::Kind::dynamic;
  };
  starts_.resize(variables.size());
  in_order_ = kernel.shared_variables;
  std::erase_if(in_order_, is_dynamic);
  in_order_.push_back(kDynamicShared);
  std::uint32_t end = kTileAlignment - kGap;
  for (const std::uint32_t index : in_order_) {
    const std::uint32_t bytes = is_dynamic(index) ? dynamic_bytes : variables[index].bytes;
    const std::uint32_t alignment = bytes > kGap ? kTileAlignment : kGap;
    starts_[index] = (end + kGap + alignment - 1) / alignment * alignment;
    end = starts_[index] + bytes;
  }
  if (end > kReachOfDescriptor)
    throw Unsupported("so many __shared__ variables in a file that uses wgmma or clusters");
  for (std::size_t index = 0; index < variables.size(); ++index) {
    if (is_dynamic(index)) starts_[index] = starts_[kDynamicShared];
  }
}

std::uint32_t SharedLayout::packed_variable_at(std::uint64_t address) const {
  std::size_t place = in_order_.size() - 1;
  while (place > 0 && address + kGap / 2 < starts_[in_order_[place]]) --place;
  return in_order_[place];
}

}  // namespace warplab::sim
