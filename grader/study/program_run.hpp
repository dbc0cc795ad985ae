// Builds a whole program, and runs it on the simulator.
#pragma once

#include <string>
#include <vector>

#include "harness/compile/program.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

struct ProgramOptions {
  ProgramSources sources;
  std::vector<std::string> arguments;  // of the program
  std::string checks;  // one of sim::kCheckNames; empty: all, but for repeated launches
  unsigned million_instructions = 0;  // before a launch counts as hung; 0: the default
  bool hides_output = false;
};

struct ProgramRun {
  std::filesystem::path program{};
  std::vector<Finding> findings{};  // with the files' names as the user gave them
  std::vector<Finding> warnings{};
  std::vector<sim::LaunchProfile> launches{};
  std::uint64_t unchecked_launches = 0;
  int status = 0;  // the program's own

  bool has(FindingKind kind) const;

  // The program's, or ours if there are findings.
  int exit_status() const;

  void print_findings() const;

  // Throws MachineFault if the launches have only counters.
  void require_times() const;
};

// Writes only into `folder`.
ProgramRun run_program(ProgramOptions options, sim::Card card, const std::filesystem::path& folder);

}  // namespace warplab
