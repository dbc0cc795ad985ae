#include "grader/study/simulate.hpp"

#include <fmt/format.h>

#include "grader/report/counter_listing.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/output_file.hpp"
#include "harness/course/cards.hpp"
#include "harness/support/files.hpp"

namespace warplab {

sim::Card card_for_program(const Selection& selection) {
  return selection.card.empty() ? sim::default_card() : load_card(selection.card);
}

int simulate(const SimulateOptions& options, const Selection& selection) {
  const sim::Card card = card_for_program(selection);
  if (!options.json.empty()) check_output_file(options.json);
  const TemporaryFolder folder;
  const ProgramRun outcome = run_program(options.program, card, folder.path());
  if (outcome.findings.empty() && !options.quiet)
    fmt::print(stderr, "{}", render_counters(outcome.launches, card));
  if (outcome.unchecked_launches != 0)
    fmt::print(stderr,
               "grader: {} launches repeated an earlier one, so they were checked only for bounds, "
               "and not counted. --checks all includes them.\n",
               outcome.unchecked_launches);
  outcome.print_findings();
  if (!options.json.empty())
    write_file(options.json, render_json(outcome.findings, outcome.warnings, outcome.launches,
                                         outcome.unchecked_launches));
  return outcome.exit_status();
}

}  // namespace warplab
