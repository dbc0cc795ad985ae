#include "grader/report/counter_listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "grader/report/metric_text.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/terminal.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

struct KernelTotals {
  int launches = 0;
  double microseconds = 0;
  sim::Counters all;
  const sim::LaunchProfile* longest = nullptr;
  std::map<std::string, std::map<int, sim::Counters>> lines_by_file;
};

// Each counter's meaning is given once, where it first appears.
std::string list_totals(const sim::Counters& totals, std::set<std::string_view>& explained) {
  std::string text;
  for (const sim::CounterInfo& counter : sim::kCounters) {
    const double value = totals.*counter.value;
    if (value == 0) continue;
    text += fmt::format("  {:<24} {:>12.0f} {}\n", counter.name, value, counter.unit);
    if (!explained.insert(counter.name).second) continue;
    for (const std::string& line : wrap(counter.meaning, kSheetColumns - 6))
      text += fmt::format("      {}\n", line);
  }
  return text;
}

// The metrics that apply to none of the kernel's lines get no column.
template <class Cell>
std::string table_row(const KernelTotals& kernel, const std::string& line, const Cell& cell,
                      std::string_view source = "") {
  std::string text = fmt::format("{:>5}", line);
  for (const sim::Metric& metric : sim::kMetrics) {
    if (metric.value(kernel.all) != 0) text += fmt::format(" {:>10}", cell(metric));
  }
  source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
  if (!source.empty()) text += fmt::format("  {}", source);
  return printable(text.substr(0, kSheetColumns)) + '\n';
}

std::string list_lines(const KernelTotals& kernel) {
  std::string text =
      table_row(kernel, "", [](const sim::Metric& metric) { return metric.heading[0]; }) +
      table_row(kernel, "line", [](const sim::Metric& metric) { return metric.heading[1]; });
  for (const auto& [file, lines] : kernel.lines_by_file) {
    text += printable(fs::path(file).filename().string()) + ":\n";
    const std::vector<std::string> source =
        split_lines(fs::is_regular_file(file) ? clean_text(read_file(file)) : "");
    for (const auto& line : lines) {
      const auto index = static_cast<std::size_t>(line.first - 1);
      text += table_row(
          kernel, std::to_string(line.first),
          [&](const sim::Metric& metric) { return format_metric(metric, line.second); },
          index < source.size() ? source[index] : "");
    }
  }
  return text;
}

}  // namespace

std::string render_counters(const std::vector<sim::LaunchProfile>& launches,
                            const sim::Card& card) {
  std::map<std::string, KernelTotals> kernels;
  for (const sim::LaunchProfile& launch : launches) {
    KernelTotals& kernel = kernels[launch.kernel];
    ++kernel.launches;
    if (kernel.longest == nullptr || launch.microseconds > kernel.longest->microseconds)
      kernel.longest = &launch;
    kernel.microseconds += launch.microseconds;
    kernel.all.add(launch.counters);
    for (const sim::LineCounters& line : launch.lines) {
      if (line.counters.instructions > 0)
        kernel.lines_by_file[line.file][line.line].add(line.counters);
    }
  }
  std::string text;
  std::set<std::string_view> explained;
  for (const auto& [name, kernel] : kernels) {
    const bool has_time = kernel.longest->is_from_machine_code;
    text += fmt::format(
        "\n{}: launched {}x{}\n", printable(name), kernel.launches,
        has_time ? fmt::format(", {} in all (modelled for the {})",
                               format_duration(kernel.microseconds), describe_model(card))
                 : "");
    const std::string limits =
        has_time ? describe_limits(*kernel.longest)
                 : "It has no time, and its instructions are those of the PTX, because " +
                       why_no_machine_code();
    for (const std::string& line : wrap(limits, kSheetColumns - 2)) text += "  " + line + '\n';
    text += list_totals(kernel.all, explained) + '\n' + list_lines(kernel);
  }
  return text;
}

}  // namespace warplab
