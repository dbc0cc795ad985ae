// The runs of an exercise that is a whole program, on the simulator.
#pragma once

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

struct RunOfProgram {
  std::string output{};                        // its stdout
  std::string errors{};                        // its stderr
  std::map<std::string, std::string> files{};  // that the run is to write
  std::vector<Finding> findings{};  // the simulator's, or else that it did not end with status 0
  sim::Profile profile{};
  bool is_timeout = false;
  bool has_read_clock = false;
  bool has_left_blocks_out = false;  // of the checks for races
};

const DeclaredRun& run_at(const Exercise& exercise, const Size& size);

// A leaping clock changes every time that the program measures, however short it is.
enum class HostClock : bool { steady, leaping };

// `built` is from build_project().
RunOfProgram run_project(const Exercise& exercise, const std::filesystem::path& built,
                         const Size& size, SizeKind kind, const sim::Card& card,
                         const Sandbox& sandbox, HostClock clock = HostClock::steady);

// How the run's output, or a file that it wrote, differs from what lab.yaml expects.
std::optional<Finding> check_run_output(const Exercise& exercise, const Size& size,
                                        const RunOfProgram& run);

// Of the reference or a rung at a timed run. It is cached, and in a handout it is stored. Throws
// MachineFault if that file fails.
sim::Profile profile_of_course_file(const Exercise& exercise, const std::filesystem::path& file,
                                    const Size& size, const sim::Card& card);

// What a handout carries in place of that file, by path.
std::map<std::filesystem::path, std::string> handed_out_runs(const Exercise& exercise,
                                                             const std::filesystem::path& file,
                                                             const sim::Card& card);
sim::Card card_of_handed_out_runs(const Exercise& exercise);

}  // namespace warplab
