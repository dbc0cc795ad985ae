// A whole program's calls, copies and launches on the modelled clock.
#pragma once

#include "simulator/model/timeline.hpp"

namespace warplab {

struct Timeline {
  struct Entry : sim::TimelineEntry {
    std::string place{};  // "main.cu:12"; empty if it is not known
  };

  std::vector<Entry> entries{};
  bool is_cut = false;  // so the later entries are missing
};

// The part that is drawn: from the start of the GPU's first work to the end of its last.
struct TimelineView {
  struct Row {
    std::string name;
    std::vector<const Timeline::Entry*> entries{};
  };

  explicit TimelineView(const Timeline& timeline);

  // From 0 to 1.
  double position_of(double nanoseconds) const;

  // How long it is, and how much of the GPU's work overlaps.
  std::string describe() const;

  // Why work did not overlap, by line, the costliest first.
  std::vector<std::string> obstacles() const;

  double start_ns = 0;
  double end_ns = 0;
  bool is_cut = false;
  std::vector<Row>
      rows;  // the host's, and then one for each engine that has work; empty if none has
};

std::string render_timeline(const Timeline& timeline);

// In the Trace Event format, which Perfetto opens.
std::string render_trace_events(const Timeline& timeline);

}  // namespace warplab
