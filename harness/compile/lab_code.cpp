#include "harness/compile/lab_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "build_paths.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kLinesOfLabErrors = 15;

// Changes with the headers that the manual offers to a lab.
const std::string& digest_of_lab_api() {
  static const std::string digest = [] {
    const fs::path& source = installation().source;
    std::vector<fs::path> headers = sorted_entries(source / "harness/job");
    std::erase_if(headers, [](const fs::path& file) { return file.extension() != ".hpp"; });
    for (const char* name : {"harness/judge/exercise_tests.hpp", "harness/worker/entry.hpp",
                             "harness/course/size.hpp", "simulator/isa/vectorised.hpp"})
      headers.push_back(source / name);
    std::string text;
    for (const fs::path& header : headers) text += read_file(header);
    return std::to_string(fingerprint(text));
  }();
  return digest;
}

std::vector<std::string> compiler_for_lab(const Exercise& exercise) {
  const Installation& ours = installation();
  // An oracle must give the same values with any vector instructions.
  std::vector<std::string> command{ours.host_compiler,
                                   "-std=c++20",
                                   "-O3",
                                   "-ffp-contract=off",
                                   "-fsigned-char",
                                   "-fPIC",
                                   "-w",
                                   "-I" + ours.source.string(),
                                   "-iquote",
                                   exercise.tests(),
                                   "-isystem",
                                   ours.build / "include",
                                   "-idirafter",
                                   fs::weakly_canonical(ours.nvcc).parent_path() / "../include"};
  std::istringstream folders(build_paths::kLabIncludes);
  for (std::string folder; std::getline(folders, folder, ';');)
    command.insert(command.end(), {"-idirafter", folder});
  return command;
}

fs::path compile_lab_code(const Exercise& exercise, const std::string& source,
                          const std::vector<std::string>& flags, const char* ending) {
  const Installation& ours = installation();
  const std::string name =
      fmt::format("{}-{:016x}{}", exercise.name,
                  fingerprint(source + digest_of_tests(exercise) + digest_of_lab_api()), ending);
  if (fs::exists(ours.compiled_lab_code() / name)) return ours.compiled_lab_code() / name;
  const std::string compiler =
      fmt::format("{} {}", ours.host_compiler.string(), fs::file_size(ours.host_compiler));
  fs::path cached = ours.kernel_cache / fmt::format("labs/{:016x}", fingerprint(compiler)) / name;
  if (fs::exists(cached)) return cached;
  fs::create_directories(cached.parent_path());
  const FileLock one_compiler(fs::path(cached) += ".lock", FileLock::Need::optional);
  if (fs::exists(cached)) return cached;
  const TemporaryFolder folder;
  write_file(folder.path() / "lab.cpp", source);
  std::vector<std::string> command = compiler_for_lab(exercise);
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"lab.cpp", "-o", "built"});
  if (const Completed built = run_build_tool(command, folder.path()); !built.ending.succeeded())
    throw MachineFault(
        fmt::format("the tests of {} do not compile, which the lab's author must mend:\n{}",
                    exercise.id(), first_lines(built.output, kLinesOfLabErrors)));
  write_file(cached, read_file(folder.path() / "built"));
  return cached;
}

// In clean UTF-8, and under its own name in messages.
std::string text_of_lab_file(const fs::path& file) {
  return fs::exists(file)
             ? fmt::format("#line 1 \"{}\"\n{}\n", file.filename().string(), read_user_text(file))
             : "";
}

std::string entry_that_calls(const std::string& callee, const DeclaredFunction& function) {
  std::vector<std::string> arguments;
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const auto constant = function.constants.find(parameter.name);
    arguments.push_back(
        constant != function.constants.end()
            ? fmt::format("static_cast<{}>({})", parameter.type_name, constant->second)
            : fmt::format("given.{}<{}>(\"{}\")", parameter.is_array ? "buffer" : "number",
                          parameter.type_name, parameter.name));
  }
  return fmt::format(
      "#include \"harness/worker/entry.hpp\"\n"
      "std::int64_t warplab_entry(const warplab::Arguments& given) {{\n  {}({});\n  return "
      "0;\n}}\n",
      callee, fmt::join(arguments, ", "));
}

fs::path own_test_file(const Exercise& exercise, const char* ending) {
  return exercise.tests() / (exercise.name + ending);
}

}  // namespace

std::vector<fs::path> test_files(const Exercise& exercise) {
  std::vector<fs::path> files = sorted_entries(exercise.tests());
  const std::vector<fs::path> own{own_test_file(exercise, "_test.cpp"),
                                  own_test_file(exercise, "_entry.cpp"), exercise.inputs_file(),
                                  exercise.oracle_file()};
  std::erase_if(files, [&](const fs::path& file) {
    return std::ranges::count(own, file) == 0 && file.extension() != ".hpp" &&
           file.extension() != ".h" && file.extension() != ".inc";
  });
  if (!exercise.program) return files;
  for (const DeclaredRun& run : exercise.program->runs) {
    if (!run.whole_output.empty()) files.push_back(run.whole_output);
    for (const auto& [name, expected] : run.writes) files.push_back(expected);
  }
  std::ranges::copy(files_under(exercise.project()), std::back_inserter(files));
  return files;
}

std::string digest_of_tests(const Exercise& exercise) {
  std::string text = exercise.declaration;
  for (const std::vector<fs::path>& files :
       {test_files(exercise), sorted_entries(exercise.supplied())}) {
    for (const fs::path& file : files)
      text += fmt::format("\n{} {}", file.filename().string(), fingerprint(read_file(file)));
  }
  return std::to_string(fingerprint(text));
}

std::string entry_source(const Exercise& exercise) {
  const fs::path file = own_test_file(exercise, "_entry.cpp");
  if (fs::exists(file)) return text_of_lab_file(file);
  if (!exercise.function)
    throw MachineFault(fmt::format("{} needs a 'function' in lab.yaml, or else {}.", exercise.id(),
                                   file.string()));
  const Signature& signature = exercise.function->signature;
  return fmt::format("#include <cuda_runtime_api.h>\n{}{};\n{}", signature.includes(),
                     signature.text, entry_that_calls(signature.name, *exercise.function));
}

fs::path compiled_entry(const Exercise& exercise) {
  return compile_lab_code(exercise, entry_source(exercise), {"-O1", "-c"}, ".o");
}

fs::path compiled_tests(const Exercise& exercise) {
  const fs::path tests = own_test_file(exercise, "_test.cpp");
  std::string source = text_of_lab_file(tests);
  if (source.empty() && !exercise.function && !exercise.program)
    throw MachineFault(fmt::format("{} needs a 'function' or a 'program' in lab.yaml, or else {}.",
                                   exercise.id(), tests.string()));
  if (source.empty() && exercise.function) {
    if (fs::exists(exercise.inputs_file()))
      source = fmt::format(
          "#include \"harness/job/job.hpp\"\nusing namespace warplab;\n{}extern \"C\" void {}(Job& "
          "job) {{ make_inputs(job); }}\n",
          text_of_lab_file(exercise.inputs_file()), kInputsSymbol);
    if (const std::string& oracle = exercise.function->oracle; !oracle.empty())
      source += exercise.function->signature.includes() + text_of_lab_file(exercise.oracle_file()) +
                entry_that_calls(oracle, *exercise.function);
  }
  // The last two make the library use its own copies of inline functions, which are optimised more.
  return source.empty()
             ? fs::path()
             : compile_lab_code(
                   exercise, source,
                   {"-shared", "-fvisibility-inlines-hidden", "-Wl,-Bsymbolic-functions"}, ".so");
}

}  // namespace warplab
