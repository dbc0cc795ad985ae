#include "harness/support/time_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "harness/support/errors.hpp"
#include "harness/support/process_status.hpp"

namespace warplab {
namespace {

constexpr Seconds kLongestStall{600};

}  // namespace

bool TimeLimit::is_reached() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_look_ < kInterval) return left_ <= Seconds{0};
  last_look_ = now;

  std::uint64_t ticks = 0;
  bool is_asleep = true;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<ProcessStatus> status = read_process_status(entry.path());
    if (!status || (status->id != process_ && status->group != process_)) continue;
    ticks += status->ticks;
    is_asleep = is_asleep && (status->state == 'S' || status->state == 'Z');
  }
  const Seconds total{static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK))};
  const Seconds worked = total - std::exchange(last_processor_time_, total).value_or(total);

  // One look stands for one interval, however long this process was paused since the last.
  const Seconds used = std::max<Seconds>(worked, is_asleep ? Seconds{kInterval} : Seconds{0});
  left_ -= used;
  stalled_ = used > TimeLimit::kInterval / 10 ? Seconds{0} : stalled_ + Seconds{kInterval};
  if (stalled_ > kLongestStall)
    throw MachineFault("a process was stopped, or hardly got to run, for 10 minutes");
  return left_ <= Seconds{0};
}

}  // namespace warplab
