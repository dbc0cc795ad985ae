// warplab-sandbox watch LAST_DESCRIPTOR COMMAND...
// warplab-sandbox enter KIND WRITABLE [read=PATH | use=PATH]... -- COMMAND...
// The first stays outside the sandbox; the second locks itself in and becomes the command.
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "harness/sandbox/launcher/launcher.hpp"
#include "harness/sandbox/limits.hpp"

namespace warplab {
namespace {

[[noreturn]] void enter(char** words) {
  const std::string_view kind = *words++;
  const bool uses_landlock = kind == "landlock";
  FileRules rules{{}, {}, *words++};
  rules.is_build = *words != nullptr && std::string_view(*words) == "build";
  if (rules.is_build) ++words;
  for (; *words != nullptr && std::string_view(*words) != "--"; ++words) {
    const std::string rule = *words;
    (rule.starts_with("read=") ? rules.readable : rules.usable)
        .push_back(rule.substr(rule.find('=') + 1));
  }
  if (*words == nullptr || words[1] == nullptr) throw std::runtime_error("no command");

  require_step(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up privileges");
  if (can_leave_root()) {
    leave_root(rules.writable, uses_landlock);
    limit_threads(User::own);
  } else if (kind == "user") {
    throw std::runtime_error("there is no other user id to change to");
  } else {
    drop_capabilities();
  }
  limit_files();
  if (uses_landlock) restrict_files(rules);
  const bool has_only_modes = kind == "user";
  const NewFiles new_files =
      has_only_modes && rules.writable.empty() ? NewFiles::refused : NewFiles::allowed;
  if (!restrict_system_calls(new_files,
                             rules.is_build ? ModeChanges::are_ignored : ModeChanges::fail) &&
      (uses_landlock || has_only_modes)) {
    throw std::runtime_error("this build has no libseccomp");
  }
  execute(words + 1);
}

}  // namespace

void execute(char** command) {
  execvp(command[0], command);
  std::fprintf(stderr, "cannot start %s: %s\n", command[0], std::strerror(errno));
  _exit(kExitCannotConfine);
}

}  // namespace warplab

int main(int argc, char** argv) {
  try {
    const std::string_view step = argc > 3 ? argv[1] : "";
    if (step == "watch") return warplab::watch(argv + 3, std::stoi(argv[2]));
    if (step == "enter") warplab::enter(argv + 2);
    throw std::runtime_error("The grader starts this program. Run ./grade class instead.");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return warplab::kExitCannotConfine;
  }
}
