#include "grader/teach/distribution/gradescope_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "grader/report/json_report.hpp"
#include "grader/report/sheet.hpp"
#include "grader/report/sheet_wording.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

nlohmann::json gradescope_test(const Result& result) {
  std::string output = render_exercise(result, false);
  // Not once for the whole report, which would tell of the results that are still hidden.
  if (const std::string checks = describe_race_checks({&result, 1}); !checks.empty())
    output += "    " + checks + '\n';
  nlohmann::json test{{"name", result.exercise.id()},
                      {"status", result.status == Status::passed ? "passed" : "failed"},
                      {"output", output},
                      {"output_format", "text"}};
  if (!result.is_final) {
    test["name"] = result.exercise.id() + " (not fully graded)";
    test["output"] = output.substr(output.find('\n') + 1);  // without the line of the score
  } else {
    test["score"] = points_as_json(result.score);
    test["max_score"] = points_as_json(result.exercise.points());
  }
  return test;
}

}  // namespace

std::optional<std::string> render_gradescope_results(const Report& report,
                                                     const std::vector<std::string>& notes,
                                                     const std::vector<Result>& shown,
                                                     const std::vector<std::string>& flags) {
  nlohmann::json tests = nlohmann::json::array();
  std::vector<std::string> ungraded;
  for (const Result& result : report.results) {
    for (const Result& early : shown) {
      if (early.exercise.id() != result.exercise.id()) continue;
      nlohmann::json& test = tests.emplace_back(gradescope_test(early));
      test["name"] = early.exercise.id() + " (the handout's tests)";
      for (const char* key : {"score", "max_score"}) test.erase(key);
    }
    tests.push_back(gradescope_test(result));
    if (result.exercise.shown) tests.back()["visibility"] = "after_due_date";
    if (!result.is_final) ungraded.push_back(result.exercise.id());
  }
  if (!ungraded.empty() && report.score() == 0) return std::nullopt;

  std::string output;
  if (!ungraded.empty()) {
    output = fmt::format(
        "THIS SCORE IS INCOMPLETE: {} could not be fully graded. Submit again, and if this "
        "remains, tell your instructor.\n",
        fmt::join(ungraded, ", "));
  }
  const std::uint64_t seed = report.results.front().judgement.request.seed;
  output += fmt::format(
      "Kernels ran on the simulator, and times are modelled for the {}. To replay this run: "
      "./grade --backend sim --seed {}\n",
      report.results.front().judgement.request.machine.model.name, seed);
  for (const std::string& note : notes) output += printable(note) + '\n';

  const nlohmann::json document{
      {"score", points_as_json(report.score())},
      {"output", output},
      {"output_format", "text"},
      {"extra_data", {{"seed", seed}, {"ungraded", ungraded}, {"flags", flags}}},
      {"tests", tests}};
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace warplab
