#include "grader/report/bench_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr int kBenchFormat = 1;

template <class Wanted, class Better>
const Figure* best_figure(const BenchmarkCase& timed, Wanted is_wanted, Better is_better) {
  const Figure* best = nullptr;
  for (const Figure& figure : timed.figures) {
    if (!is_wanted(figure)) continue;
    if (best == nullptr || is_better(figure.microseconds.median, best->microseconds.median))
      best = &figure;
  }
  return best;
}

}  // namespace

std::string render_bench_json(const BenchRun& run) {
  const nlohmann::json document{{"format", kBenchFormat},
                                {"card", run.card},
                                {"toolkit", run.toolkit},
                                {"seed", run.seed},
                                {"exercises", run.exercises}};
  return document.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

BenchRun read_bench_json(const fs::path& file) {
  try {
    const auto document = nlohmann::json::parse(read_user_text(file));
    if (document.at("format") != kBenchFormat)
      throw UsageError(file.string() + " is from a newer warplab.");
    return {document.at("card"), document.at("toolkit"), document.at("seed"),
            document.at("exercises")};
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(fmt::format("{} is not what `grader bench --json` writes: {}", file.string(),
                                 error.what()));
  }
}

fs::path published_bench_file(const fs::path& course) { return course / "solutions/times.json"; }

const Benchmark* find_benchmark(const BenchRun& run, const Exercise& exercise) {
  const auto found =
      std::find_if(run.exercises.begin(), run.exercises.end(),
                   [&](const Benchmark& each) { return each.exercise == exercise.id(); });
  return found == run.exercises.end() ? nullptr : &*found;
}

const Figure& limit_of(const BenchmarkCase& timed) {
  const Figure* limit = best_figure(
      timed, [](const Figure& figure) { return figure.part == Part::limit; }, std::greater());
  if (limit == nullptr)
    throw UsageError(fmt::format("the figures for {} have no limit", timed.size));
  return *limit;
}

const Figure* fastest_peer_of(const BenchmarkCase& timed) {
  return best_figure(
      timed, [](const Figure& figure) { return figure.part == Part::peer; }, std::less());
}

const Figure* fastest_for_hopper_of(const BenchmarkCase& timed) {
  return best_figure(
      timed, [](const Figure& figure) { return figure.part == Part::hopper_rung; }, std::less());
}

double share_of_limit(const Figure& figure, const BenchmarkCase& timed) {
  return limit_of(timed).microseconds.median / figure.microseconds.median;
}

std::vector<Figure> in_chart_order(const BenchmarkCase& timed) {
  std::vector<Figure> figures = timed.figures;
  std::erase_if(figures, [](const Figure& figure) { return figure.part == Part::limit; });
  const auto rank = [](const Figure& figure) {
    return std::pair(figure.part == Part::peer, -figure.microseconds.median);
  };
  std::stable_sort(figures.begin(), figures.end(),
                   [&](const Figure& a, const Figure& b) { return rank(a) < rank(b); });
  figures.push_back(limit_of(timed));
  return figures;
}

std::string label_of(const Figure& figure) {
  if (figure.is_fastest) return figure.name + " (fastest)";
  if (figure.part == Part::hopper_rung) return figure.name + " (Hopper only)";
  if (figure.part == Part::peer) return figure.name + " (peer)";
  return figure.part == Part::limit ? figure.name + " (limit)" : figure.name;
}

std::string short_size(const std::string& size) {
  std::string text = size + ',';
  for (int power = 16; power <= 40; ++power) {
    text = replace_all(std::move(text), fmt::format("= {},", 1ULL << power),
                       fmt::format("= 2^{},", power));
  }
  text.pop_back();
  return text;
}

}  // namespace warplab
