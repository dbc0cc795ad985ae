// Sets of earlier accesses, as threads hand them to each other through fences and atomics.
#pragma once

#include <array>
#include <cstdint>
#include <queue>
#include <unordered_map>
#include <vector>

namespace warplab::sim {

// A thread of the running launch: its block's number among those that are checked, then ten bits of
// its own.
using ThreadId = std::uint32_t;
inline constexpr unsigned kThreadBits = 10;

constexpr bool is_same_block(ThreadId a, ThreadId b) { return (a ^ b) >> kThreadBits == 0; }

using Time = std::uint32_t;

// Names a fact and all that it builds on. 0 is the empty set.
using Knowledge = std::uint32_t;

// Joining two sets takes constant time, and asking about one takes a search.
class Facts {
 public:
  enum class Of : std::uint8_t { thread, warp, block };

  // `known`, and all that the thread, its warp or its block did before `time`.
  Knowledge add(Knowledge known, Of whom, ThreadId thread, Time time);
  Knowledge join(Knowledge a, Knowledge b);

  bool holds(Knowledge knowledge, ThreadId thread, Time time);

  bool is_empty() const { return facts_.size() == 1; }

 private:
  struct Fact {
    std::uint64_t who = 0;
    Time time = 0;
    std::array<Knowledge, 2> builds_on{};
  };

  // It takes the newest facts first, and goes on where its last question stopped.
  struct Search {
    Knowledge root = 0;
    Knowledge last_visited = 0;
    std::uint64_t last_use = 0;
    std::priority_queue<Knowledge> unvisited{};
    std::unordered_map<std::uint64_t, Time> latest{};
  };

  // After a barrier of the whole grid, every block asks the same thing of a set of its own. Once
  // those searches have cost as much as one pass over all facts, that pass answers the rest.
  struct Question {
    ThreadId thread = 0;
    Time time = 0;
    std::size_t steps = 0;
    std::vector<bool> answers{};  // for each set
  };

  // A fact that tells of a later time in its block than any fact before it.
  struct Advance {
    Time time = 0;
    Knowledge fact = 0;
  };

  // No fact before `oldest` can answer the question.
  bool search_for_answer(Knowledge knowledge, Knowledge oldest);
  bool answers_itself(const Fact& fact) const;
  Knowledge append(const Fact& fact);
  Search& search_of(Knowledge knowledge);

  std::vector<Fact> facts_{1};
  std::array<Search, 8> searches_;
  std::uint64_t questions_ = 0;
  Question question_;
  std::unordered_map<ThreadId, std::vector<Advance>> advances_of_block_;
};

}  // namespace warplab::sim
