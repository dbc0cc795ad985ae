#include "grader/teach/classroom/class_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "grader/report/terminal.hpp"
#include "harness/judge/statistics.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string spread_section(const std::vector<Standing>& standings) {
  std::vector<double> scores;
  for (const Standing& standing : standings) {
    if (standing.score) scores.push_back(*standing.score);
  }
  std::string text = fmt::format("Students: {} graded, {} ungraded.\n", scores.size(),
                                 standings.size() - scores.size());
  if (scores.empty()) return text;
  const auto [lowest, highest] = std::minmax_element(scores.begin(), scores.end());
  return text + fmt::format("Scores out of {}: lowest {}, median {}, highest {}.\n",
                            standings[0].max_score, *lowest,
                            rounded_points(estimate(scores).median), *highest);
}

std::string verdict_section(const std::vector<Standing>& standings) {
  constexpr std::array kColumns{Status::passed,        Status::slow,        Status::wrong,
                                Status::compile_error, Status::not_started, Status::ungraded};
  std::string text = fmt::format("\n{:<21}", "Exercise");
  for (const Status status : kColumns) text += fmt::format("  {}", name_of(status));
  for (std::size_t i = 0; i < standings[0].exercises.size(); ++i) {
    text += fmt::format("\n  {:<19}", standings[0].exercises[i].id);
    for (const Status status : kColumns) {
      const auto count = std::count_if(standings.begin(), standings.end(), [&](const Standing& s) {
        return s.exercises[i].status == status;
      });
      text += fmt::format("  {:>{}}", count, name_of(status).size());
    }
  }
  return text + '\n';
}

std::string mistake_section(const std::vector<Standing>& standings) {
  constexpr std::size_t kMistakesShown = 10;
  std::vector<Mistake> mistakes = commonest_mistakes(standings);
  if (mistakes.empty()) return "";
  mistakes.resize(std::min(mistakes.size(), kMistakesShown));

  std::string text = "\nCommonest mistakes\n";
  for (const Mistake& mistake : mistakes) {
    text += fmt::format("  {:>4}  {:<19} {}\n", mistake.students.size(), mistake.exercise,
                        mistake.cause);
  }
  return text;
}

// One line for each text that `lines_of` has for a student.
template <class Lines>
std::string listed(const char* title, const std::vector<Standing>& standings,
                   const Lines& lines_of) {
  std::string text;
  for (const Standing& standing : standings) {
    for (const std::string& line : lines_of(standing))
      text += replace_all(fmt::format("  {}: {}", standing.label, line), "\n", " ") + '\n';
  }
  return text.empty() ? "" : fmt::format("\n{}\n{}", title, text);
}

std::vector<std::string> late_lines(const Standing& standing) {
  return standing.lateness.empty() ? std::vector<std::string>() : std::vector{standing.lateness};
}

std::vector<std::string> override_lines(const Standing& standing) {
  std::vector<std::string> lines = standing.adjustments;
  std::erase(lines, standing.lateness + '.');
  return lines;
}

std::string indented(const std::string& text, std::size_t indent) {
  std::string lines;
  for (const std::string& line : wrap(replace_all(text, "\n", " "), kSheetColumns - indent))
    lines += std::string(indent, ' ') + line + '\n';
  return lines;
}

// Students who share a concern are listed together.
std::string concern_section(const std::vector<Standing>& standings) {
  std::map<std::string, std::vector<std::string>> students;  // by concern
  for (const Standing& standing : standings) {
    for (const std::string& concern : standing.concerns)
      students[concern].push_back(standing.label);
  }
  std::map<std::vector<std::string>, std::string> concerns;  // by students
  for (const auto& [concern, names] : students) concerns[names] += indented(concern, 4);
  std::string text;
  for (const auto& [names, lines] : concerns)
    text += indented(fmt::format("{}", fmt::join(names, "; ")), 2) + lines;
  return text.empty() ? "\nNo submission needs a look.\n" : "\nThese need a look\n" + text;
}

}  // namespace

std::string render_class_summary(const std::vector<Standing>& standings,
                                 const std::vector<std::string>& notes) {
  std::string text = spread_section(standings) + verdict_section(standings) +
                     mistake_section(standings) + listed("Late", standings, late_lines) +
                     listed("Overrides", standings, override_lines) + concern_section(standings) +
                     (notes.empty() ? "" : "\nNotes\n");
  for (const std::string& note : notes) text += indented(note, 2);
  return printable(text);
}

}  // namespace warplab
