#include "harness/compile/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <regex>
#include <set>

#include "harness/compile/nvcc.hpp"
#include "harness/compile/removed_names.hpp"
#include "harness/compile/user_compiler.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::size_t kProgramDiagnosticLines = 40;

// nvcc passes its arguments through a shell, and splits some at commas.
bool is_safe_for_nvcc(std::string_view text) {
  return !text.starts_with('-') && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+./=@").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

// The files that a makefile's rule from `nvcc -MD` depends on.
std::vector<std::string> prerequisites_in(const std::string& rule) {
  std::vector<std::string> files;
  const std::string list =
      replace_all(rule.substr(std::min(rule.find(": "), rule.size() - 2) + 2), "\\\n", " ");
  for (const std::string& word : split_lines(
           replace_all(replace_all(replace_all(list, "\\ ", "\t"), " ", "\n"), "\t", " "))) {
    if (!word.empty()) files.push_back(word);
  }
  return files;
}

std::string stamp_of_files(const std::vector<std::string>& files) {
  std::string stamp;
  for (const std::string& file : files) {
    std::error_code missing;
    stamp += fmt::format("{} {}\n", fs::last_write_time(file, missing).time_since_epoch().count(),
                         fs::file_size(file, missing));
  }
  return stamp;
}

// Without -rdc, nvcc fails on a function of another file, and makes a variable of one its own.
bool needs_other_files(const std::string& output) {
  return output.find("Unresolved extern function") != std::string::npos ||
         output.find("is treated as a static definition") != std::string::npos;
}

std::string line_directive(const fs::path& file) {
  return fmt::format("#line 1 \"{}\"\n",
                     replace_all(replace_all(file.string(), "\\", "\\\\"), "\"", "\\\""));
}

class ProgramBuilder {
 public:
  ProgramBuilder(const ProgramSources& sources, const sim::Card& card)
      : sources_(sources), card_(card) {
    std::string name =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}", fs::current_path().string(), card.architecture,
                    fmt::join(sources.flags, "\n"), fmt::join(sources.definitions, "\n"),
                    stamp_of_files({installation().nvcc}), sources.files.size());
    for (const auto* paths : {&sources.files, &sources.include_folders}) {
      for (const fs::path& path : *paths) name += '\n' + path.string();
    }
    for (const Setting& setting : sources.settings)
      name += fmt::format("\n{}={}", setting.name, setting.value);
    folder_ = installation().kernel_cache / "programs" / fmt::format("{:016x}", fingerprint(name));
    fs::create_directories(folder_);
  }

  BuiltProgram build() {
    const FileLock lock(folder_ / "lock", FileLock::Need::optional);
    if (!sources_.settings.empty()) stage_headers();
    std::vector<Completed> compiled(sources_.files.size());
    const auto compile_all = [&] {
      for_each_in_parallel(compiled.size(), [&](std::size_t i) { compiled[i] = compile(i); });
    };
    compile_all();
    if (compiled.size() > 1 && !links_device_code() &&
        std::ranges::any_of(compiled, needs_other_files, &Completed::output)) {
      write_file(folder_ / "needs-rdc", "");
      compile_all();
    }
    BuiltProgram built;
    for (const std::string& note : nvcc_call(sources_.flags, card_).notes)
      built.remarks.push_back("grader: note: " + note);
    for (std::size_t i = 0; i < compiled.size(); ++i) {
      const fs::path& file = sources_.files[i];
      if (!compiled[i].ending.succeeded())
        return {.failure = Finding{
                    .kind = FindingKind::compile_error,
                    .file = file,
                    .message = "nvcc " + compiled[i].ending.describe() + ".",
                    .detail = first_lines(replace_all(compiled[i].output, unit(i), file.string()),
                                          kProgramDiagnosticLines)}};
      if (is_program_source(file))
        std::ranges::copy(warnings_of_removed_names(file, read_user_text(file)),
                          std::back_inserter(built.remarks));
    }
    built.failure = link();
    if (!built.failure) built.path = folder_ / "program";
    return built;
  }

 private:
  bool links_device_code() const { return fs::exists(folder_ / "needs-rdc"); }

  std::string unit(std::size_t index) const {
    return folder_ / fmt::format("unit{}{}", index, sources_.files[index].extension().string());
  }

  // The path as the user gave it, so that __FILE__ and messages have it, or else a link to it.
  std::string safe_path(const fs::path& path) const {
    if (is_safe_for_nvcc(path.string())) return path.empty() ? "." : path;
    const fs::path link =
        folder_ /
        fmt::format("link{:016x}{}", fingerprint(path.string()),
                    is_safe_for_nvcc(path.extension().string()) ? path.extension().string() : "");
    std::error_code exists;
    fs::create_symlink(fs::absolute(path), link, exists);
    return link;
  }

  // So deep that a header which is named by way of ".." stays within our folder.
  fs::path staged_headers() const { return folder_ / "headers/a/b/c/d"; }

  // A setting may replace a value in a header, so the user's headers are compiled from copies.
  void stage_headers() {
    const std::map<std::string, fs::path> headers = own_headers_of(sources_);
    for (const fs::path& file : sources_.files) {
      if (is_program_source(file)) all_code_ += read_user_text(file) + '\n';
    }
    for (const auto& [name, file] : headers) all_code_ += clean_text(read_file(file)) + '\n';
    for (const auto& [name, file] : headers) {
      const fs::path copy = (staged_headers() / name).lexically_normal();
      const std::string text =
          line_directive(file) + with_own_settings(clean_text(read_file(file)));
      if (is_inside(copy, folder_) && (!fs::exists(copy) || read_file(copy) != text))
        write_file(copy, text);
    }
  }

  // A name that some other file sets is left to that file.
  std::string with_own_settings(const std::string& source) const {
    std::vector<Setting> own = sources_.settings;
    std::erase_if(own, [&](const Setting& setting) {
      return sets_value_of(all_code_, setting.name) && !sets_value_of(source, setting.name);
    });
    return with_settings(source, own);
  }

  // A copy in clean UTF-8, which also holds the text that nvcc's arguments cannot.
  std::string staged_source(const fs::path& file) const {
    std::string text;
    for (const std::string& definition : sources_.definitions) {
      const std::size_t equals = definition.find('=');
      if (!is_safe_for_nvcc(definition))
        text += fmt::format("#define {} {}\n", definition.substr(0, equals),
                            equals == std::string::npos ? "1" : definition.substr(equals + 1));
    }
    return text + line_directive(file) + with_own_settings(read_user_text(file)) + '\n';
  }

  Arguments shared_flags() const {
    Arguments flags = sources_.flags;
    const auto has = [&](std::string_view start) {
      return std::ranges::any_of(flags, [&](const std::string& flag) {
        return flag.starts_with(start) || flag.starts_with('-' + std::string(start));
      });
    };
    if (!has("-O") && !has("-optimize")) flags.emplace_back("-O2");
    if (!has("-std")) flags.emplace_back("-std=c++17");
    if (links_device_code()) flags.emplace_back("-rdc=true");
    const auto uses_openmp = [](const fs::path& file) {
      return is_program_source(file) && read_user_text(file).find("<omp.h>") != std::string::npos;
    };
    if (std::ranges::any_of(sources_.files, uses_openmp)) flags.emplace_back("-Xcompiler=-fopenmp");
    return flags;
  }

  Completed compile(std::size_t index) const {
    const fs::path& file = sources_.files[index];
    if (!is_program_source(file)) return {};
    const std::string stem = unit(index);
    const std::string source = staged_source(file);
    if (!fs::exists(stem) || read_file(stem) != source) write_file(stem, source);
    Arguments arguments{"-I" + safe_path(file.parent_path())};
    if (!sources_.settings.empty())
      arguments.insert(arguments.begin(), "-I" + staged_headers().string());
    for (const fs::path& included : sources_.include_folders)
      arguments.push_back("-I" + safe_path(included));
    for (const std::string& definition : sources_.definitions) {
      if (is_safe_for_nvcc(definition)) arguments.push_back("-D" + definition);
    }
    std::ranges::copy(shared_flags(), std::back_inserter(arguments));
    arguments.insert(arguments.end(),
                     {"--extended-lambda", "--expt-relaxed-constexpr", "-DNVTX_DISABLE", "-c", stem,
                      "-o", stem + ".o", "-MD", "-MF", stem + ".d"});
    return run_unless_fresh(arguments, stem + ".stamp", [&] {
      return fs::exists(stem + ".d") ? prerequisites_in(read_file(stem + ".d")) : Arguments{stem};
    });
  }

  // The stamp is of the command and of the files that went into its last success.
  Completed run_unless_fresh(const Arguments& arguments, const fs::path& stamp_file,
                             const std::function<Arguments()>& inputs) const {
    const CompilerCall call = nvcc_call(arguments, card_);
    const auto stamp = [&] {
      return fmt::format("{}\n{}", fmt::join(call.arguments, "\n"), stamp_of_files(inputs()));
    };
    if (fs::exists(stamp_file) && read_file(stamp_file) == stamp()) return {};
    fs::remove(stamp_file);
    const fs::file_time_type started = fs::file_time_type::clock::now();
    Completed done = run_compiler(installation().nvcc, call);
    const auto was_edited_meanwhile = [&](const std::string& file) {
      std::error_code missing;
      return fs::last_write_time(file, missing) > started;
    };
    if (done.ending.succeeded() && std::ranges::none_of(inputs(), was_edited_meanwhile))
      write_file(stamp_file, stamp());
    return done;
  }

  std::optional<Finding> link() const {
    Arguments inputs;
    for (std::size_t i = 0; i < sources_.files.size(); ++i)
      inputs.push_back(is_program_source(sources_.files[i]) ? unit(i) + ".o"
                                                            : safe_path(sources_.files[i]));
    Arguments arguments = inputs;
    std::ranges::copy(shared_flags(), std::back_inserter(arguments));
    arguments.insert(arguments.end(), {"-o", folder_ / "program"});
    for (const fs::path& file : sources_.files) {
      if (file.extension() == ".so")
        std::ranges::copy(
            for_linker(Compiler::nvcc, {"-rpath", safe_path(fs::absolute(file).parent_path())}),
            std::back_inserter(arguments));
    }
    // A library that is named with -l may have changed, and we cannot tell.
    const bool has_libraries = std::ranges::any_of(
        sources_.flags, [](const std::string& flag) { return flag.starts_with("-L"); });
    if (has_libraries) fs::remove(folder_ / "program.stamp");
    inputs.push_back(installation().simulator_runtime());
    const Completed linker =
        run_unless_fresh(arguments, folder_ / "program.stamp", [&] { return inputs; });
    if (linker.ending.succeeded()) return std::nullopt;
    const std::string missing = first_undefined_symbol(linker.output);
    return Finding{
        .kind = FindingKind::compile_error,
        .message = missing.empty()
                       ? "it does not link."
                       : "nothing defines " + missing + ". Name all of the program's files.",
        .detail = missing.empty() ? first_lines(linker.output, kProgramDiagnosticLines) : ""};
  }

  const ProgramSources& sources_;
  const sim::Card& card_;
  fs::path folder_;
  std::string all_code_;  // only if there are settings
};

}  // namespace

BuiltProgram build_program(const ProgramSources& sources, const sim::Card& card) {
  return ProgramBuilder(sources, card).build();
}

std::map<std::string, fs::path> own_headers_of(const ProgramSources& sources) {
  static const std::regex include(R"(\s*#\s*include\s*["<]([^">]+)[">].*)");
  constexpr std::size_t kLongestLine = 500;
  std::map<std::string, fs::path> headers;
  std::vector<fs::path> files;
  std::ranges::copy_if(sources.files, std::back_inserter(files), is_program_source);
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::vector<fs::path> folders = sources.include_folders;
    folders.insert(folders.begin(), files[i].parent_path());
    for (const std::string& line : split_lines(clean_text(read_file(files[i])))) {
      std::smatch name;
      if (line.size() > kLongestLine || !std::regex_match(line, name, include)) continue;
      const auto folder = std::ranges::find_if(
          folders, [&](const fs::path& one) { return fs::is_regular_file(one / name.str(1)); });
      if (folder != folders.end() && headers.emplace(name[1], *folder / name.str(1)).second)
        files.push_back(*folder / name.str(1));
    }
  }
  return headers;
}

bool is_program_source(const fs::path& file) {
  static const std::set<fs::path> endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
  return endings.contains(file.extension());
}

}  // namespace warplab
