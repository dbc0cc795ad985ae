// Keeps a stranger's code, and the compiler that reads it, away from everything else.
// docs/instructors/classes.md says what that defends.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/process.hpp"

namespace warplab {

enum class SandboxKind { none, bubblewrap, landlock, user };

struct Sandbox {
  SandboxKind kind = SandboxKind::none;
  std::vector<std::string>
      hidden{};                  // even if they lie inside the system's or the toolkit's folders
  double compile_seconds = 180;  // the two time limits hold without a sandbox too
  double call_seconds = 30;
};

// What one command needs beyond the system and the toolkit.
struct Access {
  std::vector<std::filesystem::path> readable{};
  std::filesystem::path writable{};
  bool uses_gpu = false;
  bool is_build = false;  // so it may make folders, and is not told that a chmod does nothing
};

std::string_view name_of(SandboxKind kind);

// Why this kind does not work on this machine, or nothing if it does.
std::optional<std::string> why_unusable(SandboxKind kind);

// `name` is a kind's, or "auto" for the first that works. Throws MachineFault, with the remedy, if
// none does.
SandboxKind choose_sandbox_kind(const std::string& name);

// The same, with what it must hide. The course and the kernel cache are hidden too. The `user` kind
// does that by changing their modes, and says so.
Sandbox choose_sandbox(const std::string& name, const std::vector<std::filesystem::path>& hidden);

// The same command, run inside the sandbox.
Command confine(Command command, const Sandbox& sandbox, const Access& access);

// The limit for which the sandbox ended a command, such as "2816 MiB of memory".
std::optional<std::string> broken_limit(const Sandbox& sandbox, const Ending& ending);

// Whether the sandbox itself failed, so that the command never started.
bool failed_to_confine(const Completed& completed);

}  // namespace warplab
