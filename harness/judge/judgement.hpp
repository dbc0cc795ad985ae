// All that is known of one exercise in one run. The judge fills it in, stage by stage, and the
// grader scores it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "harness/finding/finding.hpp"
#include "harness/judge/machine.hpp"
#include "harness/judge/outcomes.hpp"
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
  bool is_patient = false;     // so it runs on past the budget of a student's own run
  bool checks_every_block = false;  // even where that takes long; a patient request does too
  bool needs_measured_times =
      false;                      // so a GPU that fails is a fault, and the model is no stand-in
  bool wants_only_times = false;  // so of the large sizes it runs only the timed ones
};

// How far the file came before any of it ran. One that `breaks_rules` compiles, but uses a library
// or a header that the exercise forbids.
enum class Progress { requested, not_started, compile_error, breaks_rules, built };

enum class Basis { none, measured, modelled };

// Times are in microseconds.
struct Timing {
  std::string size{};
  double yours = 0;
  double reference = 0;
  double naive = 0;
  Estimate ratio{};  // yours to the reference's
  int samples = 0;
  // Seen by the judge's clock and not by the worker's, beyond the reference's.
  double unexplained = 0;
  double fastest = 0;        // the ladder's fastest, if it was timed
  bool is_estimate = false;  // from some blocks of a call that was over the budget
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
  SizeResults sizes{};   // in the order in which they are run
  Basis basis = Basis::none;
  std::vector<Timing> timings{};       // one for each timed case of lab.yaml, or none
  std::vector<Comparison> profiles{};  // likewise, or none if the simulator failed beside a card
  std::vector<std::string> notes{};    // beside those that follow from the sizes
  std::string fault{};                 // of the machine; it stopped the grading

  bool is_wrong() const {
    return progress == Progress::breaks_rules || count_of(sizes, Outcome::wrong) > 0;
  }
  bool is_right() const {
    return !sizes.empty() && count_of(sizes, Outcome::right) == sizes.size();
  }
  bool is_over_budget() const { return count_of(sizes, Outcome::over_budget) > 0; }
  bool is_timed() const { return !timings.empty(); }
};

// Short enough to type after --seed.
std::uint64_t fresh_seed();

std::string encode_judgement(const Judgement& judgement);
Judgement decode_judgement(std::string_view bytes);

Judgement load_judgement(const std::filesystem::path& file);
void save_judgement(const std::filesystem::path& file, const Judgement& judgement);

}  // namespace warplab
