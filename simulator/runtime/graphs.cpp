// Graphs that are built by hand, and the instances and launches of any graph.
#include <algorithm>

#include "simulator/runtime/copies.hpp"
#include "simulator/runtime/launches.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {

std::size_t Graph::add(cudaGraphNodeType type, Command command, std::set<std::size_t> follows) {
  static std::uintptr_t made = 0;
  nodes.push_back({++made, type, std::move(command), std::move(follows)});
  return nodes.size() - 1;
}

std::vector<std::size_t> Graph::in_order() const {
  std::vector<std::size_t> order;
  std::vector<bool> is_placed(nodes.size());
  while (order.size() < nodes.size()) {
    const std::size_t before = order.size();
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (is_placed[index] || !std::ranges::all_of(nodes[index].follows, [&](std::size_t other) {
            return is_placed[other];
          }))
        continue;
      is_placed[index] = true;
      order.push_back(index);
    }
    require(order.size() > before, "the graph's dependencies form a cycle.");
  }
  return order;
}

namespace {

struct Instance : Graph {
  static constexpr const char* kName = "executable graph";

  Progress last_launch{};
};

Handles<Graph>& graphs() { return Handles<Graph>::all(); }
Handles<Instance>& instances() { return Handles<Instance>::all(); }

std::size_t index_in(const Graph& graph, cudaGraphNode_t node) {
  const auto found =
      std::ranges::find(graph.nodes, std::bit_cast<std::uintptr_t>(node), &Graph::Node::handle);
  require(found != graph.nodes.end(), "a node is not in this graph.");
  return static_cast<std::size_t>(found - graph.nodes.begin());
}

Graph::Node& node_of(cudaGraphNode_t handle) {
  for (auto& [number, graph] : graphs()) {
    const auto found =
        std::ranges::find(graph.nodes, std::bit_cast<std::uintptr_t>(handle), &Graph::Node::handle);
    if (found != graph.nodes.end()) return *found;
  }
  throw ApiError{cudaErrorInvalidValue,
                 "its node was never created, or its graph has been destroyed."};
}

cudaError_t add_node(const char* call, cudaGraphNode_t* result, cudaGraph_t handle,
                     std::span<const cudaGraphNode_t> dependencies, cudaGraphNodeType type,
                     const std::function<Command()>& make) {
  return api_call(call, [&] {
    Graph& graph = graphs()[handle];
    require(dependencies.empty() || dependencies.data() != nullptr,
            "its list of dependencies is null.");
    std::set<std::size_t> follows;
    for (cudaGraphNode_t node : dependencies) follows.insert(index_in(graph, node));
    const std::size_t index = graph.add(type, make(), follows);
    give(result, std::bit_cast<cudaGraphNode_t>(graph.nodes[index].handle));
  });
}

Command launch_of(const cudaKernelNodeParams& node) {
  return launch_command(node.func, {node.gridDim, node.blockDim, node.sharedMemBytes},
                        node.kernelParams);
}

cudaError_t instantiate(const char* call, cudaGraphExec_t* result, cudaGraph_t graph) {
  return api_call(call, [&] {
    graphs()[graph].in_order();
    instances().create(result, {graphs()[graph]});
    const Card& card = runtime().card();
    host_clock::advance(card.instantiation_ns +
                        card.node_instantiation_ns *
                            static_cast<double>(graphs()[graph].nodes.size()));
    runtime().obstacle = Obstacle::allocation;
  });
}

cudaError_t add_dependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                             const cudaGraphNode_t* to, std::size_t count) {
  return api_call("cudaGraphAddDependencies", [&] {
    Graph& graph = graphs()[handle];
    for (std::size_t i = 0; i < count; ++i)
      graph.nodes[index_in(graph, to[i])].follows.insert(index_in(graph, from[i]));
  });
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
  return api_call(__func__, [&] {
    require_flags(flags, 0);
    graphs().create(pGraph, {});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
  return api_call(__func__, [&] {
    Graph clone;
    for (const Graph::Node& node : graphs()[originalGraph].nodes)
      clone.add(node.type, node.command, node.follows);
    graphs().create(pGraphClone, clone);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call(__func__, [&] { graphs().destroy(graph); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaKernelNodeParams* pNodeParams) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeKernel, [&] { return launch_of(*pNodeParams); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms* pCopyParams) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeMemcpy,
                  [&] { return copy_command("a graph's copy", copy_of_box(*pCopyParams)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     void* dst, const void* src, size_t count,
                                     cudaMemcpyKind kind) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeMemcpy, [&] {
                    return copy_command("a graph's copy", {{dst}, {src}, {count, 1, 1}, kind});
                  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemsetParams* pMemsetParams) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeMemset, [&] {
                    const cudaMemsetParams& set = *pMemsetParams;
                    require(set.elementSize == 1 || set.elementSize == 2 || set.elementSize == 4,
                            "elementSize must be 1, 2 or 4.");
                    return set_command("a graph's memset", {set.dst, set.pitch},
                                       {set.width * set.elementSize, set.height, 1}, set.value,
                                       set.elementSize);
                  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                 const cudaHostNodeParams* pNodeParams) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeHost, [&] {
                    return host_function_command("a graph's host function",
                                                 [host = *pNodeParams] { host.fn(host.userData); });
                  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies, size_t numDependencies) {
  return add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                  cudaGraphNodeTypeEmpty, [] { return Command{.run = [](Footprint*) {}}; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  const ApiLock lock;
  std::shared_ptr<const Graph> child;
  const cudaError_t error = add_node(__func__, pGraphNode, graph, {pDependencies, numDependencies},
                                     cudaGraphNodeTypeGraph, [&] {
                                       child = std::make_shared<Graph>(graphs()[childGraph]);
                                       return Command{.run = [](Footprint*) {}};
                                     });
  if (error == cudaSuccess) graphs()[graph].nodes.back().child = child;
  return error;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                     size_t numDependencies) {
  for (std::size_t i = 0; edgeData != nullptr && i < numDependencies; ++i) {
    if (edgeData[i].type != cudaGraphDependencyTypeDefault || edgeData[i].from_port != 0)
      return api_call(
          __func__, [] { throw Unsupported("an edge of a graph that lets a kernel start early"); });
  }
  return add_dependencies(graph, from, to, numDependencies);
}
#else
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t numDependencies) {
  return add_dependencies(graph, from, to, numDependencies);
}
#endif

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
  return api_call(__func__, [&] {
    const std::vector<Graph::Node>& all = graphs()[graph].nodes;
    for (std::size_t i = 0; nodes != nullptr && i < *numNodes; ++i)
      nodes[i] = i < all.size() ? std::bit_cast<cudaGraphNode_t>(all[i].handle) : nullptr;
    give(numNodes, nodes != nullptr ? std::min(*numNodes, all.size()) : all.size());
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
  return api_call(__func__, [&] { give(pType, node_of(node).type); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
  return api_call(__func__, [&] { node_of(node).command = launch_of(*pNodeParams); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return instantiate(__func__, pGraphExec, graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return instantiate(__func__, pGraphExec, graph);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
  return api_call(__func__, [&] {
    Graph& graph = instances()[hGraphExec];
    graph.nodes[index_in(graph, node)].command = launch_of(*pNodeParams);
  });
}

// Programs try this, and instantiate anew if the shapes differ. So that is no finding.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
  bool fits = false;
  const cudaError_t error = api_call(__func__, [&] {
    std::vector<Graph::Node>& nodes = instances()[hGraphExec].nodes;
    const std::vector<Graph::Node>& changed = graphs()[hGraph].nodes;
    fits = std::ranges::equal(nodes, changed, [](const Graph::Node& a, const Graph::Node& b) {
      return a.type == b.type && a.follows == b.follows;
    });
    for (std::size_t i = 0; fits && i < nodes.size(); ++i) {
      nodes[i].command = changed[i].command;
      nodes[i].child = changed[i].child;
    }
    give(resultInfo, {fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged,
                      nullptr, nullptr});
  });
  return error == cudaSuccess && !fits ? cudaErrorGraphExecUpdateFailure : error;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t /*stream*/) {
  return api_call(__func__, [&] { instances()[graphExec]; });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  return api_call(__func__, [&] {
    Instance& instance = instances()[graphExec];
    instance.last_launch = submit(stream, instance, instance.last_launch);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return api_call(__func__, [&] { instances().destroy(graphExec); });
}
