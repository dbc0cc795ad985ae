#include "harness/compile/nvcc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The compiler quotes the source in indented lines, so only the others are its own words.
bool blames_the_machine(const std::string& output) {
  const std::vector<std::string> lines = split_lines(output);
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    return !line.starts_with(' ') && !has("#error") &&
           (has("No space left on device") || has("Disk quota exceeded") ||
            has("Cannot allocate memory") || has("Resource temporarily unavailable") ||
            has("Cannot fork") || has("died due to signal 9") || has("Killed signal terminated") ||
            has("terminated with signal 9") || line == "Killed");
  });
}

}  // namespace

std::vector<std::string> nvcc_arguments(int architecture, std::string_view suffix) {
  return {installation().nvcc.string(), "-ccbin", installation().host_compiler.string(),
          "-std=c++17", "-O2", "-lineinfo", "--no-compress",
          "--keep",  // for the cubin
          "-Wno-deprecated-gpu-targets",
          "-DNVTX_DISABLE",  // or <cub/cub.cuh> would load a profiler's library

          fmt::format("-gencode=arch=compute_{0}{1},code=sm_{0}{1}", architecture, suffix),
          fmt::format("-gencode=arch=compute_{0}{1},code=compute_{0}{1}", architecture, suffix),
          // A plain char is unsigned on Arm. The last two let a finding on the host name its line.
          "-Xcompiler=-fPIC,-fsigned-char,-g1,-fno-optimize-sibling-calls"};
}

Completed run_build_tool(std::vector<std::string> arguments, const std::filesystem::path& folder,
                         const Sandbox& sandbox) {
  const Command command{.arguments = std::move(arguments),
                        .folder = folder,
                        .environment = {{"TMPDIR", folder.string()}, {"LC_ALL", "C"}}};
  Completed completed =
      run(confine(command, sandbox, {.writable = folder}), Seconds{sandbox.compile_seconds});
  if (failed_to_confine(completed))
    throw MachineFault("the sandbox failed: " + first_lines(completed.output, 5));
  if (broken_limit(sandbox, completed.ending)) return completed;
  const Ending& ending = completed.ending;
  const bool was_killed =
      !ending.timed_out && (ending.signal == SIGKILL || ending.exit_status == 128 + SIGKILL);
  if (was_killed || (!ending.succeeded() && blames_the_machine(completed.output))) {
    throw MachineFault(
        "the compiler ran out of disk, memory or processes. Free some and try again.\n" +
        first_lines(completed.output, 5));
  }
  return completed;
}

std::string first_undefined_symbol(const std::string& linker_output) {
  constexpr std::string_view kMarker = "undefined reference to `";
  const std::size_t at = linker_output.find(kMarker);
  if (at == std::string::npos) return "";
  const std::size_t start = at + kMarker.size();
  return linker_output.substr(start, linker_output.find('\'', start) - start);
}

std::string toolkit_version() {
  const std::string output =
      run({.arguments = {installation().nvcc, "--version"}}, Seconds{60}).output;
  constexpr std::string_view kMarker = "release ";
  const std::size_t at = output.find(kMarker);
  if (at == std::string::npos) throw MachineFault("nvcc does not work: " + output);
  const std::size_t start = at + kMarker.size();
  return output.substr(start, output.find(',', start) - start);
}

std::vector<int> supported_architectures() {
  const Completed listed =
      run_with_log({.arguments = {installation().nvcc.string(), "--list-gpu-arch"}}, Seconds{60});
  constexpr std::string_view kPrefix = "compute_";
  std::vector<int> architectures;
  for (const std::string& line : split_lines(listed.output)) {
    if (line.starts_with(kPrefix)) architectures.push_back(std::stoi(line.substr(kPrefix.size())));
  }
  if (architectures.empty()) throw MachineFault("nvcc does not work: " + listed.output);
  std::sort(architectures.begin(), architectures.end());
  return architectures;
}

int architecture_for(int architecture, const std::string& card_name) {
  const std::vector<int> known = supported_architectures();
  const auto newer = std::ranges::upper_bound(known, architecture);
  if (newer == known.begin())
    throw MachineFault(
        fmt::format("this nvcc is too new for the {}; CUDA 12 supports older cards", card_name));
  return *(newer - 1);
}

int architecture_for(const sim::Card& card) {
  // Every toolkit knows this one, and asking a broken one would hide what is wrong with it.
  if (card.architecture == sim::default_card().architecture)
    return static_cast<int>(card.architecture);
  return architecture_for(static_cast<int>(card.architecture), card.name);
}

}  // namespace warplab
