#include "harness/compile/exercise_library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "build_paths.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/compile/rules.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kDiagnosticLines = 12;

// No other GPU has these instructions, not even a newer one, so nvcc takes them only for sm_90a.
bool needs_suffix(const fs::path& folder, const Exercise& exercise) {
  const std::string source = read_file(folder / exercise.file_name());
  return std::ranges::any_of(files_under(folder), [&](const fs::path& file) {
    if (file.filename() != exercise.file_name() &&
        source.find(file.filename()) == std::string::npos)
      return false;
    const std::string text = read_file(file);
    return text.find("wgmma.") != std::string::npos || text.find("setmaxnreg") != std::string::npos;
  });
}

std::vector<std::string> compile_command(const fs::path& folder, const Exercise& exercise,
                                         const BuildOptions& options) {
  std::vector<std::string> command =
      nvcc_arguments(options.architecture,
                     options.architecture == kHopper && needs_suffix(folder, exercise) ? "a" : "");
  command.insert(command.end(),
                 {"-c", exercise.file_name(), "-o", "object.o", "-MD", "-MF", "object.d"});
  if (options.warnings == Warnings::are_errors) {
    command.insert(command.end(), {"-Werror=all-warnings",
                                   "-Xcompiler=-Wall,-Wextra,-Wno-unknown-pragmas,-Werror"});
  }
  return command;
}

fs::path call_monitor() { return installation().libraries() / "libwarplab_call_monitor.a"; }

std::vector<std::string> link_command() {
  std::vector<std::string> command{installation().host_compiler.string(),
                                   "-shared",
                                   "-o",
                                   "library.so",
                                   "object.o",
                                   "entry.o",
                                   "-Wl,--no-undefined,--whole-archive",
                                   call_monitor(),
                                   "-Wl,--no-whole-archive",
                                   installation().cuda_runtime.string(),
                                   "-L" + installation().bundled_libraries().string(),
                                   "-ldl"};
  // call_monitor.cpp defines a wrapper for each of these.
  for (const char* call :
       {"cudaMemcpy", "cudaMemcpyAsync", "cudaMemcpy2D", "cudaMemcpy2DAsync",
        "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync", "cudaStreamCreateWithFlags",
        "cudaStreamCreateWithPriority", "cudaMalloc", "cudaMallocAsync", "cudaMallocPitch",
        "cudaFree", "cudaFreeAsync", "cudaDeviceReset"}) {
    command.push_back(fmt::format("-Wl,--wrap={}", call));
  }
  return command;
}

}  // namespace

std::vector<std::string> prepare_link(const Exercise& exercise, const fs::path& folder) {
  write_file(folder / "entry.o", read_file(compiled_entry(exercise)));
  return link_command();
}

std::string cache_name(const Exercise& exercise, const std::string& source, int architecture) {
  std::string inputs = fmt::format(
      "{}\n{}\n{}\n{}\n{}", source, fmt::join(nvcc_arguments(architecture), " "),
      fmt::join(link_command(), " "), read_file(call_monitor()) + digest_of_tests(exercise),
      fs::last_write_time(installation().nvcc).time_since_epoch().count());
  inputs += build_paths::kRulesDigest;  // a library that passed other rules is checked again
  return fmt::format("{}-{:016x}.so", exercise.name, fingerprint(inputs));
}

namespace {

// nvcc's words for a beginner's first mistakes do not name the remedy.
std::string remedy_for_error(const std::string& error) {
  const auto has = [&](const char* text) { return error.find(text) != std::string::npos; };
  if (has("must be configured"))
    return "Launch a kernel as name<<<blocks, threads>>>(arguments).\n";
  if (has("__host__ function"))
    return "A kernel may call only __device__ functions. Write plain min and max, without std::.\n";
  return has("undefined in device code")
             ? "That variable is the host's. Declare it inside the kernel, or pass it in.\n"
             : "";
}

// nvcc writes "sum.cu(14): error"; editors jump to "sum.cu:14: error".
Finding compile_failure(const Exercise& exercise, const Completed& nvcc) {
  Finding finding{.kind = FindingKind::compile_error,
                  .message = "nvcc " + nvcc.ending.describe() + "."};
  const std::string prefix = exercise.file_name() + "(";
  std::string from_first_error;
  for (std::string line : split_lines(nvcc.output)) {
    const std::size_t close = line.find("):");
    if (line.starts_with(prefix) && close != std::string::npos) {
      line[prefix.size() - 1] = ':';
      line.erase(close, 1);
    }
    const std::size_t error = line.find("error: ");
    if (finding.line == 0 && error != std::string::npos &&
        line.starts_with(exercise.file_name() + ":")) {
      finding.line = static_cast<int>(std::strtol(&line[prefix.size()], nullptr, 10));
      finding.message = line.substr(error + std::string_view("error: ").size());
    } else if (finding.line != 0 && !line.empty()) {
      from_first_error += line + '\n';
    }
  }
  const bool needs_other_gpu = nvcc.output.find("not supported on .target") != std::string::npos ||
                               nvcc.output.find("requires .target") != std::string::npos;
  finding.detail =
      (needs_other_gpu ? "This GPU lacks an instruction that the file uses. `--backend sim` models "
                         "an H100 instead.\n"
                       : remedy_for_error(finding.message)) +
      first_lines(finding.line != 0 ? from_first_error : nvcc.output, kDiagnosticLines);
  return finding;
}

Finding link_failure(const std::string& output) {
  const std::string missing = first_undefined_symbol(output);
  if (missing.empty()) {
    return {.kind = FindingKind::compile_error,
            .message = "it does not link.",
            .detail = first_lines(output, kDiagnosticLines)};
  }

  return {.kind = FindingKind::compile_error,
          .message = fmt::format("nothing defines {}. Keep the names and parameter types of the "
                                 "skeleton's functions, and use no library but the CUDA runtime.",
                                 missing)};
}

std::optional<Finding> check_rules(const fs::path& folder, const Sandbox& sandbox) {
  if (auto broken = check_includes(read_file(folder / "object.d"), folder)) return broken;
  const Completed nm =
      run_build_tool({installation().nm.string(), "--demangle", "object.o"}, folder, sandbox);
  if (nm.output.empty()) throw MachineFault("nm " + nm.ending.describe());
  return check_symbols(nm.output);
}

// The folder holds the source under a fixed name, because nvcc passes names through a shell.
std::optional<Finding> build_in(const fs::path& folder, const Exercise& exercise,
                                const BuildOptions& options) {
  const Sandbox& sandbox = options.sandbox;
  const Completed nvcc =
      run_build_tool(compile_command(folder, exercise, options), folder, sandbox);
  if (const auto limit = broken_limit(sandbox, nvcc.ending)) {
    return Finding{.kind = FindingKind::compile_error,
                   .message = fmt::format("nvcc needed more than {} for it.", *limit)};
  }
  if (!nvcc.ending.succeeded()) return compile_failure(exercise, nvcc);
  if (auto broken = options.checks_rules ? check_rules(folder, sandbox) : std::nullopt)
    return broken;

  std::vector<std::string> link = prepare_link(exercise, folder);
  for (const std::string& library : options.libraries) {
    const std::string libraries = installation().cuda_runtime.parent_path();
    link.insert(link.end(),
                {"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries, "-l" + library});
  }
  const Completed linker = run_build_tool(link, folder, sandbox);
  if (!linker.ending.succeeded()) return link_failure(linker.output);
  return std::nullopt;
}

}  // namespace

void keep_library(const fs::path& folder, const fs::path& cached) {
  // Two builds of one source differ, and a run may already have listed the first one's machine
  // code.
  fs::create_directories(cached.parent_path());
  const FileLock first_come(cached.parent_path() / ".lock", FileLock::Need::optional);
  if (fs::exists(cached)) return;
  keep_machine_code(folder, cached);
  write_file(cached, read_file(folder / "library.so"));
}

BuiltLibrary build_library(const Exercise& exercise, const std::string& source,
                           const BuildOptions& options) {
  std::string inputs = source + (options.checks_rules ? "" : "\nunchecked");
  for (const fs::path& header : options.headers) inputs += read_file(header);
  // A library that passed the strict build also serves a lenient one, but not the reverse.
  const fs::path lenient =
      (options.library_folder.empty() ? installation().kernel_cache : options.library_folder) /
      cache_name(exercise, inputs, options.architecture);
  const fs::path strict = fs::path(lenient).replace_extension(".strict.so");
  const fs::path cached =
      options.warnings == Warnings::are_errors || fs::exists(strict) ? strict : lenient;
  if (fs::exists(cached)) return {.path = cached};

  const TemporaryFolder folder;
  write_file(folder.path() / exercise.file_name(), source);
  for (const fs::path& header : sorted_entries(exercise.supplied())) {
    write_file(folder.path() / "supplied" / header.filename(), read_file(header));
  }
  for (const fs::path& header : options.headers)
    write_file(folder.path() / header.filename(), read_file(header));
  if (auto failure = build_in(folder.path(), exercise, options)) {
    failure->file = exercise.file_name();
    return {.failure = std::move(failure)};
  }
  keep_library(folder.path(), cached);
  return {.path = cached};
}

}  // namespace warplab
