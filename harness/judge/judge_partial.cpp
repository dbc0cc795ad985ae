// The judge's count of the sizes at which wrong code is right.
#include <algorithm>

#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"

namespace warplab {
namespace {

// Each takes seconds, so after this many the other sizes count as failed.
constexpr int kMostHangs = 2;

}  // namespace

void Judge::count_right_sizes() {
  const Request& request = judgement_.request;
  int tried = 0;
  int right = 0;
  // Work that is done on the host is right at the smallest sizes only by slipping under the limit.
  int hangs = judgement_.findings.at(0).kind == FindingKind::host_work ? kMostHangs : 0;
  std::optional<Worker> worker;
  const auto count = [&](const auto& passes) {
    try {
      right += hangs < kMostHangs && passes() ? 1 : 0;
    } catch (const Rejected& rejected) {
      hangs += rejected.findings[0].kind == FindingKind::hang ? 1 : 0;
      worker.reset();  // it reports each mistake only once
    } catch (const LacksMemory&) {
      return;
    }
    ++tried;
  };
  try {
    for (const Size& size : exercise_.simulator_sizes) {
      count([&] {
        if (!worker)
          worker
              .emplace(simulator_files(request.machine.model), judgement_.library, request.sandbox)
              .load();
        const Job job = make_job(recipe_, size, request.seed);
        worker->run(job, Checker(job, Coverage::whole, request.seed), call_limit());
        return true;
      });
    }
    const LargeRuns large(exercise_, recipe_, judgement_.library, request);
    for (const Size& size : exercise_.card_sizes)
      count([&] { return !large.check(size, kLeastBudget).is_over_budget; });
    for (const TimedCase& timed : exercise_.timed)
      count([&] { return !large.profile(timed.size, kLeastBudget).is_over_budget; });
  } catch (const CannotSimulate& limit) {
    judgement_.fault = describe_unsupported(limit.thing);
  } catch (const std::exception& error) {
    judgement_.fault = error.what();
  }
  if (!judgement_.fault.empty()) return;
  judgement_.sizes_tried = tried;
  judgement_.sizes_right = std::min(right, tried - 1);  // even if only a card saw it fail
}

}  // namespace warplab
