#include "simulator/runtime/repeats.hpp"

#include <fmt/format.h>

namespace warplab::sim {

bool Repeats::can_spare(const Kernel& kernel, const Shape& shape, const void* const* arguments) {
  constexpr std::uint64_t kAlwaysChecked = 20'000'000;  // warp instructions
  std::string call = fmt::format("{} {} {} {} {} {} {} {} ", fmt::ptr(kernel.function),
                                 shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x,
                                 shape.block.y, shape.block.z, shape.dynamic_shared_bytes);
  for (const Parameter& parameter : kernel.function->parameters)
    call.append(static_cast<const char*>(*arguments++), parameter.bytes);
  return !seen_.insert(std::move(call)).second && instructions_ > kAlwaysChecked;
}

}  // namespace warplab::sim
