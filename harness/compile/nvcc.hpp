// The one way in which nvcc is called, for exercises and for whole programs alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/sandbox/sandbox.hpp"
#include "simulator/card/card.hpp"

namespace warplab {

// The command's start: machine code for the architecture, with readable PTX and line numbers
// beside it, so that one object serves the card and the simulator. The suffix "a" adds the
// instructions that no other architecture has.
std::vector<std::string> nvcc_arguments(int architecture, std::string_view suffix = "");

// Runs a build tool in `folder`, which also takes its temporary files. Throws MachineFault if it
// fails for want of memory or disk, since that says nothing about the source.
Completed run_build_tool(std::vector<std::string> arguments, const std::filesystem::path& folder,
                         const Sandbox& sandbox = {});

// The first name that the linker's output calls undefined, or an empty string.
std::string first_undefined_symbol(const std::string& linker_output);

// Such as "12.9". Throws MachineFault if nvcc does not run.
std::string toolkit_version();

// The architectures that nvcc can compile for, such as 75 and 90, in rising order.
std::vector<int> supported_architectures();

// What to compile for: a card's own, or the newest that nvcc knows if the card is newer. Throws
// MachineFault if it is too old.
int architecture_for(int architecture, const std::string& card_name);
int architecture_for(const sim::Card& card);

}  // namespace warplab
