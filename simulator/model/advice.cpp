#include "simulator/model/advice.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr double kLeastShareOfTime = 0.04;
constexpr double kLeastShareOfGap = 0.25;

// If device memory is busy for less of a call's time, its bytes are not what makes the call slow.
constexpr double kLeastShareOfDram = 0.1;

std::vector<Advice> tried_causes(const CallTotals& call) {
  std::vector<Advice> all;
  for (const Saving& saving : call.savings) {
    const auto* const name = std::ranges::find(kCauseNames, saving.cause);
    if (name == kCauseNames.end()) continue;
    all.push_back({static_cast<Cause>(name - kCauseNames.begin()), saving.file, saving.line,
                   saving.microseconds});
  }
  all.push_back({.cause = Cause::host_calls, .saves_microseconds = call.host_microseconds});
  all.push_back({.cause = Cause::no_overlap, .saves_microseconds = call.overlap_microseconds});
  all.push_back({.cause = Cause::many_launches, .saves_microseconds = call.launch_microseconds});
  return all;
}

std::vector<Advice> ranked(std::vector<Advice> all, const CallTotals& call) {
  std::erase_if(all, [&](const Advice& advice) {
    return advice.saves_microseconds <= kLeastShareOfTime * call.microseconds;
  });
  rank_causes(all, &Advice::saves_microseconds);
  return all;
}

Advice at_line_with_most(const CallTotals& call, double Counters::*counter, Cause cause,
                         double saves) {
  const auto worst = std::ranges::max_element(
      call.lines, {}, [&](const LineCounters& line) { return line.counters.*counter; });
  return {cause, worst->file, worst->line, saves};
}

// Only the reference shows how few bytes the job needs. The time is taken to fall with the bytes.
void add_excess_bytes(std::vector<Advice>& all, const CallTotals& call,
                      const CallTotals& reference) {
  const double bytes = call.all.global_bytes();
  const double least = reference.all.global_bytes();
  const double gap = call.microseconds - reference.microseconds;
  if (call.transfer_microseconds > 1.3 * reference.transfer_microseconds) {
    all.push_back({.cause = Cause::extra_copies,
                   .saves_microseconds = std::min(
                       call.transfer_microseconds - reference.transfer_microseconds, gap)});
  }
  if (call.all.global_store_bytes > 4 * least) {
    all.push_back(at_line_with_most(call, &Counters::global_store_bytes, Cause::repeated_work,
                                    std::min(call.microseconds * (1 - least / bytes), gap)));
  } else if (call.dram_bytes > 1.3 * reference.dram_bytes && bytes > 1.3 * least &&
             call.dram_microseconds > kLeastShareOfDram * call.microseconds) {
    all.push_back(at_line_with_most(
        call, &Counters::global_load_bytes, Cause::extra_passes,
        std::min(call.microseconds * (1 - reference.dram_bytes / call.dram_bytes), gap)));
  }
}

}  // namespace

std::vector<Advice> advise(const CallTotals& call) {
  // A kernel must follow its copy, so only a reference shows how much could overlap.
  std::vector<Advice> all = tried_causes(call);
  std::erase_if(all, [](const Advice& advice) { return advice.cause == Cause::no_overlap; });
  return ranked(std::move(all), call);
}

std::vector<Advice> advise(const CallTotals& call, const CallTotals& reference) {
  // A cause that takes the same share of both times does not explain the ratio between them. So
  // each counts only with what it takes beyond the share that it takes of the reference's time.
  const std::vector<Advice> own = tried_causes(call);
  std::vector<Advice> all = own;
  for (const Advice& theirs : tried_causes(reference)) {
    const auto same = std::ranges::find(all, theirs.cause, &Advice::cause);
    if (same == all.end() || theirs.saves_microseconds == 0) continue;
    same->saves_microseconds -=
        theirs.saves_microseconds / reference.microseconds * call.microseconds;
  }
  add_excess_bytes(all, call, reference);
  all = ranked(std::move(all), call);
  const double gap = call.microseconds - reference.microseconds;
  if (all.empty() || all.front().saves_microseconds < kLeastShareOfGap * gap) {
    all.insert(all.begin(), call.lines.empty()
                                ? Advice()
                                : Advice{.file = call.lines[0].file, .line = call.lines[0].line});
  }
  for (Advice& advice : all) {
    const auto whole = std::ranges::find(own, advice.cause, &Advice::cause);
    if (whole != own.end()) advice = *whole;
  }
  std::stable_sort(all.begin() + 1, all.end(), [](const Advice& a, const Advice& b) {
    return a.saves_microseconds > b.saves_microseconds;
  });
  return all;
}

}  // namespace warplab::sim
