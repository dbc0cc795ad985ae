#include "grader/teach/classroom/standing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "grader/grading/intake/file_names.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/timing.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// An honest attempt seldom ends in one of these.
constexpr std::array kUnusualKinds{FindingKind::exit, FindingKind::forbidden_include,
                                   FindingKind::host_work, FindingKind::library_call,
                                   FindingKind::limit};

std::vector<std::string> concerns_of(const Result& result) {
  const Judgement& judgement = result.judgement;
  std::vector<std::string> concerns;
  if (!judgement.fault.empty())
    concerns.push_back("ungraded: " + split_lines(judgement.fault).at(0));
  if (const SizeResult* slow = first_with(judgement.sizes, Outcome::over_budget);
      slow != nullptr && !result.is_final)
    concerns.push_back("it is too slow to check: " + reason_of(slow->deciding()));
  if (result.inconclusive) concerns.emplace_back("its time is too near the limit to be sure");
  for (std::size_t i = 0; judgement.is_timed() && i < judgement.timings.size(); ++i) {
    if (!is_too_close_to_call(result.exercise, judgement, i)) continue;
    concerns.emplace_back("its modelled time is too close to call, and was given the benefit");
    break;
  }
  for (const Finding& finding : judgement.findings) {
    if (std::count(kUnusualKinds.begin(), kUnusualKinds.end(), finding.kind) > 0 ||
        (finding.kind == FindingKind::compile_error && finding.line == 0)) {
      concerns.push_back(fmt::format("{}: {}", name_of(finding.kind), describe(finding)));
    }
  }
  if (std::any_of(judgement.timings.begin(), judgement.timings.end(), is_clock_in_doubt)) {
    concerns.emplace_back("it took longer than its own timer showed");
  }
  if (!judgement.is_wrong() && first_unchecked_for_races(judgement.sizes) != nullptr)
    concerns.emplace_back("it could not be checked for races at every size");
  return concerns;
}

std::string cause_of(const Result& result) {
  if (result.judgement.progress == Progress::requested) return "";  // its score is only recorded
  if (result.status == Status::slow) {
    const std::string cause = explanation_of(result).cause;
    return cause.empty() ? "slow" : cause;
  }
  const bool has_failed = result.status == Status::wrong || result.status == Status::compile_error;
  return has_failed && !result.judgement.findings.empty()
             ? std::string(name_of(result.judgement.findings[0].kind))
             : "";
}

// A comment may hold the student's name.
std::string sample_line(const std::string& source, int number) {
  const std::vector<std::string> lines = split_lines(source);
  if (number < 1 || static_cast<std::size_t>(number) > lines.size()) return "";
  constexpr std::size_t kLongest = 200;
  std::string line = lines[number - 1];
  line.erase(std::min({line.find("//"), line.find("/*"), line.size(), kLongest}));
  return line.erase(0, line.find_first_not_of(" \t"));
}

ExerciseStanding standing_in(const Result& result) {
  ExerciseStanding standing{result.exercise.id(), result.status,
                            result.is_final ? std::optional(result.score) : std::nullopt,
                            cause_of(result)};
  if (standing.cause.empty()) return standing;
  const Judgement& judgement = result.judgement;
  const Explanation why = explanation_of(result);
  const bool is_slow = result.status == Status::slow;
  standing.advice = is_slow ? why.text : describe(judgement.findings[0]);
  const bool is_own = is_slow || judgement.findings[0].file == result.exercise.file_name();
  if (is_own)
    standing.sample =
        sample_line(judgement.source, is_slow ? why.line : judgement.findings[0].line);
  return standing;
}

std::string safe_name(const std::string& student) {
  constexpr std::size_t kLongest = 100;
  std::string name = printable(student.substr(0, kLongest));
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return std::string_view("/\\:*?\"<>|\n\t~").find(c) != std::string_view::npos; },
      '_');
  if (name.empty() || name.starts_with('.') || name.starts_with('-')) name.insert(0, "_");
  return name;
}

}  // namespace

Standing standing_of(const std::string& label, const Report& report) {
  Standing standing{.label = label, .max_score = report.max_score()};
  for (const Result& result : report.results) {
    standing.has_fault = standing.has_fault || !result.judgement.fault.empty();
    standing.exercises.push_back(standing_in(result));
    if (result.judgement.progress > Progress::not_started)
      standing.sandboxes.emplace(name_of(result.judgement.request.sandbox.kind));
    for (const std::string& concern : concerns_of(result)) {
      standing.concerns.push_back(result.exercise.id() + ": " + concern);
    }
  }
  if (report.is_final()) standing.score = report.score();
  return standing;
}

std::string FolderNames::take(const std::string& student) {
  std::string name = safe_name(student);
  const bool is_free = taken_.insert(ascii_lower(name)).second;
  return name == student && is_free ? name
                                    : fmt::format("{}~{:08x}", name, fingerprint(student) >> 32);
}

std::vector<Mistake> commonest_mistakes(const std::vector<Standing>& standings) {
  std::map<std::pair<std::string, std::string>, Mistake> by_cause;
  for (const Standing& standing : standings) {
    for (const ExerciseStanding& exercise : standing.exercises) {
      if (exercise.cause.empty()) continue;
      Mistake& mistake =
          by_cause.try_emplace({exercise.id, exercise.cause}, Mistake{exercise.id, exercise.cause})
              .first->second;
      mistake.students.push_back(&standing);
      if (mistake.example == nullptr || mistake.example->sample.empty())
        mistake.example = &exercise;
    }
  }
  std::vector<Mistake> mistakes;
  mistakes.reserve(by_cause.size());
  for (auto& [what, mistake] : by_cause) mistakes.push_back(std::move(mistake));
  std::ranges::stable_sort(mistakes, std::greater(),
                           [](const Mistake& mistake) { return mistake.students.size(); });
  return mistakes;
}

}  // namespace warplab
