// The rows of `grader sweep`, as text, JSON and a page.
#pragma once

#include <optional>

#include "harness/compile/source_code.hpp"
#include "harness/judge/verdict.hpp"

namespace warplab {

struct SweepRow {
  std::vector<Setting> settings{};
  Status status = Status::ungraded;
  std::optional<double> microseconds{};
  std::optional<double> ratio{};  // to the reference's time
  std::string remark{};           // why it is slow, or has no time
};

struct Sweep {
  std::string title{};
  std::string caption{};  // what the times are
  Basis basis = Basis::modelled;
  std::vector<SweepRow> rows{};
};

std::string render_sweep(const Sweep& sweep);
std::string render_sweep_json(const Sweep& sweep);
std::string render_sweep_page(const Sweep& sweep);

}  // namespace warplab
