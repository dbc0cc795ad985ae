#include "grader/author/measure_card.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/report/output_file.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/judge/machine.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

constexpr Seconds kLongestMeasurement{300};

std::string run_benchmarks(int architecture) {
  const TemporaryFolder folder;
  fs::copy(installation().cards / "measure", folder.path());
  std::vector<std::string> compile = nvcc_arguments(architecture);
  compile.insert(compile.end(), {"-c", "measure.cu", "first_launches.cu"});
  const fs::path& runtime = installation().cuda_runtime;
  const std::vector<std::string> link{installation().host_compiler,
                                      "measure.o",
                                      "first_launches.o",
                                      "-o",
                                      "measure",
                                      runtime,
                                      "-Xlinker",
                                      "-rpath",
                                      "-Xlinker",
                                      runtime.parent_path()};
  for (const std::vector<std::string>& step : {compile, link}) {
    if (const Completed built = run_build_tool(step, folder.path()); !built.ending.succeeded())
      throw MachineFault("the benchmarks do not build:\n" + built.output);
  }
  const Completed measured = run({.arguments = {folder.path() / "measure"}}, kLongestMeasurement);
  if (!measured.ending.succeeded()) {
    throw MachineFault(fmt::format("the benchmarks need 1 GB of free GPU memory, and {}:\n{}",
                                   measured.ending.describe(), measured.output));
  }
  return measured.output;
}

}  // namespace

int measure_card(const fs::path& file) {
  if (file.extension() != ".yaml") throw UsageError("a card's file must end in .yaml");
  if (fs::exists(fs::symlink_status(file)))
    throw UsageError(fmt::format("{} exists. Name a new file.", file.string()));
  check_writable(file);
  const std::string figures = run_benchmarks(find_machine(Backend::gpu).architecture);
  try {
    sim::parse_card(figures);
  } catch (const sim::BadCard& error) {
    throw MachineFault(fmt::format("{}. Try again when nothing else uses the GPU. It measured:\n{}",
                                   error.what(), figures));
  }
  write_file(file, fmt::format("# From `grader measure-card`, with CUDA {}. h100.yaml explains the "
                               "keys.\n{}",
                               toolkit_version(), figures));
  fmt::print("Wrote {}. Pass it to --card.\n", file.string());
  return kExitGraded;
}

}  // namespace warplab
