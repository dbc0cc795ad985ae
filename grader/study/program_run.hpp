// Runs a whole program on the simulator, after building it if need be.
#pragma once

#include <string>
#include <vector>

#include "grader/report/timeline.hpp"
#include "harness/compile/program.hpp"
#include "harness/worker/trace.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

struct ProgramOptions {
  ProgramSources sources{};  // or, as its only file, a program that `grader nvcc` has linked
  int architecture = 0;      // 0: the card's
  std::vector<std::string> arguments{};  // of the program
  std::string name{};                    // its argv[0]; empty: its path
  std::string checks{};  // one of sim::kCheckNames; empty: all, but for repeated launches
  unsigned million_instructions = 0;  // before a launch counts as hung; 0: the default
  bool hides_output = false;  // and the findings, which are otherwise printed as they are found
  bool wants_timeline = false;
  bool wants_savings = false;  // of the causes, which take longer to try than a small launch to run
  TraceRequest followed{};
};

struct ProgramRun {
  std::filesystem::path machine_code{};  // for list_instructions()
  std::vector<Finding> findings{};       // with the files' names as the user gave them
  std::vector<Finding> warnings{};
  std::vector<sim::LaunchProfile> launches{};
  Timeline timeline{};
  Trace trace{};
  std::uint64_t uncounted_launches = 0;
  std::uint64_t unchecked_launches = 0;  // among those
  int status = 0;                        // the program's own

  bool has(FindingKind kind) const;

  // The program's, or ours if there are findings.
  int exit_status() const;

  // Throws MachineFault if the launches have only counters.
  void require_times() const;
};

// Throws UsageError for a file that is neither a source nor a program of `grader nvcc`.
ProgramRun run_program(const ProgramOptions& options, sim::Card card);

}  // namespace warplab
