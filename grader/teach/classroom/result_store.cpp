#include "grader/teach/classroom/result_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/judge/worker.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string describe_files(const std::vector<fs::path>& files) {
  std::string text;
  for (const fs::path& file : files) {
    text += fs::is_regular_file(file) ? fmt::format("{:x} ", fingerprint(read_file(file))) : "- ";
  }
  return text;
}

std::string describe_release() {
  return describe_files({installation().worker(), gpu_files().plugin, simulator_files().plugin,
                         simulator_files().runtime});
}

std::string describe_tools() {
  const Installation& ours = installation();
  std::string text = describe_release();
  for (const fs::path& tool : {ours.nvcc, ours.host_compiler, ours.nvdisasm}) {
    if (tool.empty()) continue;
    text += run({.arguments = {tool, "--version"}, .environment = {{"LC_ALL", "C"}}}, Seconds{60})
                .output;
  }
  return text;
}

std::string describe_exercise(const Exercise& exercise) {
  std::string text = describe_files({installation().judge(exercise.lab), entry_archive(exercise),
                                     exercise.skeleton()}) +
                     describe_files(compared_solutions(exercise)) +
                     describe_files(sorted_entries(exercise.supplied()));
  for (const Size& size : exercise.simulator_sizes) text += "simulated " + size.describe();
  for (const Size& size : exercise.card_sizes) text += "card " + size.describe();
  for (const Dimension& range : exercise.ranges.dimensions)
    text += fmt::format("range {} {} {} {}", range.name, range.from, range.to, range.step);
  for (const TimedCase& timed : exercise.timed) {
    text += fmt::format("timed {} {} {}", timed.size.describe(), timed.pass, timed.zero);
  }
  return text;
}

}  // namespace

ResultStore::ResultStore(const ClassOptions& options, ClassSettings settings,
                         const std::vector<Exercise>& exercises)
    : folder_(options.out / ".records"), settings_(std::move(settings)) {
  const fs::path last_tools = folder_ / "tools";
  const std::string tools =
      options.only_merges && fs::exists(last_tools) ? read_file(last_tools) : describe_tools();
  const std::string shared = fmt::format("{} {}", settings_.seed, tools);
  for (const Exercise& exercise : exercises)
    exercise_fingerprints_[exercise.id()] = fingerprint(shared + describe_exercise(exercise));

  // Which release wrote an exercise's judgements is kept for each, since a run may grade only some.
  const std::string release = describe_release();
  std::vector<Exercise> inherited;
  for (const Exercise& exercise : exercises) {
    const fs::path mark = release_mark(exercise);
    if (!fs::exists(mark) || read_file(mark) != release) inherited.push_back(exercise);
  }
  if (!inherited.empty()) index_by_source(inherited);
  if (options.only_merges) return;
  for (const auto& [key, earlier] : std::exchange(earlier_keys_, {})) {
    if (!fs::exists(folder_ / key)) write_file(folder_ / key, read_file(folder_ / earlier));
  }
  for (const Exercise& exercise : inherited) write_file(release_mark(exercise), release);
  write_file(last_tools, tools);
}

fs::path ResultStore::release_mark(const Exercise& exercise) const {
  return folder_ / fmt::format("release-of-{}-{}", exercise.lab, exercise.name);
}

// Another release's keys cannot be worked out here, but each judgement says what it graded.
void ResultStore::index_by_source(const std::vector<Exercise>& exercises) {
  std::multimap<fs::file_time_type, std::string> by_age;
  for (const fs::path& file : sorted_entries(folder_)) {
    if (file.extension() != ".part") by_age.emplace(fs::last_write_time(file), file.filename());
  }
  for (const auto& [time, name] : by_age) {
    const std::optional<Judgement> judgement = find(name);
    if (!judgement) continue;
    const auto exercise = std::ranges::find(exercises, judgement->request.exercise, &Exercise::id);
    if (exercise == exercises.end() ||
        (judgement->is_timed() && judgement->timings.size() != exercise->timed.size()))
      continue;
    const bool has_file = !judgement->request.source.empty();
    const std::string regrades = name.substr(std::min(name.find('+'), name.size()));
    earlier_keys_[key_of_text(*exercise,
                              has_file ? std::optional(judgement->source) : std::nullopt) +
                  regrades] = name;
  }
}

std::string ResultStore::key_of_text(const Exercise& exercise,
                                     const std::optional<std::string>& text) const {
  // The seed goes in first. Students do not know it, so none can aim at another file's key.
  std::string inputs = fmt::format("{:x}", exercise_fingerprints_.at(exercise.id()));
  if (text) inputs += ' ' + *text;
  return fmt::format("{}-{}-{:016x}", exercise.lab, exercise.name, fingerprint(inputs));
}

std::string ResultStore::key(const Exercise& exercise, const fs::path& file, int regrades) const {
  // It was staged, so it is already cleaned.
  const std::string present =
      key_of_text(exercise, file.empty() ? std::nullopt : std::optional(read_file(file))) +
      (regrades > 0 ? fmt::format("+{}", regrades) : "");
  const auto earlier = earlier_keys_.find(present);
  return earlier != earlier_keys_.end() && stamp(present).empty() ? earlier->second : present;
}

std::string ResultStore::stamp(const std::string& key) const {
  std::error_code missing;
  const auto time = fs::last_write_time(folder_ / key, missing);
  return missing ? "" : fmt::format("{} {}", key, time.time_since_epoch().count());
}

std::optional<Judgement> ResultStore::find(const std::string& key) const {
  try {
    return load_judgement(folder_ / key);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void ResultStore::save(const std::string& key, const Judgement& judgement) const {
  save_judgement(folder_ / key, judgement);
}

}  // namespace warplab
