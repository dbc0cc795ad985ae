#include <cstdio>

#include "grader/cli/command_line.hpp"
#include "grader/grading/exit_status.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace {

int complain(const std::exception& error, int status) {
  std::fprintf(stderr, "grader: %s\n", warplab::printable(error.what()).c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    warplab::CommandLine line;
    warplab::add_student_commands(line);
    warplab::add_program_commands(line);
    warplab::add_workbench_commands(line);
    warplab::add_instructor_commands(line);
    warplab::add_author_commands(line);
    return line.run(argc, argv);
  } catch (const warplab::UsageError& error) {
    return complain(error, warplab::kExitUsage);
  } catch (const std::exception& error) {
    return complain(error, warplab::kExitFault);
  }
}
