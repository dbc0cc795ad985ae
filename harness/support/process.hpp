// Child processes. No shell is involved, so arguments stay text.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/descriptor.hpp"
#include "harness/support/time_limit.hpp"

namespace warplab {

struct Command {
  std::vector<std::string> arguments{};
  std::filesystem::path folder{};                    // empty: the current one
  std::map<std::string, std::string> environment{};  // added to ours
  std::string name{};                                // its argv[0], if that is not to be its path
  bool capture_output = true;                        // otherwise it shares our terminal
  std::filesystem::path output_file{};  // if so, an existing file that takes its output instead
  int channel = -1;                     // handed over as kChannelDescriptor
  int backing_file = -1;                // handed over as kBackingFileDescriptor
};

inline constexpr int kChannelDescriptor = 3;
inline constexpr int kBackingFileDescriptor = 4;
inline constexpr std::size_t kOutputLimit = 1 << 20;  // in bytes; the rest is dropped

struct Ending {
  int exit_status = 0;
  int signal = 0;
  bool timed_out = false;

  bool succeeded() const { return exit_status == 0 && signal == 0 && !timed_out; }
  std::string describe() const;
};

// A running child. It dies with this object or this process, and takes its own children along.
class Process {
 public:
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Kills the child if it passes the limit, as TimeLimit counts it.
  Ending wait(Seconds limit);

  TimeLimit limit_from_now(Seconds limit) const { return {id_, limit}; }

  // The start of what it wrote to stdout and stderr.
  std::string output() const;

 private:
  void kill_and_reap();

  pid_t id_ = -1;
  bool has_own_group_;
  Descriptor output_;
  std::optional<Ending> ending_;
};

struct Completed {
  Ending ending;
  std::string output;
};

Completed run(const Command& command, Seconds limit);

// The same by way of a temporary file, for use inside a sandbox, which allows no buffer in memory.
Completed run_with_log(Command command, Seconds limit);

}  // namespace warplab
