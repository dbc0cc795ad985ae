#include "harness/sandbox/launcher/launcher.hpp"

#if __has_include(<linux/landlock.h>)
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include "harness/support/descriptor.hpp"

namespace warplab {
namespace {

// Headers from before Linux 6.2 lack these two.
constexpr std::uint64_t kRefer = 1U << 13;
constexpr std::uint64_t kTruncate = 1U << 14;

constexpr std::uint64_t kRead =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kUse = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr std::uint64_t kWrite =
    kUse | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;

constexpr std::uint64_t kBuild = kWrite | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                 LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_MAKE_SYM |
                                 kRefer;

// Every right up to the last that this version of Landlock knows.
std::uint64_t known_rights(long version) {
  const std::uint64_t last = version >= 3   ? kTruncate
                             : version == 2 ? kRefer
                                            : LANDLOCK_ACCESS_FS_MAKE_SYM;
  return 2 * last - 1;
}

}  // namespace

void restrict_files(const FileRules& rules) {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  require_step(version > 0, "use Landlock, which needs Linux 5.13");
  landlock_ruleset_attr handled{};
  handled.handled_access_fs = known_rights(version);
  const Descriptor ruleset(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  require_step(ruleset.number() >= 0, "create Landlock's rules");

  const auto allow = [&](const std::string& path, std::uint64_t rights) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (place.number() < 0) return;
    if (!std::filesystem::is_directory(path)) rights &= ~LANDLOCK_ACCESS_FS_READ_DIR;
    const landlock_path_beneath_attr rule{rights & handled.handled_access_fs, place.number()};
    require_step(
        syscall(SYS_landlock_add_rule, ruleset.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0,
        "allow " + path);
  };
  for (const std::string& path : rules.readable) allow(path, kRead);
  for (const std::string& path : rules.usable) allow(path, kUse);
  if (!rules.writable.empty()) allow(rules.writable, rules.is_build ? kBuild : kWrite);
  require_step(syscall(SYS_landlock_restrict_self, ruleset.number(), 0) == 0, "enter Landlock");
}

}  // namespace warplab
#else
void warplab::restrict_files(const FileRules& /*rules*/) {
  throw std::runtime_error("this build's kernel headers have no Landlock");
}
#endif
