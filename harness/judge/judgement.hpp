// All that is known of one exercise in one run. The judge fills it in, stage by stage, and the
// grader scores it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/finding/finding.hpp"
#include "harness/judge/machine.hpp"
#include "harness/judge/statistics.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

struct Request {
  std::string exercise{};  // "lab03/sum"
  std::string source{};    // a path; empty if the submission lacks the file
  std::uint64_t seed = 0;
  Machine machine{};
  bool is_course_file = false;   // so that compiler warnings are errors
  bool skips_simulator = false;  // to learn what a card alone would catch
  Sandbox sandbox{};
  std::string library_folder{};  // empty: the kernel cache
  bool is_replay = false;      // the user chose the seed, so what passed with another is run again
  bool is_experiment = false;  // so even a skeleton runs, and the fastest solution does not
  bool is_for_hopper = false;  // a rung with instructions that no other card has
};

// The last stage that was passed, or why the next was not.
enum class Progress {
  requested,
  not_started,
  compile_error,
  built,
  wrong,
  simulated,
  correct,
  timed
};

enum class Basis { none, measured, modelled };

// Times are in microseconds.
struct Timing {
  std::string size{};
  double yours = 0;
  double reference = 0;
  double naive = 0;
  Estimate ratio{};  // yours to the reference's
  int samples = 0;
  double unexplained =
      0;               // seen by the judge's clock and not by the worker's, beyond the reference's
  double fastest = 0;  // the ladder's fastest, if it was timed
};

struct Comparison {
  sim::Profile yours{};
  sim::Profile reference{};
  sim::Profile naive{};
};

struct Judgement {
  Request request{};
  Progress progress = Progress::requested;
  std::string source{};  // the text that was graded
  std::string library{};
  std::vector<Finding> findings{};
  std::string output{};  // what the code printed
  int sizes_passed = 0;  // before the first that failed
  int sizes_tried = 0;   // for partial credit; 0 if they were not
  int sizes_right = 0;
  bool skipped_race_check = false;  // at some size, only a card could run it
  bool is_over_budget = false;      // too slow to simulate at a large size, and no card timed it
  Basis basis = Basis::none;
  std::vector<Timing> timings{};       // one for each timed case of lab.yaml
  std::vector<Comparison> profiles{};  // likewise, or none if the simulator failed beside a card
  std::string model_doubt{};           // how it failed
  std::vector<std::string> notes{};    // what was left out, and why
  std::string fault{};                 // of the machine; it stopped the grading
};

// Whether it ran and was wrong, and its other sizes have not been tried.
inline bool lacks_count_of_sizes(const Judgement& judgement) {
  return judgement.progress == Progress::wrong && !judgement.library.empty() &&
         judgement.sizes_tried == 0 && judgement.fault.empty();
}

// Short enough to type after --seed.
std::uint64_t fresh_seed();

Judgement load_judgement(const std::filesystem::path& file);
void save_judgement(const std::filesystem::path& file, const Judgement& judgement);

}  // namespace warplab
