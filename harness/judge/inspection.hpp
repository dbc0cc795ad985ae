// One call, kept open to be looked at.
#pragma once

#include "harness/judge/judgement.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

class Inspection {
 public:
  // Makes the call and checks it. If there is an `earlier` job, this is the second call, and that
  // job's is made first. Throws CannotSimulate or MachineFault.
  Inspection(const Job& job, const Job* earlier, const DeviceFiles& device, const Judgement& built,
             RunOptions options);

  // Those that the grader would report.
  const std::vector<Finding>& findings() const { return findings_; }
  const std::vector<Finding>& warnings() const { return worker_.warnings(); }

  // What the comparison of the output says, even if the simulator had findings of its own.
  const std::optional<Finding>& mismatch() const { return mismatch_; }

  bool is_cut_short() const { return is_cut_short_; }  // by the budget
  std::string printed() const { return worker_.output().substr(printed_earlier_); }
  const Trace& trace() const { return worker_.trace(); }

  // None if the call did not leave its worker alive.
  std::optional<Bytes> read(const Range& range);

 private:
  Worker worker_;
  std::vector<Finding> findings_;
  std::optional<Finding> mismatch_;
  std::size_t printed_earlier_ = 0;
  bool is_cut_short_ = false;
};

}  // namespace warplab
