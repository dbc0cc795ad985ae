#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <vector>

namespace warplab {

struct Census {
  std::vector<pid_t> processes;
  unsigned threads = 0;
  std::uint64_t resident_bytes = 0;
};

// Counts all that runs under this process, which must be the one that inherits its orphans.
class Descendants {
 public:
  Census count();
  void kill_all();

 private:
  std::set<pid_t> strangers_;  // so that a busy machine's other processes are read only once
};

}  // namespace warplab
