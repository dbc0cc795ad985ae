#include "harness/sandbox/sandbox.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/course/installation.hpp"
#include "harness/sandbox/file_modes.hpp"
#include "harness/sandbox/limits.hpp"
#include "harness/sandbox/view.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

struct Grants {
  View readable;
  std::vector<fs::path> devices;
  fs::path writable;
};

Grants grants_for(const Sandbox& sandbox, const Access& access) {
  std::vector<fs::path> shown = system_and_toolkit();
  Grants grants{{}, {"/dev/null", "/dev/urandom"}, access.writable};
  if (access.uses_gpu) {
    shown.emplace_back("/sys");
    for (const fs::path& device : gpu_devices()) grants.devices.push_back(device);
  }
  grants.readable =
      make_view(shown, {sandbox.hidden.begin(), sandbox.hidden.end()}, access.readable);
  return grants;
}

std::vector<std::string> bubblewrap_arguments(const Grants& grants, const fs::path& folder) {
  std::vector<std::string> words{"bwrap",         "--die-with-parent", "--unshare-pid",
                                 "--unshare-net", "--unshare-ipc",     "--unshare-uts"};
  const auto add = [&](const char* option, const fs::path& source, const fs::path& path) {
    // Made for a mount alone, a folder would be closed to the user that root changes to.
    words.insert(words.end(), {"--dir", path.parent_path(), option, source, path});
  };
  for (const fs::path& place : grants.readable.places) add("--ro-bind", place, place);
  for (const fs::path& link : grants.readable.links) add("--symlink", fs::canonical(link), link);
  for (const fs::path& device : grants.devices) add("--dev-bind", device, device);
  if (!grants.writable.empty()) add("--bind", grants.writable, grants.writable);
  words.insert(words.end(), {"--proc", "/proc", "--remount-ro", "/", "--chdir",
                             folder.empty() ? fs::path("/") : folder, "--"});
  return words;
}

std::vector<std::string> entry_arguments(SandboxKind kind, const Grants& grants, bool is_build) {
  std::vector<std::string> words{installation().sandbox_launcher(), "enter",
                                 std::string(name_of(kind)), grants.writable};
  if (is_build) words.emplace_back("build");
  if (kind == SandboxKind::landlock) {
    for (const fs::path& place : grants.readable.places) words.push_back("read=" + place.string());
    for (const fs::path& device : grants.devices) words.push_back("use=" + device.string());
    // CUDA names its threads through the second.
    words.insert(words.end(), {"read=/proc", "use=/proc/self"});
  }
  words.emplace_back("--");
  return words;
}

// All of the course and its build but the toolkit, the libraries and the two programs that run
// inside.
std::vector<std::string> course_secrets() {
  const Installation& ours = installation();
  const std::array needed{ours.libraries(), ours.worker(),      ours.sandbox_launcher(),
                          ours.nvcc,        ours.host_compiler, ours.nvdisasm};
  std::vector<std::string> secrets{ours.kernel_cache};
  for (const fs::path& folder : std::set{ours.source, ours.course, ours.build, ours.programs()}) {
    for (const fs::path& entry : sorted_entries(folder)) {
      const auto is_here = [&](const fs::path& path) {
        return !path.empty() && is_inside(path, entry);
      };
      if (!fs::is_symlink(entry) && std::none_of(needed.begin(), needed.end(), is_here))
        secrets.push_back(entry);
    }
  }
  return secrets;
}

}  // namespace

std::string_view name_of(SandboxKind kind) {
  constexpr std::array kNames{"none", "bubblewrap", "landlock", "user"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Command confine(Command command, const Sandbox& sandbox, const Access& access) {
  if (sandbox.kind == SandboxKind::none) return command;
  const Grants grants = grants_for(sandbox, access);
  for (const fs::path& file : access.readable) {
    if (sandbox.kind == SandboxKind::user && !file.empty()) open_to_others(file);
  }
  const int last_descriptor = command.backing_file >= 0 ? kBackingFileDescriptor
                              : command.channel >= 0    ? kChannelDescriptor
                                                        : STDERR_FILENO;
  std::vector<std::string> words{installation().sandbox_launcher(), "watch",
                                 std::to_string(last_descriptor)};
  const auto append = [&](const std::vector<std::string>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  if (sandbox.kind == SandboxKind::bubblewrap) append(bubblewrap_arguments(grants, command.folder));
  append(entry_arguments(sandbox.kind, grants, access.is_build));
  append(command.arguments);
  command.arguments = std::move(words);
  return command;
}

std::optional<std::string> why_unusable(SandboxKind kind) {
  if (kind == SandboxKind::user) {
    if (getuid() != 0) return "only root can change to another user";
    if (auto reason = why_modes_do_not_serve()) return reason;
  }
  const Completed trial =
      run(confine({.arguments = {installation().nvcc, "--version"}}, {kind}, {}), Seconds{60});
  if (trial.ending.succeeded()) return std::nullopt;
  const std::vector<std::string> lines = split_lines(trial.output);
  return lines.empty() ? "its trial " + trial.ending.describe() : lines.front();
}

SandboxKind choose_sandbox_kind(const std::string& name) {
  if (name == name_of(SandboxKind::none)) return SandboxKind::none;
  std::string reasons;
  for (const SandboxKind kind :
       {SandboxKind::bubblewrap, SandboxKind::landlock, SandboxKind::user}) {
    if (name != "auto" && name != name_of(kind)) continue;
    const std::optional<std::string> reason = why_unusable(kind);
    if (!reason) return kind;
    reasons += fmt::format("\n  {}: {}", name_of(kind), *reason);
  }
  throw MachineFault(fmt::format(
      "no sandbox works here, and students' code could do all that you can.{}\nInstall bubblewrap, "
      "or else libseccomp-dev and then delete build/. If you trust every file, pass --no-sandbox.",
      reasons));
}

Sandbox choose_sandbox(const std::string& name, const std::vector<fs::path>& hidden) {
  Sandbox sandbox{.kind = choose_sandbox_kind(name), .hidden = course_secrets()};
  for (const fs::path& path : hidden) {
    // A folder that holds the grader itself, or its temporary files, cannot be hidden whole.
    if (!path.empty() && !is_inside(installation().build, path) &&
        !is_inside(fs::temp_directory_path(), path))
      sandbox.hidden.push_back(fs::absolute(path));
  }
  if (sandbox.kind != SandboxKind::user) return sandbox;
  if (const std::size_t closed = close_to_others(sandbox.hidden); closed > 0) {
    fmt::print(stderr,
               "grader: note: only file modes can hide anything here, so {} files and folders of "
               "the course "
               "and the submissions were closed to other users (chmod o-rwx).\n",
               closed);
  }
  return sandbox;
}

std::optional<std::string> broken_limit(const Sandbox& sandbox, const Ending& ending) {
  if (sandbox.kind == SandboxKind::none) return std::nullopt;
  if (ending.exit_status == kExitTooMuchMemory) {
    return fmt::format("{} MiB of memory", kSandboxMemoryBytes >> 20);
  }
  if (ending.exit_status == kExitTooManyThreads) {
    return fmt::format("{} processes and threads", kSandboxThreads);
  }
  return std::nullopt;
}

bool failed_to_confine(const Completed& completed) {
  return completed.ending.exit_status == kExitCannotConfine ||
         (!completed.ending.succeeded() && completed.output.starts_with("bwrap: "));
}

}  // namespace warplab
