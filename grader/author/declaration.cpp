#include "grader/author/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string outcome(const Result& result) {
  const Judgement& judgement = result.judgement;
  if (!judgement.findings.empty()) {
    return headline(judgement.findings.front()) + "\n" + judgement.findings.front().detail;
  }
  return judgement.fault.empty() ? fmt::format("it is {}", name_of(result.status))
                                 : judgement.fault;
}

std::string check_mistake(const Declaration& declared, const Result& result) {
  const std::string& kind =
      result.judgement.request.skips_simulator ? declared.on_card : declared.on_simulator;
  const bool is_caught =
      result.status == Status::wrong && name_of(result.judgement.findings.front().kind) == kind;
  if (!is_caught) return fmt::format("expected {}, but {}", kind, outcome(result));
  const bool failed_a_small_size =
      std::ranges::any_of(result.judgement.sizes, [](const SizeResult& size) {
        return size.kind == SizeKind::small && !size.is_found && size.outcome() == Outcome::wrong;
      });
  return declared.is_only_at_large_sizes && failed_a_small_size
             ? "expected the small sizes to pass, but " + outcome(result)
             : "";
}

std::string check_side(const Declaration& declared, const Result& result) {
  double worst = 0;  // as a multiple of the threshold
  for (std::size_t i = 0; i < result.judgement.timings.size(); ++i) {
    worst =
        std::max(worst, result.judgement.timings[i].ratio.median / result.exercise.timed[i].pass);
  }
  const std::string cause = explanation_of(result).cause;
  if (declared.expect == "slow" && !cause.empty() && !declared.cause.empty() &&
      cause != declared.cause) {
    return fmt::format("declared the cause {}, but the explanation names {}", declared.cause,
                       cause);
  }
  // A model has no noise to keep clear of.
  const double margin = result.judgement.basis == Basis::modelled ? 1 : kMargin;
  const bool holds = declared.expect == "passed" ? worst * margin <= 1
                     : declared.expect == "slow" ? worst >= margin
                                                 : true;
  return holds ? ""
               : fmt::format("declared {}, but its time is {:.2f} of the threshold",
                             declared.expect, worst);
}

}  // namespace

Declaration parse_declaration(std::string_view source, const std::string& file_name) {
  Declaration declared;
  for (const std::string& line : split_lines(source)) {
    if (!line.starts_with("//")) break;
    const auto take = [&](std::string_view prefix, std::string& value) {
      if (line.starts_with(prefix)) value = line.substr(prefix.size());
    };
    take("// expect: ", declared.expect);
    take("// cause: ", declared.cause);
    take("// on-card: ", declared.on_card);
    take("// on-simulator: ", declared.on_simulator);
    declared.is_only_at_large_sizes |= line == "// only-at: large sizes";
  }
  const bool is_complete = declared.expect == "passed" || declared.expect == "correct" ||
                           declared.expect == "slow" ||
                           (declared.expect == "wrong" && !declared.on_simulator.empty());
  if (!is_complete) {
    throw UsageError(
        fmt::format("{}:1: start the file with '// expect: ' and passed, correct, slow "
                    "or wrong (then '// on-simulator: ...')",
                    file_name));
  }
  return declared;
}

std::string contradiction(const Declaration& declared, const Result& result) {
  if (declared.expect == "not-started") {
    return result.status == Status::not_started ? "" : outcome(result);
  }
  // A card can grade such a file alone, and a laptop cannot.
  if (const SizeResult* failure = first_simulator_failure(result.judgement.sizes))
    return "the simulator could not check it: " + reason_of(failure->simulator);
  if (declared.expect == "wrong") return check_mistake(declared, result);
  if (!result.judgement.is_timed()) return outcome(result);
  // A student whose code is like this rung would have to wait for the points for correctness.
  if (const SizeResult* slow = first_with(result.judgement.sizes, Outcome::over_budget))
    return "it is too slow to check: " + reason_of(slow->deciding());
  return check_side(declared, result);
}

}  // namespace warplab
