#include "harness/sandbox/launcher/descendants.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace warplab {
namespace {

namespace fs = std::filesystem;

// -1 if the process has gone.
pid_t parent_of(const fs::path& process) {
  std::ostringstream status;
  status << std::ifstream(process / "stat").rdbuf();
  // The name before these fields may hold any character.
  std::istringstream fields(status.str().substr(status.str().rfind(')') + 1));
  char state = 0;
  pid_t parent = -1;
  return fields >> state >> parent ? parent : -1;
}

void add_process(Census& census, pid_t id) {
  std::uint64_t pages = 0;
  std::error_code gone;
  fs::directory_iterator thread("/proc/" + std::to_string(id) + "/task", gone);
  for (; !gone && thread != fs::directory_iterator(); thread.increment(gone)) {
    ++census.threads;
    // The first thread may have ended, and then shows no memory.
    std::uint64_t reserved = 0;
    if (pages == 0) std::ifstream(thread->path() / "statm") >> reserved >> pages;
  }
  census.resident_bytes += pages * static_cast<std::uint64_t>(getpagesize());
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
      parents[id] = parent_of(entry.path());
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
