// Follows warps through a kernel's machine code, by the segments of PTX that they ran.
#pragma once

#include "simulator/model/code_map.hpp"
#include "simulator/model/recording.hpp"

namespace warplab::sim {

// What ran for all the followed visits to one segment.
struct FollowedSegment {
  double visits = 0;
  std::map<std::uint32_t, double> block_runs{};
};

class WarpFollower {
 public:
  WarpFollower(const CodeMap& map, const Card& card);

  WarpPath follow(const WarpRecord& record);

  // By the number of the segment's first operation.
  const std::vector<FollowedSegment>& followed() const { return followed_; }

 private:
  using Route = std::optional<std::vector<std::uint32_t>>;  // the blocks between two others

  // Where an instruction that takes a request finds it.
  struct Source {
    std::optional<std::uint32_t> op{};  // none for a spill, or for a load of a kernel's argument
    std::optional<std::uint32_t> copy_store{};
    unsigned pieces = 1;  // of the recorded accesses, that make up one request
    bool is_predicated = false;
    std::uint32_t spill_word = 0;
    unsigned spill_words = 0;
  };

  void look_ahead(const WarpRecord& record);
  void visit(std::uint32_t index);
  const Version& choose_version(std::uint32_t part, std::uint32_t rounds_left);
  const Route& route(std::uint32_t from, std::uint32_t to);
  void pass_through(const Route& route, std::uint32_t index);
  void run_block(std::uint32_t block, std::uint32_t index, unsigned copies);
  Request take_request(const Source& source, std::uint32_t before_visit);
  void take_access(std::uint32_t op, std::uint32_t before_visit, Request& request);

  const CodeMap& map_;
  float wavefront_cycles_;
  std::vector<std::vector<Source>> sources_;  // by block
  std::map<std::pair<std::uint32_t, std::uint32_t>, Route> routes_;
  std::vector<FollowedSegment> followed_;

  // These are of the warp that is being followed.
  const WarpRecord* record_ = nullptr;
  WarpPath path_;
  std::optional<std::uint32_t> last_block_;
  std::vector<std::uint32_t> rounds_left_;   // by visit: those of its segment until its loop ends
  std::vector<std::uint32_t> next_visit_;    // by visit: the next to the same segment
  std::vector<std::uint32_t> next_access_;   // by access: the next of the same operation
  std::vector<std::uint32_t> first_access_;  // by operation: the first that is not yet taken
  std::vector<unsigned> copies_ahead_;       // by part: those that have run before their visit
  std::vector<std::uint8_t> rounds_;         // by block
};

}  // namespace warplab::sim
