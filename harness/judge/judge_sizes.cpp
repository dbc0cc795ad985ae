// The judge's loop over sizes, which is the same for the simulator and for a GPU.
#include <algorithm>
#include <map>

#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/judge/verdict.hpp"

namespace warplab {
namespace {

// Each takes seconds, so after this many the other sizes count as failed.
constexpr int kMostHangs = 2;

// The simulator's own faults look the same as those of the host code that shares its process.
bool may_be_the_simulators(const Finding& finding) {
  return finding.kind == FindingKind::crash || finding.kind == FindingKind::limit;
}

// Why the other sizes earn no partial credit after these mistakes, or null if they can.
const char* reason_to_give_up(const SizeResults& sizes) {
  const auto count = [&](FindingKind kind) {
    return std::ranges::count_if(sizes, [&](const SizeResult& size) {
      return size.outcome() == Outcome::wrong && size.deciding().detail == name_of(kind);
    });
  };
  if (count(FindingKind::host_work) > 0) return "it does its work on the host";
  return count(FindingKind::hang) >= kMostHangs ? "it hung at two other sizes" : nullptr;
}

}  // namespace

void Judge::plan_sizes() {
  SizeResults small;
  for (const Size& size : exercise_.simulator_sizes) small.push_back({size, SizeKind::small});
  add_sizes(small);
  SizeResults large;
  for (const TimedCase& timed : exercise_.timed) large.push_back({timed.size, SizeKind::timed});
  for (const Size& size : exercise_.card_sizes) {
    if (!judgement_.request.wants_only_times &&
        std::ranges::count(large, size, &SizeResult::size) == 0)
      large.push_back({size, SizeKind::large});
  }
  add_sizes(large);
}

// The smallest go first, since the smallest input that fails is the easiest to think about.
void Judge::add_sizes(SizeResults sizes) {
  std::multimap<std::uint64_t, SizeResult> by_bytes;
  for (SizeResult& size : sizes) {
    if (judgement_.request.skips_simulator) size.simulator = {Outcome::left_out};
    if (has_card() && size.size.sms == 0) size.gpu = {Outcome::pending};
    const std::uint64_t bytes =
        exercise_.program ? 0 : make_job(recipe_, size.size, kFirstCallSeed).bytes();
    by_bytes.emplace(bytes, std::move(size));
  }
  for (auto& [bytes, size] : by_bytes) judgement_.sizes.push_back(std::move(size));
}

void Judge::check_pending(Side side, const SizeCheck& check, std::optional<SizeKind> only) {
  const auto close_both = [&](const Attempt& why) {
    for (const Side each : {&SizeResult::simulator, &SizeResult::gpu}) close_pending(each, why);
  };
  for (SizeResult& size : judgement_.sizes) {
    if ((size.*side).outcome != Outcome::pending || (only && size.kind != only)) continue;
    const Attempt attempt = size.*side = try_size(side, check, size);
    if (attempt.outcome == Outcome::right) continue;
    if (attempt.outcome != Outcome::wrong) {
      close_pending(side, attempt);  // the larger sizes would meet the same obstacle
    } else if (!exercise_.gives_partial_credit) {
      close_both({Outcome::after_mistake});
    } else if (const char* reason = reason_to_give_up(judgement_.sizes)) {
      close_both({Outcome::given_up, reason});
    } else if (size.gpu.outcome == Outcome::pending) {
      size.gpu = {Outcome::left_out};
    }
  }
}

Attempt Judge::try_size(Side side, const SizeCheck& check, const SizeResult& size) {
  try {
    return check(size);
  } catch (const Rejected& rejected) {
    const Finding& finding = rejected.findings[0];
    if (side == &SizeResult::simulator && size.gpu.outcome == Outcome::pending &&
        may_be_the_simulators(finding))
      return {Outcome::machine_fault, "on the simulator, " + describe(finding)};
    return book_mistake(rejected);
  } catch (const CannotSimulate& limit) {
    return {Outcome::unsupported, limit.thing};
  } catch (const std::exception& error) {
    return {Outcome::machine_fault, error.what()};
  }
}

// The sheet shows the findings of the first wrong size.
Attempt Judge::book_mistake(const Rejected& rejected) {
  if (!judgement_.is_wrong()) {
    judgement_.findings = rejected.findings;
    judgement_.output = rejected.output;
  }
  return {Outcome::wrong, std::string(name_of(rejected.findings[0].kind))};
}

void Judge::close_pending(Side side, const Attempt& why) {
  for (SizeResult& size : judgement_.sizes) {
    if ((size.*side).outcome == Outcome::pending) size.*side = why;
  }
}

// A size that no device could run is a fault, unless the score is the same without that size.
void Judge::book_fault_of_sizes() {
  if (count_of(judgement_.sizes, Outcome::pending) > 0 || is_final(exercise_, judgement_)) return;
  for (const Outcome outcome : {Outcome::unsupported, Outcome::machine_fault}) {
    const SizeResult* size = first_with(judgement_.sizes, outcome);
    if (size == nullptr) continue;
    judgement_.fault = reason_of(size->deciding());
    if (outcome == Outcome::unsupported && judgement_.findings.empty())
      judgement_.findings = {
          {.kind = FindingKind::unsupported, .message = size->deciding().detail}};
    return;
  }
}

}  // namespace warplab
