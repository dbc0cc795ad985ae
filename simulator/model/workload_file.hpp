// Workloads in a file, so that the model's values can be fitted without running the kernels again.
// Only the build that wrote a file can read it.
#pragma once

#include <filesystem>

#include "simulator/model/workload.hpp"

namespace warplab::sim {

// If this is set, the simulator appends each modelled launch's workload to the file that it names.
inline constexpr const char* kWorkloadsVariable = "WARPLAB_SIM_WORKLOADS";

void append_workload(const std::filesystem::path& file, const Workload& work);
std::vector<Workload> read_workloads(const std::filesystem::path& file, const Card& card);

}  // namespace warplab::sim
