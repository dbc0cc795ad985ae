#include "harness/judge/inspection.hpp"

namespace warplab {

Inspection::Inspection(const Job& job, const DeviceFiles& device,
                       const std::filesystem::path& library, const RunOptions& options,
                       const Checker& checker)
    : worker_(device, library) {
  const Seconds limit{options.mode == RunMode::small ? Sandbox().call_seconds : 600};
  try {
    worker_.load();
    is_cut_short_ = worker_.call(job, options, limit).stop != Stop::none;
  } catch (const Rejected& rejected) {
    findings_ = rejected.findings;
  }
  if (is_cut_short_ || !read({})) return;
  try {
    worker_.check(checker);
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
