#include "simulator/ptx/link.hpp"

#include <algorithm>
#include <set>

namespace warplab::sim::ptx {
namespace {

using Renames = std::map<std::string, std::string>;

void rename(std::string& name, const Renames& renames) {
  if (const auto found = renames.find(name); found != renames.end()) name = found->second;
}

void rename(std::vector<Operand>& operands, const Renames& renames) {
  for (Operand& operand : operands) {
    rename(operand.name, renames);
    rename(operand.items, renames);
  }
}

// Two files may each have a private name, such as that of a string, for different things.
Renames private_clashes(const Module& whole, const Module& part) {
  std::set<std::string> taken;
  for (const Variable& variable : whole.variables) taken.insert(variable.name);
  for (const Function& function : whole.functions) taken.insert(function.name);
  Renames renames;
  const auto check = [&](const auto& named) {
    if (!named.is_visible && taken.contains(named.name))
      renames[named.name] = named.name + "$" + std::to_string(taken.size());
  };
  std::ranges::for_each(part.variables, check);
  std::ranges::for_each(part.functions, check);
  return renames;
}

}  // namespace

void link(Module& whole, Module part) {
  const Renames renames = private_clashes(whole, part);
  const int files = whole.files.empty() ? 0 : whole.files.rbegin()->first;
  const auto locations = static_cast<int>(whole.locations.size());
  whole.architecture = part.architecture;
  for (auto& [number, path] : part.files) whole.files[files + number] = std::move(path);
  for (const auto& [file, line, inlined_at] : part.locations)
    whole.locations.push_back(
        {files + file, line, inlined_at < 0 ? inlined_at : locations + inlined_at});
  for (Variable& variable : part.variables) {
    rename(variable.name, renames);
    rename(variable.initial, renames);
    const auto same = std::ranges::find(whole.variables, variable.name, &Variable::name);
    if (same == whole.variables.end()) {
      whole.variables.push_back(std::move(variable));
    } else if (!variable.is_extern) {
      *same = std::move(variable);
    }
  }
  for (Function& function : part.functions) {
    rename(function.name, renames);
    for (Instruction& instruction : function.instructions) {
      rename(instruction.operands, renames);
      if (instruction.location >= 0) instruction.location += locations;
    }
    whole.functions.push_back(std::move(function));
  }
}

}  // namespace warplab::sim::ptx
