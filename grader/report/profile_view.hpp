// What `grader profile` shows, before it is put into text, JSON or a page.
#pragma once

#include <span>

#include "grader/grading/explanation.hpp"
#include "grader/report/timeline.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

// Launches of one kernel with one shape.
struct ProfiledKernel {
  sim::LaunchProfile longest;
  int launches = 0;
  double microseconds = 0;  // of them all
  bool is_reference = false;
};

struct ProfiledLine {
  std::string text;
  sim::LineCounters cost{};
  double share = 0;  // of all the instructions that were run
  double time_share = 0;
  std::vector<std::string> code{};  // its machine instructions
};

struct ProfiledFile {
  std::string name;
  std::vector<ProfiledLine> lines;
};

struct ProfileView {
  std::string title{};
  std::string size{};  // of an exercise
  sim::Card card{};
  Basis basis = Basis::modelled;  // of these two times
  double microseconds = 0;
  double reference_microseconds = 0;  // 0 if there is none
  std::vector<std::string> remarks{};
  std::vector<ProfiledKernel> kernels{};  // the user's first, and each side's longest first
  std::vector<ProfiledFile> files{};
  Explanation explanation{};
  Timeline timeline{};  // of a program, or of a call with transfers or many launches
  std::vector<ListedInstruction> instructions{};  // of the user's kernels, in the order of the code

  void add_kernels(const std::vector<sim::LaunchProfile>& launches, bool is_reference);

  // A measured time is shared among the call's launches as the modelled one is.
  void add_kernels(const sim::Profile& call, bool is_reference);

  // Counters and instructions belong to it by the last part of its name.
  void add_file(const std::string& name, const std::string& source,
                const std::vector<sim::LaunchProfile>& launches);

  // Keeps those of the user's kernels. Call it after add_kernels, and before add_file.
  void add_instructions(std::vector<ListedInstruction> listed);

  // The time, what bounds the longest kernel, what limits its occupancy, the causes, and the
  // remarks.
  std::vector<std::string> paragraphs() const;
};

// One row of the table. Sections and names are Nsight Compute's.
struct ProfileFigure {
  std::string_view section;
  std::string_view name;
  std::string_view unit;
  int decimals;
  double (*value)(const ProfiledKernel& kernel, const sim::Card& card);
  std::string_view meaning;

  std::string text(const ProfiledKernel& kernel, const sim::Card& card) const;
};

std::span<const ProfileFigure> profile_figures();

// The cycles that a warp spends on each reason, for each instruction that it issues.
sim::Stalls for_each_instruction(const sim::Stalls& stalls);

// The reasons that matter in any of the kernels, as places in sim::kStallNames, the largest first.
std::vector<std::size_t> stalls_to_show(std::span<const ProfiledKernel> kernels);

}  // namespace warplab
