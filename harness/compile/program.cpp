#include "harness/compile/program.hpp"

#include <fmt/format.h>

#include "harness/compile/disassembly.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kProgramDiagnosticLines = 40;

// nvcc passes its arguments through a shell, so none of the user's text goes into them: definitions
// and the file's name go into the source, and folders are reached through links.
std::string staged_source(const fs::path& file, const ProgramSources& sources) {
  std::string text;
  for (const std::string& definition : sources.definitions) {
    const std::size_t equals = definition.find('=');
    text += fmt::format("#define {} {}\n", definition.substr(0, equals),
                        equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  const std::string name =
      replace_all(replace_all(fs::absolute(file).string(), "\\", "\\\\"), "\"", "\\\"");
  return fmt::format("{}#line 1 \"{}\"\n{}\n", text, name,
                     with_settings(read_user_text(file), sources.settings));
}

Finding program_link_failure(const std::string& output) {
  const std::string missing = first_undefined_symbol(output);
  const bool is_nvidias =
      missing.starts_with("__cuda") || missing.starts_with("cu") || missing.starts_with("nv");
  if (is_nvidias) return {.kind = FindingKind::unsupported, .message = "the call " + missing};
  return {.kind = FindingKind::compile_error,
          .message = missing.empty()
                         ? "it does not link."
                         : "nothing defines " + missing + ". Name all of the program's files.",
          .detail = missing.empty() ? first_lines(output, kProgramDiagnosticLines) : ""};
}

// Without -rdc, nvcc fails on a function of another file, and makes a variable of one its own.
bool needs_other_files(const std::string& output) {
  return output.find("Unresolved extern function") != std::string::npos ||
         output.find("is treated as a static definition") != std::string::npos;
}

class Builder {
 public:
  Builder(const ProgramSources& sources, fs::path folder)
      : sources_(sources), folder_(std::move(folder)) {}

  BuiltProgram build() {
    for (std::size_t i = 0; i < sources_.files.size();) {
      const Completed nvcc = compile(i);
      if (!links_device_code_ && sources_.files.size() > 1 && needs_other_files(nvcc.output)) {
        links_device_code_ = true;
        i = 0;
      } else if (!nvcc.ending.succeeded()) {
        return {.failure = compile_failure(i, nvcc)};
      } else {
        ++i;
      }
    }
    return link();
  }

 private:
  std::string unit(std::size_t index) const {
    return fmt::format("unit{}{}", index,
                       sources_.files[index].extension() == ".cpp" ? ".cpp" : ".cu");
  }

  std::string include_option(const fs::path& target) {
    const std::string name = fmt::format("include{}", links_++);
    fs::create_directory_symlink(fs::absolute(target), folder_ / name);
    return "-I" + name;
  }

  Completed compile(std::size_t index) {
    const fs::path& file = sources_.files[index];
    const std::string source = staged_source(file, sources_);
    write_file(folder_ / unit(index), source);
    std::vector<std::string> command = nvcc_arguments(sources_.architecture);
    command.insert(
        command.end(),
        {"--extended-lambda", "--expt-relaxed-constexpr", links_device_code_ ? "-dc" : "-c",
         unit(index), "-o", unit(index) + ".o", include_option(fs::absolute(file).parent_path())});
    for (const fs::path& included : sources_.include_folders)
      command.push_back(include_option(included));
    if (source.find("<omp.h>") != std::string::npos) {
      uses_openmp_ = true;
      command.emplace_back("-Xcompiler=-fopenmp");
    }
    return run_build_tool(command, folder_);
  }

  Finding compile_failure(std::size_t index, const Completed& nvcc) const {
    const fs::path& file = sources_.files[index];
    return {.kind = FindingKind::compile_error,
            .file = file,
            .message = "nvcc " + nvcc.ending.describe() + ".",
            .detail = first_lines(replace_all(nvcc.output, unit(index), file.string()),
                                  kProgramDiagnosticLines)};
  }

  BuiltProgram link() {
    std::vector<std::string> objects;
    objects.reserve(sources_.files.size() + 1);
    for (std::size_t i = 0; i < sources_.files.size(); ++i) objects.push_back(unit(i) + ".o");
    if (links_device_code_) {
      std::vector<std::string> command = nvcc_arguments(sources_.architecture);
      command.insert(command.end(), {"-dlink", "--cudadevrt=none", "-o", "linked.o"});
      command.insert(command.end(), objects.begin(), objects.end());
      if (const Completed nvcc = run_build_tool(command, folder_); !nvcc.ending.succeeded())
        return {.failure = program_link_failure(nvcc.output)};
      objects.emplace_back("linked.o");
    }
    const fs::path runtime = installation().simulator_runtime();
    std::vector<std::string> command{installation().host_compiler, "-o", "program",
                                     uses_openmp_ ? "-fopenmp" : "-pthread"};
    command.insert(command.end(), objects.begin(), objects.end());
    // The old kind of search path comes before LD_LIBRARY_PATH, which often leads to the real
    // runtime.
    command.insert(command.end(), {runtime, "-Xlinker", "-rpath", "-Xlinker", runtime.parent_path(),
                                   "-Wl,--disable-new-dtags,--allow-shlib-undefined"});
    const Completed linker = run_build_tool(command, folder_);
    if (!linker.ending.succeeded()) return {.failure = program_link_failure(linker.output)};
    keep_machine_code(folder_, folder_ / "program");
    return {.path = folder_ / "program"};
  }

  const ProgramSources& sources_;
  fs::path folder_;
  std::size_t links_ = 0;
  bool links_device_code_ = false;
  bool uses_openmp_ = false;
};

}  // namespace

BuiltProgram build_program(const ProgramSources& sources, const fs::path& folder) {
  return Builder(sources, folder).build();
}

}  // namespace warplab
