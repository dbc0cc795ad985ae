// Each student's folder of sheets, which is written again only when something about it has changed.
#pragma once

#include "grader/report/bench_figures.hpp"
#include "grader/teach/classroom/marking.hpp"

namespace warplab {

struct WrittenSheet {
  Standing standing{};
  std::string brief{};  // the sheet for a gradebook's comment
  std::vector<std::string> sandboxes{};
  bool is_final = false;  // so that no run would grade its files again
};

class StudentSheets {
 public:
  StudentSheets(const ClassState& state, const std::filesystem::path& out);

  // None if anything has changed since it was written.
  std::optional<WrittenSheet> find(const Marking& marking, const std::string& folder) const;

  WrittenSheet write(const Marking& marking, const std::string& folder) const;

 private:
  std::uint64_t digest_of(const Marking& marking) const;

  const ClassState& state_;
  std::filesystem::path out_;
  std::string shared_inputs_;
  BenchRun published_;
};

// In the ledger's order, so that a new student never takes an earlier one's.
std::vector<std::string> folders_of(const Ledger& ledger);

}  // namespace warplab
