#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/grading/exit_status.hpp"
#include "grader/report/terminal.hpp"
#include "grader/study/diagnosis.hpp"
#include "grader/study/study.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/judge/machine.hpp"
#include "harness/judge/worker.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// What went wrong, or an empty string.
template <class Check>
std::string problem_of(const Check& check) {
  try {
    check();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

// Asking needs no card, and does not start the driver.
int driver_version() {
  const std::unique_ptr<void, int (*)(void*)> driver(dlopen("libcuda.so.1", RTLD_LAZY), dlclose);
  if (!driver) return 0;
  const auto get_version =
      reinterpret_cast<int (*)(int*)>(dlsym(driver.get(), "cuDriverGetVersion"));
  int version = 0;
  return get_version != nullptr && get_version(&version) == 0 ? version : 0;
}

std::optional<CardStatus> card_status() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string cards = visible != nullptr ? visible : "0";
  std::optional<CardStatus> status;
  problem_of([&] {
    const Completed listed = run(
        {.arguments = {"nvidia-smi", "--id=" + cards.substr(0, cards.find(',')),
                       "--format=csv,noheader,nounits",
                       "--query-gpu=name,compute_cap,utilization.gpu,memory.used,memory.total"}},
        Seconds{20});
    if (listed.ending.succeeded()) status = parse_card_status(split_lines(listed.output).at(0));
  });
  return status;
}

// In a folder of its own, so that the cache cannot answer in the compiler's place.
void build_a_skeleton() {
  const Exercise exercise = load_course(installation().course).front().exercises.front();
  if (exercise.program) return;  // its skeleton builds only in its project
  const TemporaryFolder folder;
  const BuiltLibrary built = build_library(
      exercise, read_user_text(exercise.skeleton()),
      {.architecture = architecture_for(sim::default_card()), .library_folder = folder.path()});
  if (built.failure)
    throw MachineFault(built.failure->message + ' ' + first_lines(built.failure->detail, 2));
  Worker(simulator_files(), built.path).load();
}

MachineFacts gather_facts() {
  MachineFacts facts{.nvcc = installation().nvcc,
                     .runtime_major = installation().cuda_major,
                     .host_compiler = installation().host_compiler,
                     .nvdisasm = installation().nvdisasm,
                     .driver = driver_version(),
                     // Before our own worker makes it look busy.
                     .card = card_status()};
  problem_of([&] {
    const std::string version = toolkit_version();
    facts.toolkit =
        1000 * std::stoi(version) + 10 * std::stoi(version.substr(version.find('.') + 1));
    facts.oldest_architecture = supported_architectures().front();
  });
  facts.build_problem = problem_of(build_a_skeleton);
  const std::string fault =
      problem_of([&] { facts.card_problem = find_machine(Backend::automatic).why_no_card; });
  facts.card_problem += fault;
  facts.sandbox_problem = problem_of([&] { facts.sandbox = name_of(choose_sandbox_kind("auto")); });
  return facts;
}

}  // namespace

int examine_machine() {
  constexpr std::array kMarks{"ok", "note", "FAIL"};
  constexpr std::size_t kTextColumn = 21;
  bool can_grade = true;
  for (const Diagnosis& diagnosis : diagnose(gather_facts())) {
    std::string start = fmt::format(
        "{:<6}{}", kMarks.at(static_cast<std::size_t>(diagnosis.health)), diagnosis.part);
    for (const std::string& paragraph : split_lines(printable(diagnosis.text))) {
      for (const std::string& line : wrap(paragraph, kSheetColumns - kTextColumn)) {
        fmt::print("{:<{}}{}\n", std::exchange(start, ""), kTextColumn, line);
      }
    }
    can_grade = can_grade && diagnosis.health != Health::broken;
  }
  fmt::print("{}\n", can_grade ? "All the labs can be graded here."
                               : "Nothing can be graded until that is mended.");
  return can_grade ? kExitGraded : kExitFault;
}

}  // namespace warplab
