// The steps of warplab-sandbox. Each throws std::system_error if the kernel refuses it.
#pragma once

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace warplab {

inline void require_step(bool succeeded, const std::string& step) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot " + step);
}

[[noreturn]] void execute(char** command);

// Runs the command as a child, and ends it with all its descendants when it breaks a limit, when
// it ends itself, or when our parent dies. Returns its exit status.
int watch(char** command, int last_descriptor);

// False too for a root whose namespace maps no other id, as in `unshare -r`.
bool can_leave_root();

// For such a root. Any other user has none to drop.
void drop_capabilities();

// Root ignores the limit on processes, so it becomes a user that owns nothing but `writable`.
// Under Landlock that user may still pass through root's closed folders, to a toolkit inside.
void leave_root(const std::filesystem::path& writable, bool may_pass_closed_folders);

void limit_files();

// The watchdog enforces the limit on threads. This one of the kernel's holds a burst until it
// looks. It counts all of a user's threads, so a shared user's limit is set where all are in sight.
enum class User { own, shared };
void limit_threads(User user);

struct FileRules {
  std::vector<std::string> readable;
  std::vector<std::string> usable;  // may be read and written, but nothing can be made in them
  std::string writable;
  bool is_build = false;  // so it may make folders and links there too
};

void restrict_files(const FileRules& rules);

// Refuses the calls that reach the network, other processes, or files' attributes. Returns false if
// this build has no libseccomp.
enum class NewFiles { allowed, refused };

// A file's mode and times never change. Build tools stop if they are told so, and get a success
// instead.
enum class ModeChanges { fail, are_ignored };
bool restrict_system_calls(NewFiles new_files, ModeChanges mode_changes);

}  // namespace warplab
