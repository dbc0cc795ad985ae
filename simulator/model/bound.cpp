#include "simulator/model/bound.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::sim {
namespace {

using Names = std::array<std::string_view, 2>;
constexpr Names kAtomics{"atomics", "atomics in L2"};
constexpr Names kPrinting{"printf", "printf"};
constexpr Names kBlockStarts{"block-starts", "the starting of blocks"};
constexpr Names kLaunch{"launch", "the launch itself: there is too little work"};
constexpr Names kLatency{"latency", "latency: its warps mostly wait, for memory or for each other"};

// A unit that is this busy is what the warps mostly wait for.
constexpr double kBoundingShare = 0.7;

// The usual error of a time. The rate of a full unit is known better than the waits around it.
constexpr double kErrorOfRates = 0.05;
constexpr double kErrorOfWaits = 0.10;
constexpr double kErrorOfUnmeasuredCard = 0.05;  // more

const Names& bound_of(const LaunchProfile& profile, const Card& card,
                      double printing_microseconds) {
  if (card.further_launch_ns / 1e3 > profile.microseconds / 2) return kLaunch;
  if (printing_microseconds >= kBoundingShare * profile.microseconds) return kPrinting;
  if (profile.atomic_microseconds >= kBoundingShare * profile.microseconds) return kAtomics;
  const Needs& shares = profile.busy.shares;
  const auto* busiest = std::ranges::max_element(shares);
  // A full pipe fills the issue slots too, and says more.
  const auto* const pipe = std::max_element(&shares[fp32_pipe], &shares[l1_pipe]);
  if (busiest == &shares[issue_unit] && *pipe >= std::max(0.9 * *busiest, kBoundingShare))
    busiest = pipe;
  const double starts = profile.start_microseconds / profile.microseconds;
  if (std::max(*busiest, starts) < kBoundingShare) return kLatency;
  return starts > *busiest ? kBlockStarts : kUnitNames[busiest - shares.begin()];
}

// L2 and the queue of misses are left out, since their rates vary with the addresses.
double share_set_by_rates(const LaunchProfile& profile) {
  Needs shares = profile.busy.shares;
  shares[miss_queue] = shares[l2_cache] = shares[l2_stores] = 0;
  const double starts = profile.start_microseconds / profile.microseconds;
  return std::min(std::max(std::ranges::max(shares), starts), 1.0);
}

}  // namespace

void name_bound(LaunchProfile& profile, const Card& card, double printing_microseconds) {
  profile.bound = bound_of(profile, card, printing_microseconds)[0];
  profile.error = std::lerp(kErrorOfWaits, kErrorOfRates, share_set_by_rates(profile)) +
                  (card.is_measured ? 0 : kErrorOfUnmeasuredCard);
}

std::string_view describe_bound(std::string_view bound) {
  for (const Names& names : kUnitNames) {
    if (names[0] == bound) return names[1];
  }
  for (const Names& names : {kAtomics, kPrinting, kBlockStarts, kLaunch}) {
    if (names[0] == bound) return names[1];
  }
  return kLatency[1];
}

}  // namespace warplab::sim
