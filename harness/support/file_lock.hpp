#pragma once

#include <filesystem>

#include "harness/support/descriptor.hpp"

namespace warplab {

// Waits until no other process holds the file's lock. The lock ends with its holder, even one that
// is killed.
class FileLock {
 public:
  // An optional lock only saves work or noise, so a file system without locks is no reason to stop.
  enum class Need { required, optional };

  // Throws MachineFault if a required lock cannot be taken.
  FileLock(const std::filesystem::path& file, Need need);

 private:
  Descriptor file_;
};

}  // namespace warplab
