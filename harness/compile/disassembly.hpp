// Keeps the machine code of what is built, and has nvdisasm list it for the cost model.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/sandbox/sandbox.hpp"

namespace warplab {

// Takes the cubins that nvcc left in `folder` as those of the library or program.
void keep_machine_code(const std::filesystem::path& folder, const std::filesystem::path& binary);

// Takes the cubins that lie in a program's own file. Returns what stands for the program's path in
// the functions below, which is `home` or else a place in the kernel cache.
std::filesystem::path keep_machine_code_of(std::string_view program,
                                           std::filesystem::path home = {});

// Lists those that have no listing yet. Where that fails, the model gives no time.
void list_machine_code(const std::filesystem::path& binary, const Sandbox& sandbox = {});

// The end of a sentence, with the remedy.
std::string why_no_machine_code();

struct ListedInstruction {
  std::string kernel;  // as in the PTX
  std::string text;
  // Files and lines: where it was written, and then the calls through which that was inlined.
  std::vector<std::pair<std::string, int>> places;
  std::string label;  // by which branches name it, if any do
};

// For people to read. Empty without nvdisasm.
std::vector<ListedInstruction> list_instructions(const std::filesystem::path& binary,
                                                 const Sandbox& sandbox = {});

}  // namespace warplab
