#include "grader/report/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "grader/report/json_report.hpp"
#include "grader/report/terminal.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

using sim::Engine;
using sim::Obstacle;

std::string in_words(double nanoseconds) { return format_duration(nanoseconds / 1e3); }

std::string describe_obstacle(Obstacle obstacle, const std::string& call, const std::string& time) {
  switch (obstacle) {
    case Obstacle::pageable_memory:
      return fmt::format(
          "{} holds up the host for {}, because its host memory is pageable. Allocate that with "
          "cudaMallocHost.",
          call, time);
    case Obstacle::default_stream:
      return fmt::format(
          "{} waits {} for other streams, because work in the default stream runs alone. Give "
          "every call a stream from cudaStreamCreate.",
          call, time);
    case Obstacle::allocation:
      return fmt::format(
          "{} holds up the host for {} between pieces of the GPU's work. Allocate before the work, "
          "and free after it.",
          call, time);
    default:
      return fmt::format(
          "{} holds up the host for {}, so no further work is queued meanwhile. Queue the work "
          "first, with cudaMemcpyAsync "
          "for copies, and wait once at the end.",
          call, time);
  }
}

}  // namespace

TimelineView::TimelineView(const Timeline& timeline) : is_cut(timeline.is_cut) {
  std::map<Engine, Row> by_engine;
  for (const Timeline::Entry& entry : timeline.entries) {
    if (entry.engine == Engine::host) continue;
    start_ns = end_ns == 0 ? entry.start_ns : std::min(start_ns, entry.start_ns);
    end_ns = std::max(end_ns, entry.end_ns);
  }
  for (const Timeline::Entry& entry : timeline.entries) {
    if (entry.end_ns <= start_ns || entry.start_ns >= end_ns) continue;
    by_engine
        .try_emplace(entry.engine, sim::kEngineNames.at(static_cast<std::size_t>(entry.engine)))
        .first->second.entries.push_back(&entry);
  }
  for (auto& [engine, row] : by_engine) rows.push_back(std::move(row));
}

double TimelineView::position_of(double nanoseconds) const {
  return std::clamp((nanoseconds - start_ns) / (end_ns - start_ns), 0.0, 1.0);
}

std::string TimelineView::describe() const {
  std::map<double, int> changes;  // of how many pieces of work run
  for (const Row& row : rows) {
    for (const Timeline::Entry* entry : row.entries) {
      if (entry->engine == Engine::host) continue;
      ++changes[entry->start_ns];
      --changes[entry->end_ns];
    }
  }
  std::array<double, 3> time_with{};  // none, one, and several
  int running = 0;
  double last = start_ns;
  for (const auto& [moment, change] : changes) {
    time_with.at(std::min(running, 2)) += moment - last;
    running += change;
    last = moment;
  }
  return fmt::format(
      "The GPU's work spans {}{}. Pieces of it overlap for {}, and the GPU is idle for {}.",
      in_words(end_ns - start_ns), is_cut ? ", and later work is not drawn" : "",
      in_words(time_with[2]), in_words(time_with[0]));
}

std::vector<std::string> TimelineView::obstacles() const {
  constexpr double kLeastShare = 0.02;
  constexpr std::size_t kMostShown = 8;
  double last_queued = 0;  // a call that holds up the host after this delays no work
  for (const Row& row : rows) {
    for (const Timeline::Entry* entry : row.entries) {
      if (entry->engine != Engine::host) last_queued = std::max(last_queued, entry->queued_ns);
    }
  }
  std::map<std::tuple<Obstacle, std::string, std::string>, double> lost;
  for (const Row& row : rows) {
    for (const Timeline::Entry* entry : row.entries) {
      if (entry->obstacle != Obstacle::none &&
          (entry->engine != Engine::host || entry->end_ns <= last_queued))
        lost[{entry->obstacle, entry->place, entry->name}] += entry->lost_ns;
    }
  }
  std::multimap<double, std::string, std::greater<>> by_cost;
  for (const auto& [what, time] : lost) {
    const auto& [obstacle, place, call] = what;
    if (time >= kLeastShare * (end_ns - start_ns))
      by_cost.emplace(time, (place.empty() ? "" : place + ": ") +
                                describe_obstacle(obstacle, call, in_words(time)));
  }
  std::vector<std::string> lines;
  for (const auto& [time, line] : by_cost) {
    if (lines.size() < kMostShown) lines.push_back(line);
  }
  return lines;
}

std::string render_timeline(const Timeline& timeline) {
  constexpr std::size_t kLabel = 15;
  constexpr std::size_t kColumns = kSheetColumns - kLabel - 2;
  const TimelineView view(timeline);
  if (view.rows.empty()) return "";
  std::string text =
      "\nTimeline, modelled. # is busy, . is partly busy, and the host is busy while it is in a "
      "CUDA call.\n";
  for (const TimelineView::Row& row : view.rows) {
    std::array<double, kColumns> filled{};
    for (const Timeline::Entry* entry : row.entries) {
      const double from = kColumns * view.position_of(entry->start_ns);
      const double to = kColumns * view.position_of(entry->end_ns);
      for (auto column = static_cast<std::size_t>(from);
           column < kColumns && static_cast<double>(column) < to; ++column)
        filled.at(column) += std::min(to, static_cast<double>(column + 1)) -
                             std::max(from, static_cast<double>(column));
    }
    text += fmt::format("  {:<{}}|", row.name, kLabel - 2);
    for (const double share : filled) text += share >= 0.5 ? '#' : share > 0 ? '.' : ' ';
    text += "|\n";
  }
  std::vector<std::string> paragraphs = view.obstacles();
  paragraphs.insert(paragraphs.begin(), view.describe());
  for (const std::string& paragraph : paragraphs) {
    for (const std::string& line : wrap(paragraph, kSheetColumns)) text += line + '\n';
  }
  return text;
}

std::string render_trace_events(const Timeline& timeline) {
  using nlohmann::json;
  json events = json::array();
  // Events of one track may not overlap, so each engine is a process, with a track for each stream.
  std::set<std::pair<Engine, std::uint64_t>> tracks;
  for (const Timeline::Entry& entry : timeline.entries) {
    const auto engine = static_cast<std::size_t>(entry.engine);
    const json track{{"pid", engine + 1}, {"tid", entry.stream + 1}};
    const auto add = [&](json event) {
      event.update(track);
      events.push_back(std::move(event));
    };
    if (tracks.emplace(entry.engine, entry.stream).second) {
      add({{"ph", "M"},
           {"name", "process_name"},
           {"args", {{"name", sim::kEngineNames.at(engine)}}}});
      add({{"ph", "M"},
           {"name", "thread_name"},
           {"args",
            {{"name", entry.engine == Engine::host ? "CUDA calls"
                      : entry.stream == 0          ? "default stream"
                                                   : fmt::format("stream {}", entry.stream)}}}});
    }
    add({{"ph", "X"},
         {"name", entry.name},
         {"cat", sim::kEngineNames.at(engine)},
         {"ts", entry.start_ns / 1e3},
         {"dur", (entry.end_ns - entry.start_ns) / 1e3},
         {"args", {{"line", entry.place}}}});
  }
  return as_text({{"traceEvents", events},
                  {"displayTimeUnit", "ns"},
                  {"otherData", {{"basis", "modelled"}, {"is_cut", timeline.is_cut}}}});
}

}  // namespace warplab
