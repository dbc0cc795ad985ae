#include "harness/compile/host_lines.hpp"

#include <fmt/format.h>

#include <climits>
#include <regex>
#include <span>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/ptx/library_files.hpp"

namespace warplab {
namespace {

// A worker's message cannot be trusted to be short.
constexpr std::size_t kMostFrames = 32;

std::pair<std::string, int> users_line(std::span<const std::uint64_t> call, const fs::path& binary,
                                       const Sandbox& sandbox) {
  const fs::path& addr2line = installation().addr2line;
  if (call.empty() || !fs::exists(addr2line)) return {};
  Command command{.arguments = {addr2line, "--inlines", "-e", binary}};
  for (const std::uint64_t address : call.first(std::min(call.size(), kMostFrames)))
    command.arguments.push_back(fmt::format("{:#x}", address));
  const Completed listed = run(confine(command, sandbox, {.readable = {addr2line, binary}}),
                               Seconds{sandbox.compile_seconds});
  const std::regex place(R"((.*):([1-9]\d{0,8})( \(discriminator \d+\))?)");
  for (const std::string& line : split_lines(listed.output)) {
    std::smatch match;
    if (line.size() > PATH_MAX || !std::regex_match(line, match, place)) continue;
    const std::string file = match[1];
    if (!sim::is_library(file) && !file.ends_with(".stub.c")) return {file, std::stoi(match[2])};
  }
  return {};
}

}  // namespace

void find_host_lines(Finding& finding, const fs::path& binary, const Sandbox& sandbox) {
  if (finding.line == 0)
    std::tie(finding.file, finding.line) =
        users_line(std::exchange(finding.call, {}), binary, sandbox);
  const auto [file, line] = users_line(std::exchange(finding.other_call, {}), binary, sandbox);
  finding.message = replace_all(finding.message, sim::kOtherCall,
                                line == 0              ? ""
                                : file == finding.file ? fmt::format(" at line {}", line)
                                                       : fmt::format(" at {}:{}", file, line));
}

}  // namespace warplab
