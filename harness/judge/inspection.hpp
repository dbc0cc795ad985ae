// One call, kept open to be looked at.
#pragma once

#include "harness/judge/worker.hpp"

namespace warplab {

class Inspection {
 public:
  // Makes the call and checks it. The job must outlive this. Throws CannotSimulate or MachineFault.
  Inspection(const Job& job, const DeviceFiles& device, const std::filesystem::path& library,
             const RunOptions& options, const Checker& checker);

  // Those that the grader would report.
  const std::vector<Finding>& findings() const { return findings_; }
  const std::vector<Finding>& warnings() const { return worker_.warnings(); }

  // What the comparison of the output says, even if the simulator had findings of its own.
  const std::optional<Finding>& mismatch() const { return mismatch_; }

  bool is_cut_short() const { return is_cut_short_; }  // by the budget, or for lack of memory
  std::string printed() const { return worker_.output(); }
  const Trace& trace() const { return worker_.trace(); }

  // None if the call did not leave its worker alive.
  std::optional<Bytes> read(const Range& range);

 private:
  Worker worker_;
  std::vector<Finding> findings_;
  std::optional<Finding> mismatch_;
  bool is_cut_short_ = false;
};

}  // namespace warplab
