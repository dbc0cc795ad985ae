#include "grader/report/profile_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/report/json_report.hpp"
#include "grader/report/metric_text.hpp"
#include "grader/report/roofline.hpp"
#include "grader/report/terminal.hpp"
#include "harness/support/text.hpp"
#include "simulator/ptx/names.hpp"

namespace warplab {
namespace {

constexpr std::size_t kKernelsSideBySide = 4;
constexpr std::size_t kLinesWithCode = 3;
constexpr std::size_t kInstructionsOfLine = 6;

std::string wrapped(const std::string& paragraph) {
  std::string text;
  for (const std::string& line : wrap(paragraph, kSheetColumns)) text += line + '\n';
  return text;
}

std::string figure_table(const ProfileView& view, std::span<const ProfiledKernel> kernels) {
  const auto row = [&](std::string_view label, const auto& cell) {
    std::string line = fmt::format("{:<33}", label);
    for (const ProfiledKernel& kernel : kernels) line += fmt::format(" {:>15.15}", cell(kernel));
    return line + '\n';
  };
  std::string text = "\n";
  if (view.reference_microseconds > 0)
    text += row("", [](const auto& kernel) { return kernel.is_reference ? "reference" : "yours"; });
  text += row("", [](const auto& kernel) { return kernel.longest.kernel; });
  if (std::ranges::any_of(kernels, [](const auto& kernel) { return kernel.launches > 1; }))
    text += row("Launches", [](const auto& kernel) { return std::to_string(kernel.launches); });
  std::string_view section;
  for (const ProfileFigure& figure : profile_figures()) {
    if (std::exchange(section, figure.section) != figure.section)
      text += fmt::format("{}\n", section);
    text += row(fmt::format("  {}", figure.name),
                [&](const auto& kernel) { return figure.text(kernel, view.card); });
  }
  text += "Warp State Statistics, in cycles for each issued instruction\n";
  for (const std::size_t reason : stalls_to_show(kernels)) {
    text += row(fmt::format("  {}", sim::kStallNames[reason].key), [&](const auto& kernel) {
      return fmt::format("{:.1f}", for_each_instruction(kernel.longest.stalls).cycles[reason]);
    });
  }
  return text;
}

std::string figure_tables(const ProfileView& view, Detail detail) {
  std::vector<ProfiledKernel> shown;
  for (const ProfiledKernel& kernel : view.kernels) {
    const auto of_side =
        std::ranges::count(shown, kernel.is_reference, &ProfiledKernel::is_reference);
    if (detail == Detail::full || static_cast<std::size_t>(of_side) < kKernelsSideBySide)
      shown.push_back(kernel);
  }
  std::string text;
  for (std::size_t first = 0; first < shown.size(); first += kKernelsSideBySide) {
    text += figure_table(
        view, std::span(shown).subspan(first, std::min(kKernelsSideBySide, shown.size() - first)));
  }
  if (shown.size() < view.kernels.size())
    text +=
        fmt::format("--full shows {} shorter kernels too.\n", view.kernels.size() - shown.size());
  return text;
}

std::string roofline_plot(const Roofline& roofline) {
  constexpr std::size_t kRows = 2 * Roofline::kRateDecades;
  constexpr std::size_t kDecade = 10;
  constexpr std::size_t kColumns = kDecade * (Roofline::kMostIntensity - Roofline::kLeastIntensity);
  std::vector<std::string> rows(kRows + 1, std::string(kColumns + 1, ' '));
  const auto at = [&](double intensity, double rate) -> char& {
    return rows[std::lround((1 - roofline.y_of(rate)) * kRows)]
               [std::lround(Roofline::x_of(intensity) * kColumns)];
  };
  for (std::size_t column = 0; column <= kColumns; ++column) {
    const double intensity =
        std::pow(10, Roofline::kLeastIntensity + static_cast<double>(column) / kDecade);
    const double roof = roofline.roof_at(intensity);
    at(intensity, roof) = roof < roofline.peak ? '.' : '-';
  }
  for (const Roofline::Point& point : roofline.points) {
    char& mark = at(point.intensity, point.rate);
    mark = mark == 'Y' ? '*' : point.is_reference ? 'R' : 'Y';
  }
  std::string text =
      fmt::format("\nRoofline: billions of {} a second, by intensity{}\n", roofline.operations,
                  roofline.points.size() > 1 ? " (Y yours, R reference, * both)" : "");
  for (std::size_t row = 0; row <= kRows; ++row) {
    const double rate = roofline.peak / std::pow(10, static_cast<double>(row) / 2);
    rows[row].erase(rows[row].find_last_not_of(' ') + 1);
    text += fmt::format("{:>9} |{}\n", row % 2 == 0 ? fmt::format("{:.0f}", rate) : "", rows[row]);
  }
  text += std::string(11, ' ');
  for (int power = Roofline::kLeastIntensity; power < Roofline::kMostIntensity; ++power)
    text += fmt::format("{:<{}g}", std::pow(10, power), kDecade);
  return text + fmt::format("{:g}\n", std::pow(10, Roofline::kMostIntensity)) +
         wrapped(roofline.describe());
}

std::string source_with_code(const ProfiledFile& file, Detail detail) {
  std::string text = fmt::format("\n{}, with each line's share of the time{}\n", file.name,
                                 detail == Detail::full ? "" : " (--full: all its machine code)");
  int number = 0;
  for (const ProfiledLine& line : file.lines) {
    ++number;
    if (line.share == 0 && (line.code.empty() || detail != Detail::full)) continue;
    const std::string_view source = std::string_view(line.text).substr(
        std::min(line.text.find_first_not_of(' '), line.text.size()));
    text += fmt::format("{:>5.0f}% {:>4}  {:.84}{}\n", 100 * line.time_share, number, source,
                        source.size() > 84 ? "..." : "");
    if (const std::string remarks = remarks_on(line.cost, line.time_share);
        !remarks.empty() && line.time_share >= 0.015)
      text += fmt::format("{:13}^ {}\n", "", remarks);
    const auto costlier = std::ranges::count_if(
        file.lines, [&](const ProfiledLine& other) { return other.time_share > line.time_share; });
    const std::size_t shown = detail == Detail::full ? line.code.size()
                              : static_cast<std::size_t>(costlier) < kLinesWithCode
                                  ? std::min(line.code.size(), kInstructionsOfLine)
                                  : 0;
    for (std::size_t i = 0; i < shown; ++i) text += fmt::format("{:17}{}\n", "", line.code[i]);
    if (shown != 0 && shown < line.code.size())
      text += fmt::format("{:17}({} more)\n", "", line.code.size() - shown);
  }
  return text;
}

nlohmann::json stalls_as_json(const sim::Stalls& stalls) {
  const sim::Stalls each = for_each_instruction(stalls);
  nlohmann::json reasons;
  for (std::size_t i = 0; i < sim::kStallNames.size(); ++i)
    reasons[std::string(sim::kStallNames[i].key)] = each.cycles[i];
  return reasons;
}

}  // namespace

std::string render_machine_code(const ProfileView& view) {
  std::string text;
  std::string_view kernel;
  for (const ListedInstruction& instruction : view.instructions) {
    if (std::exchange(kernel, instruction.kernel) != instruction.kernel)
      text +=
          fmt::format("\n{}, in the order of the code, with the source line of each instruction\n",
                      sim::plain_name(instruction.kernel));
    const auto own = std::ranges::find_if(instruction.places, [&](const auto& place) {
      return std::ranges::count(view.files, std::filesystem::path(place.first).filename().string(),
                                &ProfiledFile::name) > 0;
    });
    if (!instruction.label.empty()) text += instruction.label + '\n';
    text += fmt::format("{:>6}  {}\n",
                        own == instruction.places.end() ? "" : std::to_string(own->second),
                        instruction.text);
  }
  return printable(text);
}

std::string render_profile(const ProfileView& view, Detail detail) {
  std::string text =
      view.title + '\n' + figure_tables(view, detail) + roofline_plot(Roofline(view));
  for (const ProfiledFile& file : view.files) text += source_with_code(file, detail);
  text += render_timeline(view.timeline) + '\n';
  for (const std::string& paragraph : view.paragraphs()) text += wrapped(paragraph);
  return printable(text);
}

std::string render_profile_json(const ProfileView& view) {
  using nlohmann::json;
  json kernels = json::array();
  for (const ProfiledKernel& kernel : view.kernels) {
    json figures;
    for (const ProfileFigure& figure : profile_figures())
      figures[std::string(figure.name)] = figure.value(kernel, view.card);
    kernels.push_back({{"kernel", kernel.longest.kernel},
                       {"is_reference", kernel.is_reference},
                       {"launches", kernel.launches},
                       {"bound", kernel.longest.bound},
                       {"figures", figures},
                       {"stalls", stalls_as_json(kernel.longest.stalls)}});
  }
  json lines = json::array();
  for (const ProfiledFile& file : view.files) {
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      const ProfiledLine& line = file.lines[i];
      if (line.share == 0 && line.code.empty()) continue;
      lines.push_back({{"file", file.name},
                       {"line", i + 1},
                       {"share", line.share},
                       {"time_share", line.time_share},
                       {"stalls", stalls_as_json(line.cost.stalls)},
                       {"machine_code", line.code}});
    }
  }
  const Roofline roofline(view);
  return as_text({{"format", 1},
                  {"basis", name_of(view.basis)},
                  {"modelled_card", view.card.name},
                  {"microseconds", view.microseconds},
                  {"reference_microseconds",
                   view.reference_microseconds > 0 ? json(view.reference_microseconds) : json()},
                  {"kernels", kernels},
                  {"roofline",
                   {{"operations", roofline.operations},
                    {"per_byte", roofline.points.front().intensity},
                    {"billions_per_second", roofline.points.front().rate}}},
                  {"explanation", explanation_as_json(view.explanation)},
                  {"lines", lines}});
}

}  // namespace warplab
