#include "grader/teach/classroom/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "grader/teach/classroom/class_run.hpp"
#include "grader/teach/classroom/class_settings.hpp"
#include "grader/teach/classroom/grade_class.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostShards = 1000;  // the last index that Slurm allows by default

// Each shard starts by grading the references, which only pays off over several students.
std::size_t default_shard_count(std::size_t students) {
  return std::clamp<std::size_t>((students + 9) / 10, 1, 32);
}

// Also finds what every shard would refuse, before the wait in the queue.
std::size_t count_students(const Selection& selection, const ClassOptions& options) {
  const TemporaryFolder scratch;
  return ClassRun(selection, options, scratch.path()).ledger.students.size();
}

// A batch job is always a shell script, so every word but the task's number is quoted.
std::string shard_script(const Selection& selection, const ClassOptions& options,
                         std::size_t shards) {
  std::string script = fmt::format("WARPLAB_COURSE={} {} class --shard \"$SLURM_ARRAY_TASK_ID/{}\"",
                                   shell_word(installation().course),
                                   shell_word(installation().programs() / "grader"), shards);
  for (const fs::path& input : options.inputs) script += ' ' + shell_word(fs::absolute(input));
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) script += ' ' + shell_word(fmt::format("{}={}", option, value));
  };
  add("--out", fs::absolute(options.out));
  if (!selection.course_file.empty()) add("--course", fs::absolute(selection.course_file));
  if (!options.overrides.empty()) add("--overrides", fs::absolute(options.overrides));
  if (options.gradebook.replaces_grades) script += " --replace-grades";
  if (options.changes_assignment) script += " --change-assignment";
  add("--backend", selection.backend);
  if (!selection.card.empty())
    add("--card",
        selection.card.ends_with(".yaml") ? fs::absolute(selection.card).string() : selection.card);
  add("--exercise", selection.exercise);
  for (const int lab : selection.labs) add("--lab", std::to_string(lab));
  if (selection.includes_electives) script += " --all";
  if (selection.seed) add("--seed", std::to_string(*selection.seed));
  // A shard's sandbox must know of the gradebook to hide it.
  if (!options.gradebook.file.empty()) add("--gradebook", fs::absolute(options.gradebook.file));
  add("--gradebook-column", options.gradebook.column);
  if (options.sandbox == "none") return script + " --no-sandbox";
  add("--sandbox", options.sandbox);
  return script;
}

// Slurm reads % as a placeholder, and has no way to write a backslash.
std::string log_pattern(const fs::path& logs) {
  if (logs.string().find('\\') != std::string::npos) {
    throw UsageError(
        fmt::format("Slurm cannot write logs to {}. Name a folder without a backslash with --out.",
                    logs.string()));
  }
  return replace_all(logs, "%", "%%") + "/%A_%a.log";
}

// Returns how the worst of the shards ended.
Ending submit_and_wait(const Command& sbatch) {
  Completed done;
  try {
    done = run(sbatch, Seconds{std::numeric_limits<double>::infinity()});
  } catch (const MachineFault& fault) {
    throw UsageError(
        fmt::format("{}. Run this on a cluster's login node, or leave out --slurm to grade here.",
                    fault.what()));
  }
  // The status is the job's if there is one, so it cannot tell a refusal from a failed shard.
  if (!done.ending.succeeded() && done.output.find("Submitted batch job") == std::string::npos) {
    throw UsageError(
        fmt::format("sbatch refused the job:\n{}Give it what this cluster needs, one option in "
                    "each --sbatch=OPTION.",
                    first_lines(done.output, 10)));
  }
  fmt::print(stderr, "{}", printable(done.output));
  return done.ending;
}

}  // namespace

std::optional<std::size_t> parse_shard_count(const std::string& text) {
  if (text.empty()) return std::nullopt;
  std::size_t count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > kMostShards) {
    throw UsageError(
        fmt::format("--slurm takes a number of shards from 1 to {}, not '{}'.", kMostShards, text));
  }
  return count;
}

int grade_class_on_slurm(const Selection& selection, const ClassOptions& options,
                         const SlurmOptions& slurm) {
  const std::size_t students = count_students(selection, options);
  const std::size_t shards = slurm.shards.value_or(default_shard_count(students));
  const fs::path logs = fs::absolute(options.out) / "slurm";
  Command sbatch{.arguments = {"sbatch", "--wait", "--job-name=warplab",
                               fmt::format("--array=1-{}", shards), "--output=" + log_pattern(logs),
                               "--wrap=" + shard_script(selection, options, shards)}};
  sbatch.arguments.insert(sbatch.arguments.end(), slurm.sbatch.begin(), slurm.sbatch.end());
  create_results_folder(logs);

  fmt::print(stderr,
             "Submitting an array of {} and waiting; `squeue --me --name warplab` shows it.\n"
             "If you stop this command, the job goes on: collect it with --merge for --slurm.\n",
             shards);
  const Ending ending = submit_and_wait(sbatch);

  ClassOptions merge = options;
  merge.only_merges = true;
  if (ending.succeeded()) return grade_class(selection, merge);
  try {
    grade_class(selection, merge);
  } catch (const UsageError& error) {
    fmt::print(stderr, "No reports: {}\n", printable(error.what()));  // no shard may have started
  }
  throw MachineFault(
      fmt::format("a shard failed, so sbatch {}. The logs are in {}.\nRun the same command again "
                  "to resume; what is graded is kept.",
                  ending.describe(), logs.string()));
}

}  // namespace warplab
