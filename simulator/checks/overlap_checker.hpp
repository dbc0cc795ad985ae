// All extern __shared__ arrays start at one address. This finds a value that is written through one
// of their names, overwritten through another before anything has read it, and then wanted.
#pragma once

#include "simulator/checks/scope.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class OverlapChecker {
 public:
  explicit OverlapChecker(const Scope& scope) : scope_(scope) {}

  void start_launch(const Launch& launch);
  void on_block_start(const Block& block);
  bool is_idle() const { return blocks_.empty(); }
  void on_access(const BatchAccess& access) {
    if (is_idle()) return;
    for (const unsigned warp : BitsOf{access.step.warps}) follow(Access(access, warp));
  }
  void finish_launch(std::vector<Finding>& findings);

 private:
  // A name is an index of Program::shared_variables, and never 0.
  struct Byte {
    std::uint16_t name = 0;       // that it was last written through
    std::uint16_t lost_name = 0;  // that an overwritten value had
    bool is_unread = false;
    const Op* writer = nullptr;
  };

  void follow(const Access& access);
  void report(const Access& access, unsigned lane, const Byte& byte);

  const Scope& scope_;
  std::vector<std::vector<Byte>> blocks_;  // by slot; none unless the kernel has two names
  std::optional<Finding> finding_;
};

}  // namespace warplab::sim
