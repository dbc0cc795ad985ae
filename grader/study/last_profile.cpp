#include "grader/study/last_profile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "grader/grading/score.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {

std::string compare_with_last_profile(const ProfileView& view, const fs::path& file,
                                      const std::vector<std::string>& arguments) {
  const std::string subject =
      fmt::format("{}\n{}\n{}\n{}\n{}", fs::weakly_canonical(file).string(), view.size,
                  view.card.name, name_of(view.basis), fmt::join(arguments, "\n"));
  const fs::path kept =
      installation().kernel_cache / fmt::format("{:016x}.profile", fingerprint(subject));
  std::istringstream last(fs::exists(kept) ? read_file(kept) : "");
  const sim::LaunchProfile& now = view.kernels.front().longest;
  write_file(kept, fmt::format("{} {} {} {}\n", view.microseconds, now.counters.instructions,
                               now.achieved_occupancy, now.stalls.main().key));

  double microseconds = 0;
  double instructions = 0;
  double occupancy = 0;
  std::string stall;
  if (!(last >> microseconds >> instructions >> occupancy >> stall)) return "";
  return fmt::format(
      "Since the last profile of this file, the time went from {} to {} ({:+.0f}%). In the longest "
      "kernel, the "
      "instructions changed by {:+.0f}%, achieved occupancy went from {:.0f}% to {:.0f}%, and the "
      "main stall was {}.",
      format_duration(microseconds), format_duration(view.microseconds),
      100 * (view.microseconds / microseconds - 1),
      100 * (now.counters.instructions / instructions - 1), 100 * occupancy,
      100 * now.achieved_occupancy, stall);
}

}  // namespace warplab
