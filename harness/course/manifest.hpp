// The course as the lab.yaml files describe it. docs/instructors/labs.md documents the format.
#pragma once

#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/course/declared.hpp"
#include "harness/course/ranges.hpp"

namespace warplab {

inline constexpr double kMostPoints = 1000;

// To two decimals, so that a sum prints as it should.
inline double rounded_points(double points) { return std::round(100 * points) / 100; }

// Both limits are ratios to the reference's time.
struct TimedCase {
  Size size;
  double pass = 0;  // all the speed points at or below this
  double zero = 0;  // none at or above this
};

// An exercise's lesson in a line, which stands alone.
struct Takeaway {
  std::string name;  // "tail warps"
  std::string text;
};

struct Exercise {
  std::string lab;   // "lab03"
  std::string name;  // "sum"
  std::filesystem::path lab_folder;
  bool is_elective = false;  // as its lab is
  std::string task;
  double correctness_points = 0;
  double speed_points = 0;
  bool has_whole_points = true;       // or else a score has two decimals
  bool gives_partial_credit = false;  // to wrong code, by the share of sizes that it passes
  std::vector<Size> simulator_sizes;  // a card runs these too
  std::vector<Size> card_sizes;  // those that lab.yaml lists, and those that follow from its ranges
  Ranges ranges;
  std::vector<TimedCase> timed;
  std::optional<DeclaredFunction> function;
  std::optional<DeclaredProgram> program;
  double tolerance = 1e-4;  // of either's floating-point results, as a share
  std::string declaration;  // either's text, to tell when it has changed
  std::shared_ptr<const Exercise>
      shown;                      // as students see it, if a course file hides sizes or pass marks
  std::string naive_rung;         // a file of the ladder; empty if there is none
  std::string fastest_rung;       // likewise; empty if none beats the reference
  std::vector<Size> bench_sizes;  // for `grader bench`, beyond the timed ones
  std::string counts;             // what the product of a size's numbers counts, if anything
  std::string lesson;             // with {placeholders} for this run's figures
  std::optional<Takeaway> takeaway;
  std::vector<std::string> hints;
  std::map<std::string, std::string, std::less<>> advice;  // by the name of a cause or a finding

  std::string id() const { return lab + "/" + name; }
  std::string file_name() const { return name + ".cu"; }
  double points() const { return rounded_points(correctness_points + speed_points); }

  std::string advice_on(std::string_view name, std::string_view in_general) const {
    const auto own = advice.find(name);
    return own != advice.end() ? own->second : std::string(in_general);
  }
  std::filesystem::path skeleton() const { return lab_folder / "skeleton" / file_name(); }
  std::filesystem::path reference() const { return lab_folder / "reference" / file_name(); }
  std::filesystem::path supplied() const { return lab_folder / "supplied"; }
  std::filesystem::path tests() const { return lab_folder / "tests"; }
  std::filesystem::path inputs_file() const { return tests() / (name + "_inputs.cpp"); }
  std::filesystem::path oracle_file() const { return tests() / (name + "_oracle.cpp"); }
  std::filesystem::path project() const { return lab_folder / "project"; }
  std::filesystem::path naive() const { return ladder() / naive_rung; }
  std::filesystem::path fastest() const {
    return fastest_rung.empty() ? reference() : ladder() / fastest_rung;
  }
  std::filesystem::path hopper_rungs() const { return ladder() / "hopper"; }
  std::filesystem::path ladder() const {
    return lab_folder.parent_path().parent_path() / "solutions" / lab_folder.filename() / name;
  }
};

struct Lab {
  int number = 0;
  std::string title;
  std::vector<Exercise> exercises;
  bool is_elective = false;  // so that it counts only when it is asked for
};

// A mistake in a manifest throws UsageError, with the file and the line.
Lab load_lab(const std::filesystem::path& folder);

// An elective gives way to another lab with its number, such as an instructor's own. A handout's
// terms are applied.
std::vector<Lab> load_course(const std::filesystem::path& course);
Exercise load_exercise(const std::filesystem::path& course, const std::string& id);

// The lesson with its placeholders filled from times in microseconds.
std::string fill_lesson(const std::string& lesson, double yours, double reference, double naive,
                        const std::string& size);

}  // namespace warplab
