#pragma once

#include <map>

#include "simulator/core/memory.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

struct LoadedModule {
  Program program;
  int architecture = 0;
  std::map<std::string, Region*> variables;  // global and constant, by their PTX names
};

// Allocates the module's variables and decodes its functions. An instruction that is not supported
// fails only if it runs. Code from the toolkit's headers, or from a file whose path contains
// `library_path`, is put down to the line that it was inlined at.
LoadedModule load_module(const ptx::Module& module, Memory& memory, const Region& parameters,
                         const std::string& library_path);

}  // namespace warplab::sim
