#pragma once

#include <set>

#include "simulator/runtime/api.hpp"

namespace warplab::sim {

struct Graph {
  static constexpr const char* kName = "graph";
  static constexpr cudaError_t kError = cudaErrorInvalidValue;

  struct Node {
    std::uintptr_t handle;  // the same in an instance of the graph
    cudaGraphNodeType type;
    Command command;
    std::set<std::size_t> follows;
    std::shared_ptr<const Graph> child{};  // that runs before the command
  };

  // Returns the node's index.
  std::size_t add(cudaGraphNodeType type, Command command, std::set<std::size_t> follows);

  // Each node after those that it follows. Throws ApiError if they form a cycle.
  std::vector<std::size_t> in_order() const;

  std::vector<Node> nodes{};
};

}  // namespace warplab::sim
