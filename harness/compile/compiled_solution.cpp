#include "harness/compile/compiled_solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/compile/exercise_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// The oldest that CUDA 13 knows, and those that the model mostly judges, so that its times are the
// same.
constexpr std::array kCarriedArchitectures{75, 80, 90};
constexpr int kOldestArchitecture = kCarriedArchitectures.front();

// CUDA 12.0's. nvcc writes its own newest, which every older toolkit would refuse.
constexpr const char* kOldestPtxVersion = ".version 8.0";

constexpr std::size_t kToolOutputLines = 12;

fs::path ptx_file(const Exercise& exercise, const fs::path& source, int architecture) {
  return compiled_folder(exercise) /
         fmt::format("{}.sm_{}.ptx", source.stem().string(), architecture);
}

fs::path assembly_file(const Exercise& exercise, const fs::path& source,
                       std::string_view processor) {
  return compiled_folder(exercise) / fmt::format("{}.{}.s", source.stem().string(), processor);
}

template <class Error>
void run_step(const std::vector<std::string>& command, const fs::path& folder,
              const std::string& complaint) {
  const Completed tool = run_build_tool(command, folder);
  if (tool.ending.succeeded()) return;
  throw Error(complaint + "\n" + first_lines(tool.output, kToolOutputLines));
}

// Makes kernels.fatbin from kernels.ptx.
std::vector<std::string> fat_binary_command(int architecture) {
  std::vector<std::string> command = nvcc_arguments(architecture);
  command.insert(command.end(), {"-fatbin", "kernels.ptx", "-o", "kernels.fatbin"});
  return command;
}

// Makes launch.ii, the host's side as plain C++, and leaves NAME.compute_NN.ptx beside it.
std::vector<std::string> split_command(const Exercise& exercise, const fs::path& compiler) {
  std::vector<std::string> command = nvcc_arguments(kOldestArchitecture);
  *std::next(std::ranges::find(command, "-ccbin")) = compiler;
  std::erase_if(command, [](const std::string& word) { return word.starts_with("-gencode"); });
  for (const int architecture : kCarriedArchitectures) {
    command.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architecture));
  }
  // For another processor, nvcc would look for another set of the toolkit's headers. They are
  // alike.
  if (compiler != installation().host_compiler)
    command.insert(command.end(),
                   {"-target-dir", kOwnProcessor == "x86_64" ? "x86_64-linux" : "sbsa-linux"});
  // Otherwise CUDA 13 launches through functions that CUDA 12.0's runtime lacks.
  command.insert(command.end(), {"-Xcompiler=-D__NV_LEGACY_LAUNCH", "--cuda", exercise.file_name(),
                                 "-o", "launch.ii"});
  return command;
}

std::string portable_ptx(const std::string& ptx, const fs::path& folder) {
  std::string portable;
  for (const std::string& line : split_lines(ptx)) {
    portable += (line.starts_with(".version ") ? kOldestPtxVersion : line) + '\n';
  }
  return replace_all(portable, fs::canonical(folder).string() + "/", "");
}

// nvcc spells out its fat binary after this label. The student's own takes that place.
std::string with_fat_binary_from_file(const std::string& assembly) {
  std::string result;
  bool is_found = false;
  bool is_in_data = false;
  for (const std::string& line : split_lines(assembly)) {
    if (is_in_data && (line.starts_with(".quad ") || line.starts_with(".xword "))) continue;
    result += line + '\n';
    is_in_data = line == "fatbinData:";
    if (is_in_data) result += ".incbin \"kernels.fatbin\"\n";
    is_found = is_found || is_in_data;
  }
  if (!is_found) throw MachineFault("this nvcc embeds kernels in a new way; use CUDA 12 or 13");
  return result;
}

std::string read_compiled(const fs::path& file) {
  if (fs::exists(file)) return clean_text(read_file(file));
  throw MachineFault(fmt::format(
      "speed cannot be judged without {}. Either the handout is incomplete, or it was made for "
      "another kind of processor than this {}. Ask your instructor for a new one.",
      file.string(), kOwnProcessor));
}

}  // namespace

fs::path compiled_folder(const Exercise& exercise) {
  return exercise.lab_folder / "compiled" / exercise.name;
}

std::map<fs::path, std::string> compile_solution(const Exercise& exercise, const fs::path& source) {
  const TemporaryFolder temporary;
  const fs::path& folder = temporary.path();
  write_file(folder / exercise.file_name(), read_user_text(source));
  for (const fs::path& header : sorted_entries(exercise.supplied())) {
    write_file(folder / "supplied" / header.filename(), read_file(header));
  }
  const std::string complaint =
      fmt::format("{} must compile for sm_{} and CUDA 12.0 to be handed out:", source.string(),
                  kOldestArchitecture);
  std::map<fs::path, std::string> files;
  const auto add_host_code = [&](std::string_view processor, const fs::path& compiler) {
    run_step<UsageError>(split_command(exercise, compiler), folder, complaint);
    run_step<UsageError>({compiler, "-std=c++17", "-O2", "-fPIC", "-fsigned-char", "-w", "-S",
                          "launch.ii", "-o", "launch.s"},
                         folder, complaint);
    files[assembly_file(exercise, source, processor)] =
        with_fat_binary_from_file(read_file(folder / "launch.s"));
  };
  if (!installation().cross_compiler.empty())
    add_host_code(kOtherProcessor, installation().cross_compiler);
  add_host_code(kOwnProcessor, installation().host_compiler);

  for (const int architecture : kCarriedArchitectures) {
    const std::string ptx = portable_ptx(
        read_file(folder / fmt::format("{}.compute_{}.ptx", exercise.name, architecture)), folder);
    // ptxas refuses what is newer than the version that the text now declares.
    write_file(folder / "kernels.ptx", ptx);
    run_step<UsageError>(fat_binary_command(architecture), folder, complaint);
    files[ptx_file(exercise, source, architecture)] = ptx;
  }
  return files;
}

fs::path link_compiled_solution(const Exercise& exercise, const fs::path& source,
                                int architecture) {
  if (architecture < kOldestArchitecture) {
    throw MachineFault(fmt::format(
        "a handout can time kernels only on cards of sm_{} and later. Use ./grade --backend sim.",
        kOldestArchitecture));
  }
  const std::string assembly = read_compiled(assembly_file(exercise, source, kOwnProcessor));
  const std::string ptx = read_compiled(ptx_file(
      exercise, source, *(std::ranges::upper_bound(kCarriedArchitectures, architecture) - 1)));
  fs::path cached =
      installation().kernel_cache / cache_name(exercise, assembly + ptx, architecture);
  if (fs::exists(cached)) return cached;

  const TemporaryFolder temporary;
  const fs::path& folder = temporary.path();
  write_file(folder / "kernels.ptx", ptx);
  write_file(folder / "launch.s", assembly);
  const std::string complaint = fmt::format(
      "the files in {} do not build here. Copy them from the handout again; if that does not "
      "help, show your instructor this:",
      compiled_folder(exercise).string());
  run_step<MachineFault>(fat_binary_command(architecture), folder, complaint);
  run_step<MachineFault>({installation().host_compiler, "-c", "launch.s", "-o", "object.o"}, folder,
                         complaint);
  run_step<MachineFault>(prepare_link(exercise, folder), folder, complaint);
  keep_library(folder, cached);
  return cached;
}

}  // namespace warplab
