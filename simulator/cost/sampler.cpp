#include "simulator/cost/sampler.hpp"

#include <algorithm>
#include <numeric>

#include "simulator/core/card.hpp"
#include "simulator/core/grid.hpp"
#include "simulator/cost/constants.hpp"

namespace warplab::sim {
namespace {

// Work is counted in segments, and an access counts as several.
constexpr std::uint64_t kAccessWork = 4;
constexpr std::uint64_t kSampleWork = 150'000;
constexpr std::uint64_t kBlockWork = 4'000'000;
constexpr std::uint64_t kWholeGridWork = 60'000'000;
constexpr std::uint64_t kMostSampledBlocks = 512;

constexpr std::uint64_t kSmallLaunchThreads = 1 << 17;

struct OutOfWork {};

// Steps of about 0.618 of the grid spread a sample evenly over it. Since the step shares no factor
// with the grid, 2^k blocks in a row meet every remainder of 2^k once.
std::uint64_t sample_step(std::uint64_t blocks) {
  auto step = static_cast<std::uint64_t>(0.618034 * static_cast<double>(blocks)) | 1;
  while (std::gcd(step, blocks) != 1) step += 2;
  return step;
}

}  // namespace

Sampler::Sampler(Memory& memory, bool computes_small_launches)
    : memory_(memory),
      computes_small_launches_(computes_small_launches),
      profiler_([this](LaunchProfile launch) {
        profile_.microseconds += launch.microseconds + cost::kFurtherLaunch / 1e3;
        launch.first_blocks.clear();
        profile_.launches.push_back(std::move(launch));
      }) {
  profile_.microseconds = (cost::kFirstLaunch - cost::kFurtherLaunch) / 1e3;
}

void Sampler::note_transfer(std::uint64_t bytes) {
  profile_.microseconds +=
      (cost::kFurtherLaunch + static_cast<double>(bytes) / cost::kMemoryBytesPerNs) / 1e3;
}

void Sampler::run(const Launch& launch) {
  if (!profile_.doubt.empty()) return;
  slice_.emplace(launch.program, launch.kernel);
  started_ = work_ = 0;
  is_exact_ =
      computes_small_launches_ && launch.grid.count() * launch.block.count() <= kSmallLaunchThreads;
  Schedule schedule{
      .next_block = [&] { return next_block(launch); },
      .resident_blocks =
          slice_->has_work_queue ? card::kMultiprocessors * launch.blocks_per_multiprocessor : 1,
      .hang_steps = ~std::uint64_t{0},
      .next_needed = is_exact_ ? nullptr : slice_->next_needed.data()};
  profiler_.on_launch(launch);
  sketcher_.on_launch(launch);
  try {
    run_grid(launch, schedule, memory_, {&profiler_, &sketcher_, this});
  } catch (const OutOfWork&) {
    if (is_exact_) profile_.doubt = "its set-up is too long to play through";
    if (slice_->has_work_queue) profile_.doubt = "its work queue is too long to play through";
  } catch (const Fault&) {
    if (profile_.doubt.empty()) throw;  // otherwise junk led it astray
  }
  std::vector<Finding> none;
  profiler_.on_launch_end(none);
  const std::vector<LaunchProfile>& launches = profile_.launches;
  const auto is_longer = [&](const LaunchProfile& other) {
    return other.microseconds > launches.back().microseconds;
  };
  if (std::none_of(launches.begin(), launches.end(), is_longer))
    profile_.sketch = sketcher_.finish(launch);
}

std::optional<std::uint64_t> Sampler::next_block(const Launch& launch) {
  const std::uint64_t blocks = launch.grid.count();
  limit_ = slice_->has_work_queue || is_exact_ ? kWholeGridWork : work_ + kBlockWork;
  // Where data steers the loops, one block in thousands may decide the time, so all must run.
  const bool is_enough = slice_->loops_depend_on_data || slice_->has_work_queue || is_exact_
                             ? work_ > kWholeGridWork
                             : started_ >= kMostSampledBlocks ||
                                   (work_ > kSampleWork && std::has_single_bit(started_));
  if (started_ == blocks || is_enough) return std::nullopt;
  return started_++ * sample_step(blocks) % blocks;
}

void Sampler::on_segment(const Step& /*step*/) {
  if (++work_ > limit_) throw OutOfWork{};
}

void Sampler::on_access(const Access& access) {
  work_ += kAccessWork;
  if (access.region.space != Space::global) return;
  const Kind kind = access.step.op->kind;
  const bool is_needed = slice_->value_is_needed[access.step.pc()];
  if (is_exact_) {
    if (kind != Kind::store && junk_.contains(&access.region))
      profile_.doubt =
          "a small launch reads what a sample of a large one left in " + access.region.name;
    return;
  }
  if (kind == Kind::store || (kind == Kind::atomic && !is_needed)) junk_.insert(&access.region);
  // Junk is as good as random data for a short branch, but not for a loop or an address.
  const bool steers =
      is_needed && (slice_->loops_depend_on_data || slice_->addresses_depend_on_data);
  if (kind == Kind::load && steers && junk_.contains(&access.region)) {
    profile_.doubt = "its loops or addresses depend on what a kernel wrote to " +
                     access.region.name + ", which a sample of blocks does not compute";
  }
}

}  // namespace warplab::sim
