#include "grader/teach/classroom/class_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/report/html/markup.hpp"

namespace warplab {
namespace {

constexpr int kMostScoreBands = 10;

using Tally = std::vector<std::pair<std::string, int>>;

Markup draw_tally(const char* title, const Tally& tally) {
  int most = 1;
  for (const auto& [label, count] : tally) most = std::max(most, count);
  Markup rows;
  for (const auto& [label, count] : tally) {
    rows += Markup::of(
        "bar",
        {{"kind", "own"}, {"label", label}, {"percent", 100.0 * count / most}, {"value", count}});
  }
  return rows.empty()
             ? rows
             : Markup::of("bars", {{"title", title}, {"caption", "in students"}, {"rows", rows}});
}

// From the top down, so that full marks head the first band.
Tally tally_scores(const std::vector<Standing>& standings) {
  const auto highest = static_cast<int>(standings.front().max_score);
  const int width = std::max((highest + kMostScoreBands - 1) / kMostScoreBands, 1);
  Tally tally;
  for (int top = highest; top >= 0; top -= width) {
    const int bottom = std::max(top - width + 1, 0);
    const auto count =
        std::count_if(standings.begin(), standings.end(), [&](const Standing& standing) {
          return standing.score && *standing.score >= bottom &&
                 (*standing.score < top + 1 || top == highest);
        });
    tally.emplace_back(top == bottom ? std::to_string(top) : fmt::format("{} to {}", bottom, top),
                       static_cast<int>(count));
  }
  return tally;
}

std::string as_link(const std::string& folder) {
  std::string link;
  for (const unsigned char c : folder) {
    link += std::isalnum(c) != 0 || c == '_' ? std::string(1, static_cast<char>(c))
                                             : fmt::format("%{:02X}", c);
  }
  return link;
}

Markup draw_student(const Standing& standing) {
  const auto shown = [](std::optional<double> score) {
    return score ? fmt::to_string(*score) : "ungraded";
  };
  Markup cells;
  for (const ExerciseStanding& exercise : standing.exercises) {
    cells +=
        Markup::of("student_cell",
                   {{"status", name_of(exercise.status)},
                    {"verdict", fmt::format("{} {}", name_of(exercise.status), exercise.cause)},
                    {"score", shown(exercise.score)}});
  }
  return Markup::of("student",
                    {{"link", as_link(standing.folder)},
                     {"name", standing.label},
                     {"score", shown(standing.score)},
                     {"cells", cells},
                     {"concerns", fmt::format("{}", fmt::join(standing.concerns, " "))}});
}

Markup draw_causes(const std::vector<Standing>& standings, bool names_students) {
  Markup groups;
  for (const Mistake& mistake : commonest_mistakes(standings)) {
    Markup links;
    for (const Standing* standing : mistake.students)
      links += Markup::of("student_link",
                          {{"link", as_link(standing->folder)}, {"name", standing->label}});
    const ExerciseStanding& example = *mistake.example;
    groups += Markup::of(
        "cause_group",
        {{"cause", mistake.cause},
         {"exercise", mistake.exercise},
         {"count", mistake.students.size()},
         {"all", standings.size()},
         {"sample",
          example.sample.empty() ? Markup() : Markup::of("verbatim", {{"text", example.sample}})},
         {"advice", example.advice},
         {"students", names_students ? Markup::of("folded", {{"summary", "Who"}, {"body", links}})
                                     : Markup()}});
  }
  return groups.empty() ? groups : Markup::of("cause_groups", {{"groups", groups}});
}

}  // namespace

std::string render_lecture_page(const std::vector<Standing>& standings) {
  constexpr const char* kTitle = "How the class did";
  Markup body = draw_tally("Spread of scores", tally_scores(standings));
  body += draw_causes(standings, false);
  return Markup::page(kTitle, Markup::of("titled", {{"title", kTitle}, {"body", body}}));
}

std::string render_class_page(const std::vector<Standing>& standings, const std::string& settings) {
  Markup columns;
  for (const ExerciseStanding& exercise : standings.front().exercises)
    columns += Markup::of("class_column", {{"id", exercise.id}});
  Markup rows;
  for (const Standing& standing : standings) rows += draw_student(standing);
  const auto graded =
      std::count_if(standings.begin(), standings.end(),
                    [](const Standing& standing) { return standing.score.has_value(); });
  return Markup::page(
      "warplab class",
      Markup::of("class", {{"graded", graded},
                           {"students", standings.size()},
                           {"settings", settings},
                           {"spread", draw_tally("Spread of scores", tally_scores(standings))},
                           {"causes", draw_causes(standings, true)},
                           {"columns", columns},
                           {"rows", rows}}));
}

}  // namespace warplab
