// What /proc/PID/stat says. A header alone, since the sandbox's launcher links no library of ours.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

namespace warplab {

struct ProcessStatus {
  pid_t id = 0;
  char state = 0;
  pid_t parent = 0;
  pid_t group = 0;
  std::uint64_t ticks = 0;  // of processor time, with that of the children that it has waited for
};

// None if the process has gone, or if this entry of /proc is no process.
inline std::optional<ProcessStatus> read_process_status(const std::filesystem::path& folder) {
  std::ostringstream file;
  file << std::ifstream(folder / "stat").rdbuf();
  const std::string text = file.str();
  ProcessStatus status;
  // The name, which stands in brackets between the id and the other fields, may hold any character.
  std::istringstream fields(text.substr(text.rfind(')') + 1));
  fields >> status.state >> status.parent >> status.group;
  constexpr int kFieldsBeforeTimes = 8;
  constexpr int kTimes = 4;
  for (int i = 0; i < kFieldsBeforeTimes + kTimes; ++i) {
    std::int64_t value = 0;
    if (fields >> value && i >= kFieldsBeforeTimes) status.ticks += value;
  }
  if (!fields || !(std::istringstream(text) >> status.id)) return std::nullopt;
  return status;
}

}  // namespace warplab
