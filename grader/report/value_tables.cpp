#include "grader/report/value_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "harness/job/element.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kShownWhole = 40;
constexpr std::size_t kShownAtEnds = 4;
constexpr std::size_t kShownInLine = 8;
constexpr std::size_t kWritersShown = 6;

std::string shown(double value, ElementType type) {
  return type.is_integer ? format_element(value, type) : fmt::format("{:.7g}", value);
}

std::string initial_value(const Argument& argument, std::size_t index) {
  const std::size_t width = argument.type.bytes;
  const Bytes bytes =
      initial_bytes(argument.buffer, static_cast<std::int64_t>(index * width), width);
  return shown(element_at(bytes, 0, argument.type), argument.type);
}

bool is_given(const Argument& argument) {
  return argument.buffer.role != Role::output && argument.buffer.role != Role::scratch;
}

std::set<std::size_t> rows_shown(std::size_t count, std::optional<std::size_t> focus) {
  std::set<std::size_t> rows;
  const auto add = [&](std::size_t first, std::size_t length) {
    for (std::size_t i = first; i < std::min(first + length, count); ++i) rows.insert(i);
  };
  add(0, count <= kShownWhole ? count : kShownAtEnds);
  add(count - std::min(count, kShownAtEnds), kShownAtEnds);
  if (focus) add(*focus - std::min(*focus, kShownAtEnds), 3 * kShownAtEnds);
  return rows;
}

// What the call left in one element, and a mark if that is wrong.
std::string outcome_cells(const Job& job, std::size_t output, std::size_t index, Inspection& call) {
  const Argument& argument = job.arguments()[output];
  const std::size_t width = argument.type.bytes;
  const Range range{output, static_cast<std::int64_t>(index * width), width};
  const Expected expected = argument.oracle(index, 1).front();
  const std::string wanted =
      std::isinf(expected.tolerance) ? "anything" : shown(expected.value, argument.type);
  const std::optional<Bytes> bytes = call.read(range);
  if (!bytes) return fmt::format(" {:>14} {:>14}", wanted, "?");
  const double actual = element_at(*bytes, 0, argument.type);
  const bool is_untouched = *bytes == initial_bytes(argument.buffer, range.offset, width);
  const bool is_right = expected.accepts(actual);
  return fmt::format(" {:>14} {:>14}{}", wanted,
                     is_untouched && !is_given(argument) && actual != expected.value
                         ? "not written"
                         : shown(actual, argument.type),
                     is_right ? "" : "  <- wrong");
}

std::string output_table(const Job& job, std::size_t output, Inspection& call,
                         const std::optional<OutputCell>& focus) {
  const Argument& argument = job.arguments()[output];
  std::string text =
      fmt::format("\nThe output {}, of length {}\n", argument.buffer.name, argument.count());
  if (argument.count() == 0) return text;
  std::vector<const Argument*> inputs;
  text += fmt::format("{:>12}", "index");
  for (const Argument& input : job.arguments()) {
    if (!is_given(input) || input.count() != argument.count()) continue;
    inputs.push_back(&input);
    text += fmt::format(" {:>14}", &input == &argument ? "before" : input.buffer.name);
  }
  text += fmt::format(" {:>14} {:>14}\n", "expected", "yours");
  const bool has_focus = focus && focus->buffer == argument.buffer.name;
  std::size_t next = 0;
  for (const std::size_t index :
       rows_shown(argument.count(), has_focus ? std::optional(focus->index) : std::nullopt)) {
    if (std::exchange(next, index + 1) != index) text += fmt::format("{:>12}\n", "...");
    text += fmt::format("{:>12}", index);
    for (const Argument* input : inputs)
      text += fmt::format(" {:>14}", initial_value(*input, index));
    text += outcome_cells(job, output, index, call) + '\n';
  }
  return text;
}

ElementType type_of(const TraceStep& step) {
  if (step.element_bytes == 8)
    return step.is_float ? element_type_of<double>() : element_type_of<std::int64_t>();
  if (step.element_bytes == 4)
    return step.is_float ? element_type_of<float>() : element_type_of<std::int32_t>();
  return step.element_bytes == 2 ? element_type_of<std::uint16_t>()
                                 : element_type_of<std::uint8_t>();
}

// "in[4..7] = 1, 2, 3, 4". The job knows a buffer's type better than the instruction does.
std::string describe_access(const Job& job, const TraceStep& step) {
  ElementType type = type_of(step);
  for (const Argument& argument : job.arguments()) {
    if (argument.buffer.name == step.array && step.value.size() % argument.type.bytes == 0)
      type = argument.type;
  }
  std::vector<std::string> values(step.value.size() / type.bytes);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = shown(element_at(step.value, i, type), type);
  const std::size_t first = step.offset / type.bytes;
  return fmt::format("{}[{}{}] = {}", step.array, first,
                     values.size() > 1 ? fmt::format("..{}", first + values.size() - 1) : "",
                     fmt::join(values, ", "));
}

std::string describe_action(const Job& job, const TraceStep& step) {
  switch (step.action) {
    case TraceStep::Action::load:
      return "reads " + describe_access(job, step);
    case TraceStep::Action::store:
      return "writes " + describe_access(job, step);
    case TraceStep::Action::atomic:
      return "makes an atomic, which finds " + describe_access(job, step);
    case TraceStep::Action::barrier:
      return "waits for its block";
    case TraceStep::Action::exchange:
      return "meets the other lanes of its warp";
    default:
      return "";
  }
}

std::string source_line(const std::vector<std::string>& lines, int number) {
  const auto index = static_cast<std::size_t>(number - 1);
  const std::string line = index < lines.size() ? lines[index] : "";
  return fmt::format("{:>5}  {}\n", number,
                     line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
}

}  // namespace

std::string render_values(const Job& job, Inspection& call,
                          const std::optional<OutputCell>& focus) {
  std::string inputs;
  std::string outputs;
  for (std::size_t i = 0; i < job.arguments().size(); ++i) {
    const Argument& argument = job.arguments()[i];
    if (argument.oracle) outputs += output_table(job, i, call, focus);
    const auto has_its_length = [&](const Argument& other) {
      return other.oracle && other.count() == argument.count();
    };
    if (!is_given(argument) || std::ranges::any_of(job.arguments(), has_its_length)) continue;
    std::vector<std::string> values(std::min(argument.count(), kShownInLine));
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = initial_value(argument, index);
    if (values.size() < argument.count()) values.emplace_back("...");
    inputs += fmt::format("The input {}, of length {}: {}\n", argument.buffer.name,
                          argument.count(), fmt::join(values, ", "));
  }
  for (const auto& [name, value] : job.numbers()) {
    if (std::ranges::count(job.size().values, std::pair(name, value)) == 0)
      inputs += fmt::format("The number {}: {}\n", name, value);
  }
  return (inputs.empty() ? "" : '\n' + inputs) + outputs;
}

std::string render_followed_thread(
    const Job& job, const TraceRequest& followed, const Trace& trace,
    const std::function<std::string(const std::string& file)>& source_of) {
  const std::string thread = fmt::format("{} of block {}", fmt::join(followed.thread, ","),
                                         fmt::join(followed.block, ","));
  if (trace.steps.empty())
    return fmt::format("\nNo thread {} ran. Check the launches' grids and blocks.\n", thread);
  std::map<std::string, std::vector<std::string>> lines;  // by file
  std::string text = fmt::format("\nThread {}, in the order that the compiler chose:\n", thread);
  const TraceStep* last = nullptr;
  for (const TraceStep& step : trace.steps) {
    if (!lines.contains(step.file)) lines[step.file] = split_lines(source_of(step.file));
    const bool is_new_launch = last == nullptr || last->launch != step.launch;
    if (is_new_launch) text += fmt::format("  In {}:\n", trace.launches.at(step.launch));
    if (is_new_launch || last->line != step.line) text += source_line(lines[step.file], step.line);
    const bool is_repeat = !is_new_launch && last->line == step.line &&
                           last->action == step.action && step.value.empty();
    if (step.action != TraceStep::Action::none && !is_repeat)
      text += fmt::format("           {}\n", describe_action(job, step));
    last = &step;
  }
  if (trace.steps.size() == kMostTracedSteps)
    text +=
        fmt::format("  Only the first {} steps are shown. Try a smaller size.\n", kMostTracedSteps);
  return printable(text);
}

std::string render_writers(const Job& job, const Trace& trace, const OutputCell& cell,
                           const std::string& source) {
  const std::string name = fmt::format("{}[{}]", cell.buffer, cell.index);
  if (trace.writes.empty()) return fmt::format("\nNo thread wrote {}.\n", name);
  const std::vector<std::string> lines = split_lines(source);
  std::string text = fmt::format("\n{} was written by\n", name);
  for (std::size_t i = 0; i < std::min(trace.writes.size(), kWritersShown); ++i) {
    const TraceStep& write = trace.writes[i];
    text += fmt::format("  {} of {} at line {}, where it {}\n", write.thread,
                        trace.launches.at(write.launch), write.line, describe_action(job, write));
    if (i + 1 == std::min(trace.writes.size(), kWritersShown) ||
        trace.writes[i + 1].line != write.line)
      text += source_line(lines, write.line);
  }
  if (trace.writes.size() > kWritersShown) text += "  and by more after those.\n";
  return printable(text);
}

}  // namespace warplab
