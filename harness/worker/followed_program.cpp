#include "harness/worker/followed_program.hpp"

#include <cstdlib>
#include <fstream>

#include "harness/worker/follower.hpp"
#include "harness/worker/messages.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplab {
namespace {

__attribute__((constructor)) void follow_thread() {
  const char* const request = std::getenv(kFollowVariable);
  const char* const file = std::getenv(kTraceFileVariable);
  if (request == nullptr || file == nullptr) return;
  static auto& follower = *new Follower(nlohmann::json::parse(request));
  sim::Runtime& runtime = sim::runtime();
  runtime.simulator.watcher = &follower;
  runtime.on_launch = [&runtime, path = std::string(file),
                       report = runtime.on_launch](sim::Outcome& outcome) {
    report(outcome);
    if (runtime.simulator.watcher == nullptr) return;
    follower.end_launch();
    std::ofstream trace(path, std::ios::binary);
    nlohmann::json::to_cbor(follower.trace(), trace);
    if (follower.trace().steps.size() == kMostTracedSteps ||
        follower.trace().launches.size() == kMostTracedSteps)
      runtime.simulator.watcher = nullptr;
  };
  unsetenv(kFollowVariable);  // the program's own children are not followed
}

}  // namespace
}  // namespace warplab
