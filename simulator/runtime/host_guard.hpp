// Sees the host's own loads and stores to pinned and managed memory, by closing the pages that
// unfinished work may use.
#pragma once

#include <set>

#include "simulator/runtime/queues.hpp"

namespace warplab::sim {

class HostGuard {
 public:
  void close(const std::vector<HostSpan>& spans);
  void open_all();

  // The host has been stopped at this address. Returns false if not by the guard. Otherwise it
  // checks the access, and opens the page far enough for it to be tried again.
  bool on_fault(std::uint64_t address, Queues& queues, const CallStack& call);

 private:
  using Pages = std::pair<std::uint64_t, std::uint64_t>;  // the first address, and the end

  std::map<Pages, Region*> closed_;
  std::set<std::uint64_t> opened_;  // single pages, for reading at least
};

}  // namespace warplab::sim
