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

enum class Compared {
  whole,  // every element
  spots,  // both ends, and windows that the code under test cannot foresee
};

class Checker {
 public:
  // The job must outlive this. The expected values of the spots are computed here, once for all
  // the runs of that job.
  Checker(const Job& job, Compared compared, std::uint64_t seed);

  // The finding has a kind and a message; the caller adds the file and the size. It is about the
  // first wrong piece of the buffer, with any number of cores. One thread at a time calls `read`.
  std::optional<Finding> check(const RangeReader& read, std::int64_t returned) const;

 private:
  struct Spot {
    Range range;
    std::vector<Expected> expected;  // empty for an input
  };

  void add_spots(std::size_t index);
  std::optional<Finding> check_guards(const RangeReader& read) const;
  std::optional<Finding> check_spots(const RangeReader& read) const;
  std::optional<Finding> check_whole(std::size_t index, const RangeReader& read) const;
  std::optional<Finding> check_piece(const Range& range, const RangeReader& read) const;
  std::optional<Finding> check_by_screen(std::size_t index, const RangeReader& read) const;
  std::optional<Finding> check_input(const Range& range, const Bytes& actual) const;
  std::optional<Finding> check_output(const Range& range, const std::vector<Expected>& expected,
                                      const Bytes& actual, const RangeReader& read) const;

  const Job& job_;
  std::uint64_t seed_;
  std::vector<std::size_t> compared_whole_;  // these two hold arguments
  std::vector<std::size_t> screened_;
  std::vector<Spot> spots_;
};

}  // namespace warplab
