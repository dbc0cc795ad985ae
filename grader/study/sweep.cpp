#include "grader/study/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/intake/file_names.hpp"
#include "grader/grading/progress_line.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/sheet_wording.hpp"
#include "grader/report/sweep_report.hpp"
#include "grader/study/simulate.hpp"
#include "grader/study/size_choice.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostSweptNames = 2;
constexpr std::size_t kMostSweptRows = 64;

// Every combination. A name that the code lacks is reported, and left out.
std::vector<SweepRow> rows_for(const std::vector<std::string>& lists, const std::string& code,
                               const std::string& file) {
  if (lists.empty() || lists.size() > kMostSweptNames)
    throw UsageError("give one or two names with their values, as in -DkThreads=64,128,256.");
  std::vector<SweepRow> rows(1);
  std::vector<std::string> unused;
  for (const std::string& list : lists) {
    const std::size_t equals = list.find('=');
    if (equals == std::string::npos || list.find_first_of("\n\r\\") != std::string::npos)
      throw UsageError(fmt::format("'{}' is no list of values. Write -DTHREADS=64,128,256.", list));
    const std::string name = list.substr(0, equals);
    if (!rows[0].settings.empty() && rows[0].settings[0].name == name)
      throw UsageError(fmt::format("{} is given twice. Put all its values in one list.", name));
    if (!mentions(code, name)) {
      unused.push_back(name);
      continue;
    }
    std::vector<SweepRow> extended;
    for (const SweepRow& row : rows) {
      for (const std::string_view value :
           split_at(std::string_view(list).substr(equals + 1), ',')) {
        if (value.empty())
          throw UsageError(fmt::format(
              "a value of {} is empty. Put no space or extra comma in its list.", name));
        extended.emplace_back(row).settings.push_back({name, std::string(value)});
      }
    }
    rows = std::move(extended);
  }
  const std::string complaint = fmt::format(
      "{} does not use {}. Name a macro or a constant of that file, with the same capitals.", file,
      fmt::join(unused, " or "));
  if (rows[0].settings.empty()) throw UsageError(complaint);
  if (rows.size() > kMostSweptRows) {
    throw UsageError(fmt::format("that makes {} rows, and the limit is {}. List fewer values.",
                                 rows.size(), kMostSweptRows));
  }
  if (!unused.empty()) fmt::print(stderr, "grader: {}\n", printable(complaint));
  return rows;
}

void enter(SweepRow& row, const Result& result) {
  const Judgement& judgement = result.judgement;
  row.status = result.status;
  if (!judgement.is_timed()) {
    row.remark = judgement.fault.empty() ? headline(judgement.findings.at(0)) : judgement.fault;
    return;
  }
  double yours = 0;
  double reference = 0;
  for (const Timing& timing : judgement.timings) {
    yours += timing.yours;
    reference += timing.reference;
  }
  row.microseconds = yours;
  row.ratio = yours / reference;
  row.remark = explanation_of(result).cause + (judgement.is_over_budget() ? " (an estimate)" : "");
}

Sweep sweep_exercise(const Selection& selection, const Subject& subject,
                     const std::vector<std::string>& lists) {
  const OwnExercise own(subject, selection);
  const Exercise exercise = timed_at(own.exercise, subject.size);
  const std::string source = read_user_text(own.file);
  Sweep sweep{.title = "Sweep of " + exercise.id(),
              .rows = rows_for(lists, source, exercise.file_name())};
  Request request = own.request_for(selection);
  const TemporaryFolder folder;
  std::vector<Task> tasks;
  for (const SweepRow& row : sweep.rows) {
    const fs::path file = folder.path() / std::to_string(tasks.size()) / exercise.file_name();
    write_file(file, with_settings(source, row.settings));
    tasks.push_back(make_task(exercise, file, request));
  }
  const std::vector<Result> results = run_tasks(tasks);
  for (std::size_t i = 0; i < results.size(); ++i) enter(sweep.rows[i], results[i]);
  sweep.basis = request.machine.card ? Basis::measured : Basis::modelled;
  sweep.caption = fmt::format(
      "{} Each row has its time {}, and that against the reference's. A longer bar is faster.",
      describe_basis(request.machine),
      exercise.timed.size() == 1 ? "with " + exercise.timed[0].size.describe()
                                 : "for all the timed sizes together");
  return sweep;
}

void enter(SweepRow& row, const ProgramRun& run) {
  row.status = run.has(FindingKind::unsupported)     ? Status::ungraded
               : run.has(FindingKind::compile_error) ? Status::compile_error
               : run.exit_status() != 0              ? Status::wrong
                                                     : Status::passed;
  if (!run.findings.empty()) {
    row.remark = headline(run.findings[0]) + ' ' +
                 replace_all(first_lines(run.findings[0].detail, 1), "\n", " ");
  } else if (run.status != 0) {
    row.remark = fmt::format("The program exited with status {}.", run.status);
  } else if (run.launches.empty()) {
    row.remark = "It launched no kernel.";
  } else {
    run.require_times();
    for (const sim::LaunchProfile& launch : run.launches)
      row.microseconds = row.microseconds.value_or(0) + launch.microseconds;
    const std::vector<Timeline::Entry>& entries = run.timeline.entries;
    if (run.timeline.is_cut || std::ranges::all_of(entries, [](const Timeline::Entry& entry) {
          return entry.stream == 0;
        }))
      return;
    sim::BusyTime busy;
    for (const Timeline::Entry& entry : entries) busy.add(entry);
    row.microseconds = busy.nanoseconds() / 1e3;
    row.remark = "with its copies, since it uses streams";
  }
}

// With the headers that it may include, since a macro can be used only there.
std::string code_of(const ProgramSources& sources) {
  std::string code;
  for (const fs::path& file : sources.files) {
    if (is_program_source(file)) code += '\n' + read_user_text(file);
  }
  if (code.empty())
    throw UsageError("a sweep compiles the program for each value, so name its source files.");
  for (const auto& [name, header] : own_headers_of(sources))
    code += '\n' + clean_text(read_file(header));
  return code;
}

Sweep sweep_program(const Selection& selection, const ExperimentOptions& options,
                    const std::vector<std::string>& lists) {
  const sim::Card card = card_for_program(selection);
  const std::string& name = options.subject.name;
  Sweep sweep{.title = "Sweep of " + name,
              .caption = fmt::format(
                  "Times are those of its kernels, modelled for the {}. A longer bar is faster.",
                  describe_model(card)),
              .rows = rows_for(lists, code_of(options.for_program().sources), name)};
  ProgressLine progress(sweep.rows.size(), ProgressLine::InLogs::silent);
  for_each_in_parallel(sweep.rows.size(), [&](std::size_t i) {
    ProgramOptions program = options.for_program();
    program.sources.settings = sweep.rows[i].settings;
    program.hides_output = program.wants_timeline = true;
    enter(sweep.rows[i], run_program(program, card));
    progress.finish_step();
  });
  return sweep;
}

}  // namespace

int sweep(const Selection& selection, const ExperimentOptions& options,
          const std::vector<std::string>& lists) {
  options.check(selection);
  const Sweep done = options.is_program() ? sweep_program(selection, options, lists)
                                          : sweep_exercise(selection, options.subject, lists);
  fmt::print("{}", render_sweep(done));
  if (!options.json.empty()) write_file(options.json, render_sweep_json(done));
  if (!options.html.empty()) write_file(options.html, render_sweep_page(done));
  if (done.rows.front().settings.size() < lists.size()) return kExitUsage;
  const bool has_fault = std::ranges::any_of(done.rows, [](const SweepRow& row) {
    return row.status == Status::ungraded && !row.microseconds;
  });
  return has_fault ? kExitFault : kExitGraded;
}

}  // namespace warplab
