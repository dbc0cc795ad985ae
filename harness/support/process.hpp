// Child processes. No shell is involved, so arguments stay text.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/descriptor.hpp"

namespace warplab {

using Seconds = std::chrono::duration<double>;

struct Command {
  std::vector<std::string> arguments{};
  std::filesystem::path folder{};                    // empty: the current one
  std::map<std::string, std::string> environment{};  // added to ours
  bool capture_output = true;                        // otherwise it shares our terminal
  int channel = -1;                                  // handed over as kChannelDescriptor
};

inline constexpr int kChannelDescriptor = 3;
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

  // Kills the child if it outlasts the limit.
  Ending wait(Seconds limit);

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

}  // namespace warplab
