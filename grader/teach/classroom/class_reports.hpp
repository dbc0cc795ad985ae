// Writes all that an instructor reads, from the ledger and the stored judgements alone.
#pragma once

#include "grader/teach/classroom/class_state.hpp"
#include "grader/teach/classroom/result_store.hpp"

namespace warplab {

struct ClassReport {
  std::string summary;
  bool has_fault = false;
};

// Hold the folder's lock.
ClassReport write_class_reports(ClassState& state, const ResultStore& store,
                                const ClassOptions& options);

}  // namespace warplab
