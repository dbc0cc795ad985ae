// What the bulk copies and wgmma products of one cluster do in its shared memory. PTX calls their
// way to memory the async proxy. Each is a race with any access to the same bytes that does not
// come after a wait for it.
#pragma once

#include <map>

#include "simulator/checks/race_wording.hpp"

namespace warplab::sim {

class AsyncProxy {
 public:
  AsyncProxy(const Block& block, HappensBefore& order);

  // A commit, a wait or a proxy fence.
  void on_fence(const Step& step);

  // A thread is about to test the barrier object.
  void on_test(const std::uint8_t* barrier);

  // Each of these returns the first race that it finds. A bulk access is also remembered.
  std::optional<Finding> check(const Visit& visit);
  std::optional<Finding> add(const BulkAccess& access, const Stamp& stamp);

  // Whether a proxy fence has made an ordinary store visible to the visit's copy or product.
  bool is_fenced(const Stamp& store, const Visit& visit) const;

 private:
  using Index = std::uint32_t;  // 0 stands for none

  struct Work {
    Stamp stamp{};  // of its start
    const std::uint8_t* barrier = nullptr;
    bool has_landed = false;  // a test of its barrier object has succeeded
    std::uint32_t group = 0;  // if it has no barrier object
  };

  // Lists of works share their tails.
  struct Link {
    Index work = 0;
    Index next = 0;
  };

  struct Piece {
    Index writer = 0;
    Index readers = 0;  // in links_; each thread's latest

    bool operator==(const Piece&) const = default;
  };

  struct Groups {
    std::uint32_t committed = 0;
    std::vector<Time> awaited_at{};  // for each of the first ones
  };

  struct ThreadState {
    Groups copies{};
    Groups products{};  // only the first lane of a warp has these
    Time fenced_at = 0;
  };

  ThreadState& state_of(ThreadId thread) { return threads_[thread - first_thread_]; }
  Groups& groups_of(ThreadId thread, AsyncQueue queue);
  std::vector<Piece>& pieces_of(const Region& region);
  bool has_ended_before(const Work& work, const Visit& visit);
  std::optional<Finding> check(const Piece& piece, const Visit& visit);
  Index with_reader(Index list, Index work);
  Finding describe(const Work& work, const Visit& visit) const;

  HappensBefore& order_;
  ThreadId first_thread_;
  std::vector<ThreadState> threads_;
  std::vector<Time> fenced_before_;  // by rank: the block's last barrier before its latest fence
  std::vector<Work> works_{1};
  std::vector<Link> links_{1};
  std::map<const Region*, std::vector<Piece>> pieces_;  // of 16 bytes
  std::map<std::pair<const std::uint8_t*, bool>, std::vector<Index>>
      awaited_;  // by barrier and parity
};

}  // namespace warplab::sim
