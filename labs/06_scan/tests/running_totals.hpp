// What both oracles of this lab need: a total of all the elements before any place in a long input.
#pragma once

#include <mutex>

#include "harness/job/job.hpp"

namespace warplab {

// The totals at every kStretch elements, computed when they are first wanted.
class RunningTotals {
 public:
  static constexpr std::size_t kStretch = 4096;

  RunningTotals(Values<int> in, std::size_t n, int (*term)(int))
      : in_(std::move(in)), n_(n), term_(term) {}

  const std::vector<int>& before_stretches() const {
    std::call_once(shared_->is_computed, [this] {
      int total = 0;
      std::size_t i = 0;
      in_.for_each(n_, [&](int value) {
        if (i++ % kStretch == 0) shared_->totals.push_back(total);
        total += term_(value);
      });
      shared_->totals.push_back(total);
    });
    return shared_->totals;
  }

  int of_all() const { return before_stretches().back(); }

 private:
  struct Shared {
    std::once_flag is_computed;
    std::vector<int> totals;
  };

  Values<int> in_;
  std::size_t n_;
  int (*term_)(int);
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace warplab
