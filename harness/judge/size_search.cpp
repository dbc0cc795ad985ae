#include "harness/judge/size_search.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "harness/judge/size_calls.hpp"
#include "harness/support/files.hpp"
#include "harness/worker/messages.hpp"

namespace warplab {
namespace {

// Right code may set some SMs aside, or deal them out in groups. So the second number is tried if
// the code fails with the first.
constexpr unsigned kFewestSms = 2;
constexpr unsigned kFewSms = 16;

constexpr std::uint64_t kInstructionsOfSearch = 1'000'000'000;
constexpr std::uint64_t kMostInstructionsOfSmallSize = 10'000'000;
constexpr std::uint64_t kLargestGrownJob = 128 << 20;
constexpr std::size_t kMostFoundSizes = 16;

// While one dimension climbs, the others have one of these values: odd, and then a multiple of
// every usual tile.
constexpr std::array<std::uint64_t, 2> kSideExtents{3, 128};

struct Found {
  Size size;
  bool is_small = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Found, size, is_small)

// 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17 and so on: code branches on both sides of the powers of two.
std::uint64_t next_step_of_ladder(std::uint64_t extent) {
  return std::has_single_bit(extent) || std::has_single_bit(extent + 1) ? extent + 1
                                                                        : std::bit_ceil(extent) - 1;
}

// A probe is one call with no checks for races, which takes a small part of a checked call's time.
class Search {
 public:
  Search(const Exercise& exercise, const JobRecipe& recipe, const Judgement& judgement,
         const CodeCoverage& covered, unsigned few_sms)
      : exercise_(exercise), recipe_(recipe), judgement_(judgement), sms_{0} {
    if (covered.has_asked_for_sms) sms_.push_back(few_sms);
    for (const sim::Landmark& landmark : covered.landmarks)
      goals_.push_back({landmark.is_loop, landmark.in_checked_block});
  }

  std::vector<Found> run() {
    for (const Size& size : small_candidates()) probe(size);
    for (Goal& goal : goals_) {
      if (goal.is_loop && goal.first_entry) grow(*goal.first_entry, goal);
    }
    std::vector<Found> found;
    if (failure_) found.push_back(*failure_);
    for (const Goal& goal : goals_) {
      if (goal.best && std::ranges::count(found, goal.best->size, &Found::size) == 0 &&
          found.size() < kMostFoundSizes)
        found.push_back(*goal.best);
    }
    return found;
  }

  bool has_failed_with(unsigned sms) const { return failure_ && failure_->size.sms == sms; }
  const std::optional<Rejected>& mistake() const { return mistake_; }

 private:
  using Extent = sim::Landmark::Extent;

  // One for each landmark.
  struct Goal {
    bool is_loop;
    Extent extent;
    std::optional<Found> best{};        // the first probe that reached `extent`
    std::optional<Size> first_entry{};  // the first probe that reached the landmark at all

    bool is_met() const { return extent == Extent::complete; }
  };

  const Ranges& ranges() const { return exercise_.ranges; }

  std::uint64_t bytes_of(const Size& size) const {
    return make_job(recipe_, size, kFirstCallSeed).bytes();
  }

  // Each dimension climbs a ladder alone, and then all climb together.
  std::vector<Size> ladder_sizes(const Size& variant) const {
    const std::vector<Dimension>& dimensions = ranges().dimensions;
    std::vector<Size> sizes;
    const auto climb = [&](const Dimension* alone, std::uint64_t side) {
      for (std::uint64_t step = 1; step <= kLargestSmallJob; step = next_step_of_ladder(step)) {
        Extents extents;
        for (const Dimension& dimension : dimensions)
          extents.push_back(
              dimension.at_least(alone == nullptr || alone == &dimension ? step : side));
        Size size = ranges().with_extents(variant, extents);
        if (!ranges().allows(size) || bytes_of(size) > kLargestSmallJob) return;
        sizes.push_back(std::move(size));
      }
    };
    for (const Dimension& dimension : dimensions) {
      for (const std::uint64_t side : kSideExtents) {
        if (dimensions.size() > 1) climb(&dimension, side);
      }
    }
    if (!dimensions.empty()) climb(nullptr, 0);
    return sizes;
  }

  // The smallest first.
  std::vector<Size> small_candidates() const {
    std::vector<Size> shapes = exercise_.simulator_sizes;
    for (const Size& variant : ranges().variants)
      std::ranges::copy(ladder_sizes(variant), std::back_inserter(shapes));
    std::multimap<std::uint64_t, Size> by_bytes;
    for (Size size : shapes) {
      for (const unsigned sms : sms_) {
        size.sms = sms;
        by_bytes.emplace(bytes_of(size), size);
      }
    }
    std::vector<Size> sizes;
    for (auto& [bytes, size] : by_bytes) sizes.push_back(std::move(size));
    return sizes;
  }

  // A loop that some shape enters, such as one over rows, is repeated once that shape has grown.
  void grow(Size start, const Goal& goal) {
    start.sms = sms_.back();
    const std::vector<Dimension>& dimensions = ranges().dimensions;
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
      for (Extents extents = ranges().extents_of(start); !goal.is_met() && can_go_on();) {
        const std::uint64_t grown = dimensions[i].at_least(4 * extents[i] + 1);
        if (std::exchange(extents[i], grown) == grown) break;
        const Size size = ranges().with_extents(start, extents);
        if (!ranges().allows(size) || bytes_of(size) > kLargestGrownJob) break;
        probe(size);
      }
    }
  }

  bool can_go_on() const {
    return !failure_ && spent_ < kInstructionsOfSearch &&
           !std::ranges::all_of(goals_, &Goal::is_met);
  }

  Worker& worker_with(unsigned sms) {
    DeviceFiles files = simulator_files(judgement_.request.machine.model);
    files.shown_sms = sms;
    const auto [entry, is_new] =
        workers_.try_emplace(sms, files, judgement_.library, judgement_.request.sandbox);
    if (is_new) entry->second.load();
    return entry->second;
  }

  void probe(const Size& size) {
    if (!can_go_on() || !probed_.insert(size.describe()).second) return;
    SizeCalls calls(recipe_, size, SizeKind::small, kFirstCallSeed);
    calls.second.reset();
    const bool has_small_buffers = calls.first.bytes() <= kLargestSmallJob;
    RunOptions options = kLeastBudget.options(RunMode::probe);
    options.records_coverage = true;
    try {
      const DeviceRun run =
          check_calls(worker_with(size.sms), calls, options, kLeastBudget.call_limit());
      if (run.stop != Stop::none) {
        failure_ = {size, false};
        return;
      }
      spent_ += run.instructions;
      note({size, has_small_buffers && run.instructions <= kMostInstructionsOfSmallSize},
           run.landmarks);
    } catch (const Rejected& rejected) {
      mistake_ = rejected;
      failure_ = {size, has_small_buffers};
    } catch (const CannotSimulate&) {
      failure_ = {size, has_small_buffers};
    }
  }

  void note(const Found& probe, const std::vector<sim::Landmark>& landmarks) {
    if (landmarks.size() != goals_.size()) return;
    for (std::size_t i = 0; i < landmarks.size(); ++i) {
      Goal& goal = goals_[i];
      const Extent reached = landmarks[i].in_any_block;
      if (reached != Extent::not_reached && !goal.first_entry) goal.first_entry = probe.size;
      if (reached <= goal.extent) continue;
      goal.extent = reached;
      goal.best = probe;
    }
  }

  const Exercise& exercise_;
  const JobRecipe& recipe_;
  const Judgement& judgement_;
  std::vector<unsigned> sms_;  // 0 stands for the card's own number
  std::vector<Goal> goals_;
  std::map<unsigned, Worker> workers_;
  std::set<std::string> probed_;
  std::uint64_t spent_ = 0;
  std::optional<Found> failure_;  // the probe that ended the search
  std::optional<Rejected> mistake_;
};

std::string describe_search(const Exercise& exercise, const CodeCoverage& covered) {
  nlohmann::json inputs{covered.landmarks, covered.has_asked_for_sms, exercise.simulator_sizes,
                        exercise.ranges.variants, exercise.ranges.largest_product};
  for (const Dimension& dimension : exercise.ranges.dimensions)
    inputs.push_back({dimension.name, dimension.from, dimension.to, dimension.step});
  return inputs.dump();
}

}  // namespace

FurtherSizes find_further_sizes(const Exercise& exercise, const JobRecipe& recipe,
                                const Judgement& judgement, const CodeCoverage& covered) {
  if (covered.is_complete()) return {};
  const fs::path kept = LargeRuns(exercise, recipe, judgement.library, judgement.request)
                            .file_for(describe_search(exercise, covered));
  FurtherSizes further;
  std::vector<Found> found;
  if (fs::exists(kept)) {
    found = nlohmann::json::parse(read_file(kept)).get<std::vector<Found>>();
  } else {
    for (const unsigned sms : {kFewestSms, kFewSms}) {
      Search search(exercise, recipe, judgement, covered, sms);
      found = search.run();
      further.mistake = search.mistake();
      if (!search.has_failed_with(kFewestSms)) break;
    }
    if (!further.mistake) write_file(kept, nlohmann::json(found).dump());
  }
  for (const auto& [size, is_small] : found)
    further.sizes.push_back(
        {.size = size, .kind = is_small ? SizeKind::small : SizeKind::large, .is_found = true});
  return further;
}

}  // namespace warplab
