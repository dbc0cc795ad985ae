#include "grader/study/simulate.hpp"

#include <fmt/format.h>

#include "grader/report/counter_listing.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/output_file.hpp"
#include "grader/report/value_tables.hpp"
#include "harness/course/cards.hpp"
#include "harness/support/environment.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"
#include "simulator/runtime/report_file.hpp"

namespace warplab {

sim::Card card_for_program(const Selection& selection) {
  if (!selection.card.empty()) return load_card(selection.card);
  const std::string given = environment_variable(sim::kCardVariable);
  return given.empty() ? sim::default_card() : sim::parse_card(given);
}

int simulate(SimulateOptions options, const Selection& selection) {
  const sim::Card card = card_for_program(selection);
  for (const fs::path& file : {options.json, options.timeline}) {
    if (!file.empty()) check_output_file(file);
  }
  options.program.wants_timeline = !options.timeline.empty();
  options.program.wants_savings = !options.json.empty();
  TraceRequest& followed = options.program.followed;
  followed.is_on = !followed.thread.empty() || !followed.block.empty();
  for (std::vector<std::uint32_t>* place : {&followed.thread, &followed.block}) {
    if (place->empty()) *place = {0};
  }
  const ProgramRun outcome = run_program(options.program, card);
  if (followed.is_on && !outcome.has(FindingKind::compile_error)) {
    const auto source_of = [](const std::string& file) {
      return fs::is_regular_file(file) ? clean_text(read_file(file)) : "";
    };
    fmt::print(stderr, "{}",
               render_followed_thread(Job({}, 0), followed, outcome.trace, source_of));
  }
  if (!options.timeline.empty())
    write_file(options.timeline, render_trace_events(outcome.timeline));
  if (outcome.findings.empty() && !options.quiet && !followed.is_on)
    fmt::print(stderr, "{}", render_counters(outcome.launches, card));
  if (outcome.uncounted_launches != 0) {
    fmt::print(stderr,
               "grader: launches that repeated an earlier one, {} in all, were not counted{}. "
               "--checks all includes them.\n",
               outcome.uncounted_launches,
               outcome.unchecked_launches == 0
                   ? ""
                   : fmt::format(", and {} of them were checked only for bounds",
                                 outcome.unchecked_launches));
  }
  if (!options.json.empty())
    write_file(options.json, render_json(outcome.findings, outcome.warnings, outcome.launches,
                                         outcome.uncounted_launches, outcome.unchecked_launches));
  return outcome.exit_status();
}

}  // namespace warplab
