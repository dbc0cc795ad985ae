// Finds a thread that uses the sums of a wgmma product before it has waited for that product.
#pragma once

#include "simulator/checks/scope.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class ProductChecker {
 public:
  explicit ProductChecker(const Scope& scope) : scope_(scope) {}

  void start_launch() { blocks_.resize(scope_.slots); }
  void on_block_start(const Block& block);
  void on_segment(const BatchStep& step);
  void finish_launch(std::vector<Finding>& findings);

 private:
  // The product that a register's value comes from. Its group counts from 1, and 0 stands for none.
  struct Origin {
    std::uint32_t group = 0;
    const Op* product = nullptr;
  };

  struct WarpState {
    std::vector<Origin> rows{};  // of the kernel's own frame
    std::uint32_t committed = 0;
    std::uint32_t awaited = 0;
    std::uint32_t latest = 0;  // the group of its latest product
  };

  void follow(const Step& step, WarpState& warp);

  const Scope& scope_;
  std::vector<std::vector<WarpState>> blocks_;  // by slot
  std::optional<Finding> finding_;
};

}  // namespace warplab::sim
