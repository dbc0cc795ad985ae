// The launches and memsets whose results are still in memory. Such work would change nothing if it
// ran again, so a loop that times it needs to run it only once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/checks/footprint.hpp"

namespace warplab::sim {

class DoneWork {
 public:
  // `work` is any text that differs between pieces of work that differ.
  bool has(const std::string& work) const;

  // The work has just run. It is remembered unless it reads a buffer that it also writes, or uses
  // memory that the host can change unseen.
  void add(const std::string& work, const std::vector<const Region*>& read,
           const std::vector<const Region*>& written);

  void note_write(const Region& region);
  void clear() { regions_.clear(); }

 private:
  std::map<std::string, std::vector<const Region*>> regions_;  // that each piece of work uses
};

}  // namespace warplab::sim
