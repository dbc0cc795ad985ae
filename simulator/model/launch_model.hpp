// From what the profiler gathered to a launch's profile. It keeps what lasts from launch to launch.
#pragma once

#include "simulator/model/l2_cache.hpp"
#include "simulator/model/launch_time.hpp"
#include "simulator/model/profile.hpp"
#include "simulator/model/profiler.hpp"
#include "simulator/model/workload_building.hpp"

namespace warplab::sim {

class LaunchModel {
 public:
  explicit LaunchModel(const Card& card) : l2_(card) {}

  struct Result {
    LaunchProfile profile;
    CardRun run{};
    std::optional<Workload> workload{};  // if there is machine code, and so a time
  };

  // Who tries the causes of slowness.
  struct Trials {
    Crew& crew;
    unsigned cores;
  };

  // Without `trials`, the profile has no savings.
  Result model(const Launch& launch, const CodeMap& code, Profiler::Result gathered,
               std::optional<Trials> trials);

  void note_transfer(std::uint64_t bytes) { l2_.note_transfer(bytes); }

 private:
  struct TriedLaunch {
    double microseconds;
    std::vector<Saving> savings;
  };

  std::vector<Saving> savings_of(const Launch& launch, const CodeMap& code,
                                 const BuiltWorkload& built, const LaunchTime& time, Trials trials);

  L2Cache l2_;

  // A program can launch a kernel thousands of times, so causes are tried on only the first launch
  // of each length, and the others save the same shares.
  std::multimap<const Function*, TriedLaunch> tried_;
};

}  // namespace warplab::sim
