#include "grader/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

namespace warplab {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

}  // namespace

bool wants_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

ProgressLine::ProgressLine(std::size_t steps)
    : steps_(steps), is_shown_(is_terminal(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) std::fputs(kClearLine, stderr);
}

void ProgressLine::begin_step(const std::string& what) {
  const std::lock_guard lock(mutex_);
  ++begun_;
  if (is_shown_) fmt::print(stderr, "{}[{}/{}] {}", kClearLine, begun_, steps_, what);
}

}  // namespace warplab
