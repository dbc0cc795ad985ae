#include "harness/judge/inspection.hpp"

#include "harness/judge/size_calls.hpp"

namespace warplab {

Inspection::Inspection(const Job& job, const Job* earlier, const DeviceFiles& device,
                       const Judgement& built, RunOptions options)
    : worker_(device, built.library, built.request.sandbox) {
  const Seconds limit{options.mode == RunMode::small ? built.request.sandbox.call_seconds : 600};
  try {
    worker_.load();
    if (earlier != nullptr) {
      worker_.call(*earlier, options, limit);
      printed_earlier_ = worker_.output().size();
      options = options_of_second_call(options);
    }
    is_cut_short_ = worker_.call(job, options, limit).stop != Stop::none;
  } catch (const Rejected& rejected) {
    findings_ = rejected.findings;
  }
  if (is_cut_short_ || !read({})) return;
  try {
    worker_.check(Checker(job, Compared::whole, kFirstCallSeed));
  } catch (const Rejected& rejected) {
    mismatch_ = rejected.findings.front();
    if (findings_.empty()) findings_ = rejected.findings;
  }
}

std::optional<Bytes> Inspection::read(const Range& range) {
  try {
    return worker_.read({range}).front();
  } catch (const Rejected&) {
    return std::nullopt;
  } catch (const std::runtime_error&) {
    if (findings_.empty()) throw;
    return std::nullopt;  // it was killed for hanging, or a fault has disabled the card's context
  }
}

}  // namespace warplab
