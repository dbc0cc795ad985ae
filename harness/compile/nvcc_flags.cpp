#include "harness/compile/nvcc_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>

#include "harness/compile/exercise_library.hpp"
#include "harness/compile/nvcc.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::string>;

constexpr int kVolta = 70;
constexpr int kOldestEverywhere = 75;  // every toolkit that we support has this one

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// The stand-in takes the place of all of these. What it lacks of them is refused when it is called.
bool is_nvidias_library(const std::string& word) {
  static const std::regex library(
      R"((-l|(.*/)?lib)(cuda(rt|devrt)?|cublas(Lt)?|curand|cudnn|cufftw?|cusparse|cusolver|culibos|nccl|nvrtc|)"
      R"(nvToolsExt|nvtx3interop|nvidia-ml)(_static)?(\.a|\.so[.0-9]*)?)");
  return word.size() < 1000 && std::regex_match(word, library);
}

// A file of further options stands for its words. Quotes, also inside a word, keep spaces in it.
void append_words_of(const fs::path& file, Words& words) {
  static const std::regex word(R"((?:[^\s"\\]|\\.|"[^"]*")+)");
  static const std::regex quoting(R"("|\\(.))");
  const std::string text = read_file(file);
  for (std::sregex_iterator one(text.begin(), text.end(), word), end; one != end; ++one)
    words.push_back(std::regex_replace(one->str(), quoting, "$1"));
}

// Our search path comes first, since the build's own may lead to the real runtime. It is of the old
// kind, which also comes before LD_LIBRARY_PATH.
void link_with_simulator(CompilerCall& call) {
  const fs::path runtime = installation().simulator_runtime();
  const Words search = for_linker(call.compiler, {"-rpath", runtime.parent_path(), "-rpath",
                                                  installation().bundled_libraries()});
  call.arguments.insert(call.arguments.begin(), search.begin(), search.end());
  std::ranges::copy(for_linker(call.compiler, {"--push-state", "--no-as-needed", runtime,
                                               installation().handover_library(), "--pop-state",
                                               "--disable-new-dtags", "--allow-shlib-undefined"}),
                    std::back_inserter(call.arguments));
}

// What the flags have asked for, such as 90 with the suffix "a".
struct Architecture {
  int number = 0;
  std::string suffix{};
};

// As on a real card, the code is for the newest of the architectures that the card can run.
Architecture choose_architecture(const std::string& asked, int of_card, CompilerCall& call) {
  static const std::regex named(R"((?:compute|sm|lto)_(\d{2,3})([af]?))");
  std::optional<Architecture> best;
  for (std::sregex_iterator one(asked.begin(), asked.end(), named), end; one != end; ++one) {
    const Architecture next{std::stoi(one->str(1)), one->str(2)};
    const auto rank = [&](int number) { return number <= of_card ? number : -number; };
    if (!best || rank(next.number) > rank(best->number)) best = next;
  }
  // Only sm_90a has wgmma.
  if (!best) return {of_card, of_card == kHopper ? "a" : ""};
  if (best->number == of_card) return *best;
  if (best->number < kVolta) call.arguments.emplace_back("-DWARPLAB_BEFORE_VOLTA");
  if (const int oldest = best->number < kOldestEverywhere ? supported_architectures().front() : 0;
      best->number < oldest) {
    call.notes.push_back(
        fmt::format("this toolkit has dropped sm_{}, so the code is compiled for sm_{}.",
                    best->number, oldest));
    return {oldest};
  }
  return *best;
}

}  // namespace

// nvcc cuts a value at its commas and hands it to a shell, unless the value is in quotes.
Words for_linker(Compiler compiler, const Words& words) {
  Words arguments;
  for (const std::string& word : words)
    arguments.insert(arguments.end(),
                     {"-Xlinker", compiler == Compiler::nvcc ? '"' + word + '"' : word});
  return arguments;
}

bool nvcc_flag_takes_value(std::string_view flag) {
  return is_among(flag, {"-o",
                         "--output-file",
                         "-I",
                         "--include-path",
                         "-isystem",
                         "--system-include",
                         "-include",
                         "--pre-include",
                         "-D",
                         "--define-macro",
                         "-U",
                         "--undefine-macro",
                         "-L",
                         "--library-path",
                         "-l",
                         "--library",
                         "-x",
                         "--x",
                         "-std",
                         "--std",
                         "-arch",
                         "--gpu-architecture",
                         "-code",
                         "--gpu-code",
                         "-gencode",
                         "--generate-code",
                         "-ccbin",
                         "--compiler-bindir",
                         "-Xcompiler",
                         "--compiler-options",
                         "-Xlinker",
                         "--linker-options",
                         "-Xptxas",
                         "--ptxas-options",
                         "-Xnvlink",
                         "--nvlink-options",
                         "-Xfatbin",
                         "--fatbin-options",
                         "-Xcudafe",
                         "-Xarchive",
                         "-maxrregcount",
                         "--maxrregcount",
                         "-rdc",
                         "--relocatable-device-code",
                         "-cudart",
                         "--cudart",
                         "-cudadevrt",
                         "--cudadevrt",
                         "-default-stream",
                         "--default-stream",
                         "-Werror",
                         "--Werror",
                         "-diag-suppress",
                         "--diag-suppress",
                         "-MF",
                         "-MT",
                         "-optf",
                         "--options-file",
                         "-odir",
                         "--output-directory",
                         "-keep-dir",
                         "--keep-dir",
                         "-t",
                         "--threads",
                         "--machine",
                         "--optimize",
                         "-ftz",
                         "--ftz",
                         "-fmad",
                         "--fmad",
                         "-prec-div",
                         "--prec-div",
                         "-prec-sqrt",
                         "--prec-sqrt",
                         "-compress-mode",
                         "--compress-mode",
                         "-run-args",
                         "--run-args"});
}

CompilerCall nvcc_call(const Words& given, const sim::Card& card) {
  if (const std::string ours = installation().build;
      ours.find_first_of("'\"$`\\") != std::string::npos)
    throw MachineFault(
        fmt::format("nvcc cannot take a path with a quote, a backslash or a $, and warplab is in "
                    "{}. Move it to a folder without them.",
                    ours));
  // The last two let a finding on the host name its line. A -g of the user's comes later, and wins.
  CompilerCall call{.compiler = Compiler::nvcc,
                    .arguments = {"-I" + installation().simulator_file("include").string(),
                                  "-lineinfo", "--no-compress", "-Wno-deprecated-gpu-targets",
                                  "-Xcompiler=-g1,-fno-optimize-sibling-calls"},
                    .links = true};
  std::string architectures;
  bool makes_one_text = false;
  bool has_host_compiler = false;
  Words words = given;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    const std::size_t equals = word.starts_with('-') ? word.find('=') : std::string::npos;
    const std::string flag = word.substr(0, equals);
    const bool has_next = equals == std::string::npos && nvcc_flag_takes_value(flag) &&
                          i + 1 < words.size() &&
                          !(flag == "-Werror" && words[i + 1].starts_with('-'));
    const std::string value = has_next                      ? words[++i]
                              : equals != std::string::npos ? word.substr(equals + 1)
                                                            : "";
    if (is_among(flag, {"-optf", "--options-file"})) {
      Words more;
      append_words_of(value, more);
      words.insert(words.begin() + static_cast<std::ptrdiff_t>(i) + 1, more.begin(), more.end());
    } else if (is_among(flag, {"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
                               "--generate-code"})) {
      architectures += value + ' ';
    } else if (is_among(flag, {"-G", "--device-debug", "-dlto", "--dlink-time-opt"})) {
      call.notes.push_back(
          flag + " is left out: the simulator runs the usual optimised code, and names its lines.");
    } else if (is_among(flag,
                        {"-optix-ir", "--optix-ir", "-m32", "-target-dir", "--target-directory"})) {
      throw UsageError(
          fmt::format("{} builds code that the simulator cannot run. Leave it out.", flag));
    } else if (!is_among(flag, {"-cudart", "--cudart", "-cudadevrt", "--cudadevrt", "-lineinfo",
                                "--generate-line-info", "-no-compress", "--no-compress",
                                "-compress-mode", "--compress-mode"}) &&
               !(is_among(flag, {"-Xfatbin", "--fatbin-options"}) &&
                 value.find("compress") != std::string::npos) &&
               !is_nvidias_library(is_among(flag, {"-l", "--library"}) ? "-l" + value : word)) {
      call.arguments.push_back(word);
      if (has_next) call.arguments.push_back(value);
    }
    has_host_compiler = has_host_compiler || is_among(flag, {"-ccbin", "--compiler-bindir"});
    makes_one_text = makes_one_text || is_among(flag, {"-ptx", "--ptx", "-cubin", "--cubin", "-E",
                                                       "--preprocess", "-M", "-MM"});
    if (makes_one_text ||
        is_among(flag, {"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w", "-dlink",
                        "--device-link", "-lib", "--lib", "-cuda", "--cuda", "-fatbin", "--fatbin",
                        "-V", "--version", "-h", "--help"}))
      call.links = false;
  }
  const int of_card = architecture_for(card);
  const auto [number, suffix] = choose_architecture(architectures, of_card, call);
  const std::string own = fmt::format("{}{}", number, suffix);
  // The card's driver would make machine code for the card, so the model gets that.
  const std::string machine = number >= of_card ? own : std::to_string(of_card);
  call.arguments.push_back(
      makes_one_text
          ? "-arch=sm_" + own
          : fmt::format("-gencode=arch=compute_{0},code=[sm_{1},compute_{0}]", own, machine));
  if (!has_host_compiler)
    call.arguments.insert(call.arguments.end(), {"-ccbin", installation().host_compiler});
  call.arguments.insert(call.arguments.end(), {"--cudart=shared", "--cudadevrt=none"});
  // With --cudart=none, nvcc would not link device code. So it is led to our runtime instead.
  call.arguments.insert(call.arguments.begin(),
                        "-L" + installation().simulator_runtime().parent_path().string());
  if (call.links) link_with_simulator(call);
  return call;
}

CompilerCall host_compiler_call(const Words& given) {
  Words words;
  for (const std::string& word : given) {
    if (word.starts_with('@') && fs::is_regular_file(word.substr(1))) {
      append_words_of(word.substr(1), words);
    } else {
      words.push_back(word);
    }
  }
  const auto is_ours = [](const std::string& word) {
    return is_nvidias_library(word) || word == installation().handover_library();
  };
  const bool only_compiles = std::ranges::any_of(words, [](const std::string& word) {
    return is_among(word, {"-c", "-S", "-E"});
  });
  CompilerCall call{.compiler = Compiler::host,
                    .arguments = given,
                    .links = !only_compiles && std::erase_if(words, is_ours) > 0};
  if (call.links) {
    call.arguments = words;
    link_with_simulator(call);
  }
  // Only code that can find the toolkit's headers gets ours.
  if (std::ranges::any_of(given, [](const std::string& word) {
        return word.find("cuda") != std::string::npos && word.find("include") != std::string::npos;
      }))
    call.arguments.insert(call.arguments.begin(),
                          {"-I" + installation().simulator_file("include").string(), "-g1"});
  return call;
}

}  // namespace warplab
