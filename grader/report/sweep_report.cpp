#include "grader/report/sweep_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/report/html/markup.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/terminal.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kBarColumns = 24;

std::string label_of(const SweepRow& row) {
  std::vector<std::string> parts;
  parts.reserve(row.settings.size());
  for (const auto& [name, value] : row.settings) parts.push_back(fmt::format("{}={}", name, value));
  return fmt::format("{}", fmt::join(parts, " "));
}

// Null if no row has a time.
const SweepRow* fastest_row(const Sweep& sweep) {
  const SweepRow& row = *std::ranges::min_element(
      sweep.rows, {}, [](const SweepRow& other) { return other.microseconds.value_or(INFINITY); });
  return row.microseconds ? &row : nullptr;
}

double share_of_best_speed(const Sweep& sweep, const SweepRow& row) {
  return row.microseconds ? *fastest_row(sweep)->microseconds / *row.microseconds : 0;
}

}  // namespace

std::string render_sweep(const Sweep& sweep) {
  std::size_t width = 0;
  for (const SweepRow& row : sweep.rows) width = std::max(width, label_of(row).size());
  std::string text = sweep.title + '\n';
  for (const std::string& line : wrap(sweep.caption, kSheetColumns)) text += line + '\n';
  text += '\n';
  for (const SweepRow& row : sweep.rows) {
    text += fmt::format("  {:<{}}  ", label_of(row), width);
    if (row.microseconds) {
      const auto length =
          static_cast<std::size_t>(std::ceil(kBarColumns * share_of_best_speed(sweep, row)));
      std::string line = fmt::format("{:<6} {:>9} {:>7}  {:<{}} {}", name_of(row.status),
                                     format_duration(*row.microseconds),
                                     row.ratio ? fmt::format("{:.2f}x", *row.ratio) : "",
                                     std::string(length, '#'), kBarColumns, row.remark);
      text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    } else {
      text += fmt::format("{}\n", name_of(row.status));
      for (const std::string& line : wrap(row.remark, kSheetColumns - 6))
        text += "      " + line + '\n';
    }
  }
  if (const SweepRow* fastest = fastest_row(sweep))
    text += fmt::format("\nThe fastest is {}.\n", label_of(*fastest));
  if (std::ranges::count(sweep.rows, Status::slow, &SweepRow::status) > 0)
    text += "The word after a slow row is its cause. docs/students/model.md explains each.\n";
  return printable(text);
}

std::string render_sweep_json(const Sweep& sweep) {
  using nlohmann::json;
  json rows = json::array();
  for (const SweepRow& row : sweep.rows) {
    json defines;
    for (const auto& [name, value] : row.settings) defines[name] = value;
    rows.push_back({{"defines", defines},
                    {"status", name_of(row.status)},
                    {"microseconds", row.microseconds ? json(*row.microseconds) : json()},
                    {"ratio", row.ratio ? json(*row.ratio) : json()},
                    {"remark", row.remark}});
  }
  return as_text({{"format", 1}, {"basis", name_of(sweep.basis)}, {"rows", rows}});
}

std::string render_sweep_page(const Sweep& sweep) {
  Markup bars;
  Markup failures;
  for (const SweepRow& row : sweep.rows) {
    std::string time = row.microseconds ? format_duration(*row.microseconds) + ", " : "";
    if (row.ratio) time += fmt::format("{:.2f}x, ", *row.ratio);
    bars += Markup::of("bar", {{"kind", row.microseconds ? "own" : "failed"},
                               {"label", label_of(row)},
                               {"percent", 100 * share_of_best_speed(sweep, row)},
                               {"value", time + std::string(name_of(row.status))}});
    if (!row.remark.empty())
      failures +=
          Markup::of("finding", {{"kind", label_of(row)}, {"where", ""}, {"message", row.remark}});
  }
  Markup body =
      Markup::of("bars", {{"title", "Speed."}, {"caption", sweep.caption}, {"rows", bars}});
  body += failures;
  return Markup::page(sweep.title, Markup::of("titled", {{"title", sweep.title}, {"body", body}}));
}

}  // namespace warplab
