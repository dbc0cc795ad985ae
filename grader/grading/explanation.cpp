#include "grader/grading/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/compile/source_code.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/causes.hpp"

namespace warplab {
namespace {

constexpr std::size_t kSlowestLinesNamed = 3;
constexpr std::size_t kOthersNamed = 3;

// A smaller gain is no reason to change code that has passed.
constexpr double kLeastShareOfIdea = 0.1;

// For a cause that lies in no kernel: the first of the calls that are most often to blame.
int line_on_host(sim::Cause cause, std::string_view source, const std::string& kernel) {
  std::vector<std::string_view> calls;
  if (cause == sim::Cause::host_calls)
    calls = {"cudaMalloc", "cudaDeviceSynchronize", "cudaStreamSynchronize",
             "cudaMemcpy", "cudaMemcpyToSymbol",    "cudaGraphInstantiate"};
  if (cause == sim::Cause::extra_copies || cause == sim::Cause::no_overlap)
    calls = {"cudaMemcpy", "cudaMemcpyAsync"};
  for (const std::string_view call : calls) {
    if (const int line = first_mention(source, call)) return line;
  }
  return launch_line(source, kernel);
}

std::string describe_slowest_lines(const sim::CallTotals& call) {
  if (call.longest.stalls.total() == 0)
    return "This result has no time for each line, so grade it again.";
  std::vector<std::string> lines;
  for (const sim::LineCounters& line : call.lines) {
    if (lines.size() == kSlowestLinesNamed || line.microseconds == 0) break;
    lines.push_back(fmt::format("line {} ({:.0f}%, mostly {})", line.line,
                                100 * line.microseconds / call.microseconds,
                                line.stalls.main().key));
  }
  return fmt::format("The time goes to {}.", fmt::join(lines, ", "));
}

CauseText word(const sim::Advice& advice, const TimedCall& subject, const sim::CallTotals& call,
               const sim::CallTotals* reference) {
  const sim::CauseRow& row = row_of(advice.cause);
  const std::string_view name = name_of(advice.cause);
  CauseText cause{
      .cause = std::string(name),
      .file = advice.file,
      .line = advice.line > 0 ? advice.line
                              : line_on_host(advice.cause, subject.source, call.longest.kernel),
      .fact = row.fact(call, subject.card) + '.',
      .next = subject.exercise != nullptr ? subject.exercise->advice_on(name, row.advice)
                                          : std::string(row.advice),
      .saves_microseconds = advice.saves_microseconds * subject.microseconds / call.microseconds};
  cause.text = cause.fact;
  if (reference != nullptr)
    cause.text += fmt::format(" In the reference, {}.", row.fact(*reference, subject.card));
  if (advice.cause == sim::Cause::instructions) {
    cause.text += fmt::format(" {} {}", row.why, describe_slowest_lines(call));
    return cause;
  }
  cause.gain = fmt::format("about {} of your {}", format_duration(cause.saves_microseconds),
                           format_duration(subject.microseconds));
  cause.text += fmt::format(" {} In the model, this costs {}.", row.why, cause.gain);
  return cause;
}

Explanation word_all(const std::vector<sim::Advice>& all, const TimedCall& subject,
                     const sim::CallTotals& call, const sim::CallTotals* reference) {
  if (all.empty()) return {};
  Explanation explanation{word(all.front(), subject, call, reference)};
  for (const sim::Advice& advice : std::span(all).subspan(1))
    explanation.others.push_back(word(advice, subject, call, reference));
  return explanation;
}

}  // namespace

Explanation explain_gap(const TimedCall& yours, const sim::Profile& reference) {
  const sim::CallTotals call(yours.profile);
  const sim::CallTotals theirs(reference);
  return word_all(advise(call, theirs), yours, call, &theirs);
}

Explanation praise(const TimedCall& yours, const Comparison& profiles) {
  const sim::CallTotals call(yours.profile);
  Explanation explanation;
  if (!profiles.naive.launches.empty()) {
    const sim::CallTotals naive(profiles.naive);
    const sim::CauseRow& row =
        row_of(advise(naive, sim::CallTotals(profiles.reference)).front().cause);
    explanation.text = fmt::format("In the naive version, {}. In yours, {}.",
                                   row.fact(naive, yours.card), row.fact(call, yours.card));
  }
  // The exercise's own advice is for getting past its pass mark, which this solution has done.
  TimedCall general = yours;
  general.exercise = nullptr;
  for (const sim::Advice& advice : advise(call)) {
    if (advice.saves_microseconds >= kLeastShareOfIdea * call.microseconds)
      explanation.others.push_back(word(advice, general, call, nullptr));
  }
  std::ranges::stable_sort(explanation.others, std::greater(), &CauseText::saves_microseconds);
  return explanation;
}

Explanation explain_time(const TimedCall& program) {
  const sim::CallTotals call(program.profile);
  return word_all(advise(call), program, call, nullptr);
}

std::string describe_others(const Explanation& explanation) {
  if (explanation.others.empty()) return "";
  if (explanation.cause.empty()) {
    const CauseText& idea = explanation.others.front();
    return fmt::format("To go further: {}{} costs {}. Try: {}", idea.cause, on_line_of(idea),
                       idea.gain, idea.next);
  }
  std::vector<std::string> causes;
  for (const CauseText& other : explanation.others) {
    if (causes.size() == kOthersNamed) break;
    causes.push_back(fmt::format("{}{} (about {})", other.cause, on_line_of(other),
                                 format_duration(other.saves_microseconds)));
  }
  return fmt::format("Other causes, each tried by itself: {}.", fmt::join(causes, ", "));
}

std::string on_line_of(const CauseText& cause) {
  return cause.line > 0 ? fmt::format(" on line {}", cause.line) : "";
}

}  // namespace warplab
