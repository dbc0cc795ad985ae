#include "harness/finding/wording.hpp"

#include <fmt/format.h>

namespace warplab {

std::string describe(const Finding& finding) {
  return finding.size.empty()
             ? finding.message
             : fmt::format("with {}{}: {}", finding.size,
                           finding.is_of_second_call ? ", in a second call" : "", finding.message);
}

std::string headline(const Finding& finding, std::string_view severity) {
  return fmt::format("{}{}: {}: {}: {}", finding.file,
                     finding.line > 0 ? fmt::format(":{}", finding.line) : "", severity,
                     name_of(finding.kind), describe(finding));
}

std::string describe_unsupported(const std::string& thing) {
  return "the simulator cannot run " + thing +
         ". That is a limit of ours, not a mistake of yours: see docs/students/simulator.md.";
}

}  // namespace warplab
