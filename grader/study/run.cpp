#include "grader/study/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/terminal.hpp"
#include "grader/report/value_tables.hpp"
#include "grader/study/size_choice.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// So that two runs differ only by the edit between them.
constexpr std::uint64_t kUsualSeed = 1;

// Just over a warp.
constexpr std::size_t kHandyLength = 33;

constexpr std::size_t kLaunchesShown = 8;

void print_findings(const std::vector<Finding>& findings, const Exercise& exercise,
                    const char* severity) {
  for (Finding finding : findings) {
    if (finding.file.empty()) finding.file = exercise.file_name();
    print_paragraph(headline(finding, severity));
    fmt::print("{}", printable(finding.detail));
  }
}

// The smallest that fails, or else one that is easy to read.
Size telling_size(Judge& judge, const JobRecipe& recipe) {
  judge.run_through(Stage::small_sizes);
  const std::vector<Finding>& findings = judge.judgement().findings;
  const std::vector<Size>& sizes = judge.exercise().simulator_sizes;
  return std::ranges::min(sizes, {}, [&](const Size& size) {
    const bool fails = !findings.empty() && findings.front().size == size.describe();
    const Job job = make_job(recipe, size, 0);
    const std::size_t length = std::ranges::max(job.arguments(), {}, &Argument::count).count();
    const auto is_zero = [](const Argument& argument) { return argument.count() == 0; };
    return std::tuple(!fails, std::ranges::any_of(job.arguments(), is_zero), length < kHandyLength,
                      job.bytes());
  });
}

SizeKind kind_of(const Exercise& exercise, const Size& size) {
  if (std::ranges::count(exercise.timed, size, &TimedCase::size) > 0) return SizeKind::timed;
  return make_job(recipe_of(exercise), size, kFirstCallSeed).bytes() <= kLargestSmallJob ||
                 std::ranges::count(exercise.simulator_sizes, size) > 0
             ? SizeKind::small
             : SizeKind::large;
}

// One of the calls that check a size, on the simulator and then on the GPU.
class SingleRun {
 public:
  SingleRun(const Exercise& exercise, const Judgement& built, const Job& job, const Job* earlier,
            const RunCommandOptions& options)
      : exercise_(exercise),
        built_(built),
        job_(job),
        earlier_(earlier),
        focus_(chosen_cell(options)),
        how_(run_options(options)),
        simulated_(job, earlier, simulator(), built, how_) {
    // The simulator goes first, as in grading: it keeps an endless kernel off the card.
    const std::optional<Card>& card = built.request.machine.card;
    if (!card || job.size().sms != 0 || !simulated_.findings().empty()) return;
    const FileLock turn = take_turn_on(*card);
    on_card_.emplace(job, earlier, gpu_files(), built, RunOptions{});
  }

  bool is_right() {
    return call().findings().empty() && !call().is_cut_short() && !simulated_.is_cut_short();
  }

  int show() {
    print_heading(on_card_ ? built_.request.machine.card->name : "simulator", simulated_.trace());
    print_output(call().printed());
    if (const auto& wrong = call().mismatch(); !focus_ && wrong && !wrong->buffer.empty())
      focus_ = {wrong->buffer, wrong->element};
    fmt::print("{}", render_values(job_, call(), focus_));
    if (!how_.trace.thread.empty())
      fmt::print(
          "{}", render_followed_thread(job_, how_.trace, simulated_.trace(),
                                       [&](const std::string& /*file*/) { return built_.source; }));
    if (focus_ && !simulated_.is_cut_short()) print_writers(*focus_);
    return print_verdict(call(), simulated_, !how_.trace.thread.empty());
  }

 private:
  Inspection& call() { return on_card_ ? *on_card_ : simulated_; }
  DeviceFiles simulator() const { return simulator_files(built_.request.machine.model, job_); }

  RunOptions run_options(const RunCommandOptions& options) const {
    const bool is_small = kind_of(exercise_, job_.size()) == SizeKind::small;
    RunOptions how = kLeastBudget.options(is_small ? RunMode::small : RunMode::large);
    how.trace.is_on = true;
    if (!options.thread.empty() || !options.block.empty()) {
      how.trace.thread = options.thread.empty() ? std::vector{0U} : options.thread;
      how.trace.block = options.block.empty() ? std::vector{0U} : options.block;
    }
    return how;
  }

  void print_writers(const OutputCell& cell) const {
    const Argument& output = job_.arguments()[job_.index_of(cell.buffer)];
    RunOptions how = how_;
    how.trace = {.is_on = true, .buffer = cell.buffer, .offset = cell.index * output.type.bytes};
    const Inspection again(job_, earlier_, simulator(), built_, how);
    // A fault may have stopped the kernel before the cell's turn.
    const bool has_ended =
        simulated_.findings().empty() || !simulated_.findings()[0].buffer.empty();
    if (has_ended || !again.trace().writes.empty())
      fmt::print("{}", render_writers(job_, again.trace(), cell, built_.source));
  }

  std::optional<OutputCell> chosen_cell(const RunCommandOptions& options) const {
    if (!options.cell) return std::nullopt;
    const Argument& output = *std::ranges::max_element(job_.arguments(), {}, [](const Argument& a) {
      return std::pair(static_cast<bool>(a.oracle), a.count());
    });
    if (*options.cell < output.count()) return OutputCell{output.buffer.name, *options.cell};
    throw UsageError(fmt::format("with {}, {} has {} elements. Name a lower --cell.",
                                 job_.size().describe(), output.buffer.name, output.count()));
  }

  void print_heading(const std::string& device, const Trace& trace) const {
    fmt::print("{} with {} (seed {}{}), on the {}\n", exercise_.id(), job_.size().describe(),
               built_.request.seed, earlier_ != nullptr ? ", the second call" : "", device);
    std::string launches;
    for (const std::string& launch : trace.launches) launches += "It launched " + launch + '\n';
    fmt::print("{}", printable(launches.empty() ? "It launched no kernel.\n"
                                                : first_lines(launches, kLaunchesShown)));
  }

  static void print_output(const std::string& printed) {
    if (printed.empty()) return;
    fmt::print("\nIt printed:\n");
    for (const std::string& line : split_lines(printable(printed))) fmt::print("  {}\n", line);
    if (printed.size() >= kOutputLimit)
      fmt::print("That is the first MiB. Print less, or choose a smaller size.\n");
  }

  int print_verdict(const Inspection& call, const Inspection& simulated, bool has_followed) const {
    fmt::print("\n");
    print_findings(simulated.warnings(), exercise_, "warning");
    print_findings(call.findings(), exercise_, "error");
    if (!call.findings().empty()) {
      if (call.findings()[0].buffer.empty())
        fmt::print("Such an error can stop the kernel, and leave the rest of its work undone.\n");
      if (exercise_.ranges.dimensions.empty() &&
          std::ranges::count(graded_sizes(exercise_), job_.size()) == 0)
        fmt::print(
            "The tests do not use this size, so check that the file's contract allows it.\n");
      if (!has_followed) fmt::print("To follow a thread, add for example: --block 0 --thread 0\n");
      return kExitFailed;
    }
    fmt::print("{}\n", call.is_cut_short()
                           ? "It is too slow to simulate at this size. Choose a smaller one."
                           : "It is right at this size.");
    return call.is_cut_short() ? kExitFailed : kExitGraded;
  }

  const Exercise& exercise_;
  const Judgement& built_;
  const Job& job_;
  const Job* earlier_;
  std::optional<OutputCell> focus_;
  RunOptions how_;
  Inspection simulated_;
  std::optional<Inspection> on_card_;
};

// Shows the call that fails. If none does, a seed of the user's own asks for the second call's
// values.
int show_size(const Exercise& exercise, const Judgement& built, const Size& size,
              const RunCommandOptions& options) {
  const SizeCalls calls(recipe_of(exercise), size, kind_of(exercise, size), built.request.seed);
  SingleRun first(exercise, built, calls.first, nullptr, options);
  if (!first.is_right() || !calls.second) return first.show();
  SingleRun second(exercise, built, *calls.second, &calls.first, options);
  return second.is_right() && !built.request.is_replay ? first.show() : second.show();
}

// A whole program shows all that it prints.
int show_run(const Exercise& exercise, const Judgement& built, const Size& size) {
  const bool is_small = std::ranges::count(exercise.simulator_sizes, size) > 0;
  if (!is_small && std::ranges::count(exercise.timed, size, &TimedCase::size) == 0)
    throw UsageError(fmt::format("{} has the runs 1 to {}, as in --size run=1", exercise.name,
                                 exercise.program->runs.size()));
  RunOfProgram run =
      run_project(exercise, built.library, size, is_small ? SizeKind::small : SizeKind::timed,
                  built.request.machine.model, built.request.sandbox);
  fmt::print("{}", printable(fmt::format("$ {}\n{}{}", run_at(exercise, size).command, run.output,
                                         run.errors)));
  if (const auto wrong =
          run.findings.empty() ? check_run_output(exercise, size, run) : std::nullopt)
    run.findings = {*wrong};
  if (!run.findings.empty() && run.findings[0].kind == FindingKind::unsupported)
    throw MachineFault(describe_unsupported(run.findings[0].message));
  print_findings(run.findings, exercise, "error");
  return run.findings.empty() ? kExitGraded : kExitFailed;
}

}  // namespace

int run_one_size(const Selection& selection, const RunCommandOptions& options) {
  const OwnExercise own(options.subject, selection);
  const Exercise& exercise = own.exercise;
  const std::vector<std::string>& words = options.subject.size;
  std::optional<Size> size;
  if (exercise.program && !words.empty())
    size = Size{{{DeclaredProgram::kNameOfRun,
                  std::strtoull(words[0].substr(words[0].find('=') + 1).c_str(), nullptr, 10)}}};
  if (!exercise.program && !words.empty())
    size = choose_size(exercise, words, {exercise.simulator_sizes.back()});
  Request request = own.request_for(selection);
  request.seed = selection.seed.value_or(kUsualSeed);
  request.library_folder = own.library_folder();
  Judge judge(exercise, recipe_of(exercise),
              {.request = make_task(exercise, own.file, request).request});
  judge.run_through(Stage::build);
  const Judgement built = judge.judgement();
  if (!built.fault.empty()) throw MachineFault(built.fault);
  if (built.library.empty()) {
    print_findings(built.findings, exercise, "error");
    return kExitFailed;
  }
  if (exercise.program)
    return show_run(exercise, built, size.value_or(exercise.simulator_sizes.front()));
  try {
    return show_size(exercise, built, size ? *size : telling_size(judge, recipe_of(exercise)),
                     options);
  } catch (const CannotSimulate& limit) {
    throw MachineFault(describe_unsupported(limit.thing));
  }
}

}  // namespace warplab
