#include "grader/teach/classroom/judgements.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "grader/teach/classroom/stored_json.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/text.hpp"

namespace warplab {

// The first line of a judgement's file. The encoded judgement follows.
struct JudgementHeading {
  Conditions conditions{};
  SandboxKind sandbox = SandboxKind::none;
  bool has_fault = false;
  bool stopped_at_mistake = false;
  std::size_t bytes = 0;
};

WARPLAB_STORED(PassMarks, size, pass, zero)
WARPLAB_STORED(Conditions, tests, sizes, timed, compilers)
WARPLAB_STORED(JudgementHeading, conditions, sandbox, has_fault, stopped_at_mistake, bytes)

std::string describe_compilers() {
  std::string text;
  for (const fs::path& tool : {installation().nvcc, installation().host_compiler})
    text += run({.arguments = {tool, "--version"}, .environment = {{"LC_ALL", "C"}}}, Seconds{60})
                .output;
  return describe_compilers(text);
}

std::string describe_compilers(const std::string& version_texts) {
  std::smatch nvcc;
  std::smatch host;
  std::regex_search(version_texts, nvcc, std::regex("V([0-9.]+)"));
  std::regex_search(version_texts, host, std::regex(R"( ([0-9]+\.[0-9]+\.[0-9]+))"));
  return fmt::format("nvcc {}, host compiler {}", nvcc.str(1), host.str(1));
}

Conditions conditions_of(const Exercise& exercise, const std::string& compilers) {
  Conditions conditions{.compilers = compilers};
  std::vector<fs::path> files = test_files(exercise);
  if (!exercise.declaration.empty())
    conditions.tests["lab.yaml"] = fingerprint(exercise.declaration);
  for (const auto& more : {compared_solutions(exercise), sorted_entries(exercise.supplied()),
                           std::vector{exercise.skeleton()}})
    files.insert(files.end(), more.begin(), more.end());
  for (const fs::path& file : files) {
    // A project's data, and an expected output, are no code: their spaces and slashes count.
    const bool is_data = exercise.program && file.extension() != ".cu";
    const std::string text = fs::is_regular_file(file) ? read_file(file) : "";
    conditions.tests[is_data ? file.lexically_relative(exercise.lab_folder)
                             : file.parent_path().filename() / file.filename()] =
        fs::is_regular_file(file) ? fingerprint(is_data ? text : bare_code(text)) : 0;
  }
  for (const Size& size : exercise.simulator_sizes)
    conditions.sizes.push_back("small: " + size.describe());
  for (const Size& size : exercise.card_sizes)
    conditions.sizes.push_back("large: " + size.describe());
  for (const Dimension& range : exercise.ranges.dimensions)
    conditions.sizes.push_back(fmt::format("{} from {} to {} in steps of {}", range.name,
                                           range.from, range.to, range.step));
  for (const TimedCase& timed : exercise.timed)
    conditions.timed.push_back({timed.size.describe(), timed.pass, timed.zero});
  return conditions;
}

std::string folder_for(const Exercise& exercise, const Conditions& conditions) {
  return fmt::format("{}-{}-{:016x}", exercise.lab, exercise.name,
                     fingerprint(stored_text(conditions)));
}

std::string folder_of_regrade(const std::string& folder, int regrade) {
  return regrade == 0 ? folder : fmt::format("{}+{}", folder, regrade);
}

bool have_same_conditions(const std::string& folder, const std::string& other_folder) {
  return folder.substr(0, folder.find('+')) == other_folder.substr(0, other_folder.find('+'));
}

fs::path judgement_name(const HandedIn& work) {
  return fs::path(".store/judgements") / work.judged_in / work.file;
}

void save_judgement(ResultsFolder& folder, const HandedIn& work, const Conditions& conditions,
                    const Judgement& judgement) {
  const std::string bytes = encode_judgement(judgement);
  const JudgementHeading heading{
      conditions, judgement.request.sandbox.kind, !judgement.fault.empty(),
      count_of(judgement.sizes, Outcome::after_mistake) > 0, bytes.size()};
  folder.write(judgement_name(work), stored_text(heading, -1) + bytes);
}

std::optional<Judgement> find_judgement(const ResultsFolder& folder, const HandedIn& work,
                                        Exercise& exercise) try {
  const std::string bytes = read_file(folder.find(judgement_name(work)));
  const std::size_t line_end = bytes.find('\n');
  const JudgementHeading heading = Json::parse(bytes.substr(0, line_end));
  Judgement judgement = decode_judgement(std::string_view(bytes).substr(line_end + 1));
  exercise.timed.resize(heading.conditions.timed.size());
  for (std::size_t i = 0; i < exercise.timed.size(); ++i) {
    exercise.timed[i].pass = heading.conditions.timed[i].pass;
    exercise.timed[i].zero = heading.conditions.timed[i].zero;
  }
  return judgement;
} catch (const std::exception&) {
  return std::nullopt;
}

Judged how_far_judged(const ResultsFolder& folder, const HandedIn& work, const Exercise& exercise,
                      SandboxKind sandbox) try {
  const fs::path file = folder.find(judgement_name(work));
  std::string line;
  std::getline(std::ifstream(file), line);
  const JudgementHeading heading = Json::parse(line);
  if (fs::file_size(file) != line.size() + 1 + heading.bytes ||
      (heading.stopped_at_mistake && exercise.gives_partial_credit))
    return Judged::lacking;
  return heading.has_fault || (heading.sandbox == SandboxKind::none && sandbox != SandboxKind::none)
             ? Judged::worth_retrying
             : Judged::finished;
} catch (const std::exception&) {
  return Judged::lacking;
}

}  // namespace warplab
