#pragma once

#include "simulator/engine/observer.hpp"
#include "simulator/model/block_scheduler.hpp"
#include "simulator/model/code_map.hpp"
#include "simulator/model/profile.hpp"

namespace warplab::sim {

// Follows block 0, for the pictures on a sheet's page.
class Tracer final : public Observer {
 public:
  Tracer(const Launch& launch, const CodeMap& code);

  bool on_block_start(Block& block) override;
  void on_segment(const BatchStep& step) override;
  void on_access(const BatchAccess& access) override;

  // The accesses that it keeps are those of the lines that the savings blame.
  Sketch finish(const CardRun& run, const std::vector<Saving>& savings);

 private:
  struct Worst {
    std::pair<unsigned, unsigned> badness{};  // what the access wastes, and then its size
    AccessSample sample{};
  };
  using WorstByLine = std::map<std::uint32_t, Worst>;

  void look_at(const Access& access);

  const Launch& launch_;
  const CodeMap& code_;
  Sketch sketch_;
  std::vector<std::uint8_t> times_seen_;  // by operation
  WorstByLine global_;
  WorstByLine shared_;
};

}  // namespace warplab::sim
