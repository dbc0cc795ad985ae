// Builds the project of an exercise that is a whole program, with one student's file in it.
#pragma once

#include "harness/compile/exercise_library.hpp"
#include "simulator/card/card.hpp"

namespace warplab {

// The result's path is that of the built folder, which is cached by content.
BuiltLibrary build_project(const Exercise& exercise, const std::string& source,
                           const sim::Card& card, const BuildOptions& options);

// Copies a project to where a sandboxed command may change it.
void copy_project(const std::filesystem::path& from, const std::filesystem::path& to);

// A sandbox passes on only a few variables, so this has `env` set the command's own inside it.
Command with_variables_as_words(Command command);

// What a sandboxed command left in its folder. Empty if that is no plain file there, since a link
// could lead to the answers.
std::string read_left_file(const std::filesystem::path& folder, const std::filesystem::path& name);

}  // namespace warplab
