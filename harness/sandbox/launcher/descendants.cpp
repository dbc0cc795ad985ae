#include "harness/sandbox/launcher/descendants.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>

#include "harness/support/process_status.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

// Without the pages of files, which the kernel can write out. A simulator's backing file is one.
std::uint64_t resident_bytes_of(const fs::path& thread) {
  std::ifstream status(thread / "status");
  std::uint64_t all = 0;
  std::uint64_t of_files = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmRSS:")) all = std::stoull(line.substr(line.find(':') + 1));
    if (line.starts_with("RssFile:")) of_files = std::stoull(line.substr(line.find(':') + 1));
  }
  return (all - std::min(all, of_files)) << 10;
}

void add_process(Census& census, pid_t id) {
  std::uint64_t bytes = 0;
  std::error_code gone;
  fs::directory_iterator thread("/proc/" + std::to_string(id) + "/task", gone);
  for (; !gone && thread != fs::directory_iterator(); thread.increment(gone)) {
    ++census.threads;
    // The first thread may have ended, and then shows no memory.
    if (bytes == 0) bytes = resident_bytes_of(thread->path());
  }
  census.resident_bytes += bytes;
  census.processes.push_back(id);
}

// Moves every process that descends from one of the family into it.
void adopt(std::set<pid_t>& family, std::map<pid_t, pid_t>& parents) {
  while (std::erase_if(parents, [&](const auto& process) {
           return family.contains(process.second) && family.insert(process.first).second;
         }) > 0) {
  }
}

}  // namespace

Census Descendants::count() {
  std::set<pid_t> strangers{0};
  std::map<pid_t, pid_t> parents;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (strangers_.contains(id)) {
      strangers.insert(id);
    } else if (id != 0 && id != getpid()) {
      const std::optional<ProcessStatus> status = read_process_status(entry.path());
      parents[id] = status ? status->parent : -1;
    }
  }
  std::set<pid_t> ours{getpid()};
  adopt(ours, parents);
  adopt(strangers, parents);
  strangers_ = std::move(strangers);

  ours.erase(getpid());
  Census census;
  for (const pid_t id : ours) add_process(census, id);
  return census;
}

void Descendants::kill_all() {
  while (true) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    if (ended < 0) return;
    for (const pid_t id : count().processes) kill(id, SIGKILL);
    usleep(200);
  }
}

}  // namespace warplab
