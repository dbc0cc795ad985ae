#include "grader/author/agreement.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Times that are closer than this on the card have no order worth predicting.
constexpr double kApart = 1.3;

struct Row {
  std::string exercise;
  std::string file;
  std::size_t timed_case;
  double measured;
  double modelled;
};

std::string describe_order(const std::vector<Row>& rows) {
  int pairs = 0;
  std::vector<std::string> misses;
  for (const Row& slow : rows) {
    for (const Row& fast : rows) {
      if (slow.exercise != fast.exercise || slow.timed_case != fast.timed_case ||
          slow.measured < kApart * fast.measured)
        continue;
      ++pairs;
      if (slow.modelled > fast.modelled) continue;
      misses.push_back(fmt::format("- Miss: in {}, `{}` is slower than `{}` on the card.\n",
                                   slow.exercise, slow.file, fast.file));
    }
  }
  std::string text =
      fmt::format("Same order: {} of {} pairs that are {}x or more apart on the card.\n\n",
                  pairs - static_cast<int>(misses.size()), pairs, kApart);
  for (const std::string& miss : misses) text += miss;
  return text;
}

}  // namespace

std::string render_agreement(const std::vector<Result>& results) {
  std::string table =
      "| Exercise | File | Measured | Ratio | Modelled ratio | Passes at | Same verdict "
      "|\n|---|---|---|---|---|---|---|\n";
  std::vector<Row> rows;
  int rungs = 0;
  int agreeing = 0;
  for (const Result& result : results) {
    const Exercise& exercise = result.exercise;
    const Judgement& judgement = result.judgement;
    if (judgement.basis != Basis::measured) continue;
    const bool is_reference = judgement.request.source == exercise.reference();
    const std::string file = is_reference
                                 ? "reference"
                                 : std::filesystem::path(judgement.request.source).stem().string();
    std::array<std::string, 4> cells;
    bool passes_on_card = true;
    bool passes_in_model = true;
    for (std::size_t i = 0; i < judgement.profiles.size(); ++i) {
      const double measured = judgement.timings[i].ratio.median;
      const double modelled =
          judgement.profiles[i].yours.microseconds / judgement.profiles[i].reference.microseconds;
      rows.push_back({exercise.id(), file, i, measured, modelled});
      passes_on_card = passes_on_card && pace_of(measured, exercise.timed[i]) == Pace::fast;
      passes_in_model = passes_in_model && pace_of(modelled, exercise.timed[i]) == Pace::fast;
      const std::array values{format_duration(judgement.timings[i].yours),
                              fmt::format("{:.2f}", measured), fmt::format("{:.2f}", modelled),
                              fmt::format("{:.2f}", exercise.timed[i].pass)};
      for (std::size_t cell = 0; cell < cells.size(); ++cell)
        cells[cell] += (i > 0 ? ", " : "") + values[cell];
    }
    const bool agrees = !judgement.profiles.empty() && passes_on_card == passes_in_model;
    table += fmt::format("| {} | `{}` | {} | {} | {} | {} | {} |\n", exercise.id(), file, cells[0],
                         cells[1], cells[2], cells[3],
                         is_reference ? ""
                         : agrees     ? "yes"
                                      : "**no**");
    rungs += is_reference ? 0 : 1;
    agreeing += !is_reference && agrees ? 1 : 0;
  }
  return fmt::format("{}\nSame pass or fail: {} of {} rungs.\n{}", table, agreeing, rungs,
                     describe_order(rows));
}

}  // namespace warplab
