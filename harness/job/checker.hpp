// Compares what a call left in its buffers with what the job expects.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/finding/finding.hpp"
#include "harness/job/job.hpp"

namespace warplab {

// Bytes of one argument. Offsets before its start and past its end lie in the guard zones.
struct Range {
  std::size_t argument = 0;
  std::int64_t offset = 0;
  std::size_t bytes = 0;
};

using RangeReader = std::function<std::vector<Bytes>(const std::vector<Range>&)>;

enum class Coverage {
  whole,       // every element, unless the buffer is huge
  spots,       // both ends, and windows that the code under test cannot foresee
  many_spots,  // as many of those as all the rounds on a card have together
};

// Expected values are computed once, so one checker can serve several runs of the same job.
class Checker {
 public:
  Checker(const Job& job, Coverage coverage, std::uint64_t seed);

  // The finding has a kind and a message; the caller adds the file and the size.
  std::optional<Finding> check(const RangeReader& read, std::int64_t returned) const;

 private:
  struct Window {
    Range range;
    std::vector<Expected> expected;  // empty for an input
  };

  std::optional<Finding> check_guards(const RangeReader& read) const;
  std::optional<Finding> check_input(const Range& range, const Bytes& actual) const;
  std::optional<Finding> check_output(const Window& window, const Bytes& actual,
                                      const RangeReader& read) const;

  std::optional<Finding> check_suspects(std::size_t index, const RangeReader& read) const;

  const Job& job_;
  std::uint64_t seed_;
  std::vector<std::size_t> screened_;  // arguments
  std::vector<Window> windows_;
};

}  // namespace warplab
