#include "simulator/decode/decode.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/core/finding.hpp"
#include "simulator/decode/emitter.hpp"
#include "simulator/decode/layout.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kMostSharedVariables = std::size_t{1} << (32 - kSharedSpacingBits);

bool is_library(const std::string& path, const std::string& library_path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  return path.starts_with("/usr/include/") || has("/bin/../") || has("/include/c++/") ||
         has("/include/cccl/") || has("/include/cub/") || has("/include/thrust/") ||
         (has("/targets/") && has("/include/")) || (!library_path.empty() && has(library_path));
}

// For each .loc, the innermost line that is the user's own.
std::vector<SourceLine> user_lines(const ptx::Module& module, Program& program,
                                   const std::string& library_path) {
  std::map<int, std::uint32_t> file_numbers;
  for (const auto& [number, path] : module.files) {
    file_numbers[number] = static_cast<std::uint32_t>(program.files.size());
    program.files.push_back(path);
  }
  std::vector<SourceLine> lines;
  for (const ptx::Location& location : module.locations) {
    const std::uint32_t file = file_numbers[location.file];
    const bool in_library = is_library(program.files[file], library_path);
    const bool goes_to_caller = location.inlined_at >= 0 && (location.line == 0 || in_library);
    lines.push_back(goes_to_caller
                        ? lines[static_cast<std::size_t>(location.inlined_at)]
                        : SourceLine{file, static_cast<std::uint32_t>(location.line), in_library});
  }
  return lines;
}

void allocate_variables(const ptx::Module& module, Memory& memory, LoadedModule& loaded,
                        ModuleSymbols& symbols) {
  for (const ptx::Variable& variable : module.variables) {
    const std::string name = plain_name(variable.name);
    std::vector<SharedVariable>& shared = loaded.program.shared_variables;
    if (variable.space == "shared") {
      symbols.shared[variable.name] =
          variable.is_extern ? kDynamicShared : static_cast<std::uint32_t>(shared.size());
      if (!variable.is_extern)
        shared.push_back({name, static_cast<std::uint32_t>(variable.bytes())});
    } else if (!variable.is_extern) {
      const Space space = variable.space == "const" ? Space::constant : Space::global;
      Region& region = variable.is_managed ? memory.map_host(name, variable.bytes())
                                           : memory.allocate(name, space, variable.bytes());
      region.starts_written = true;
      region.is_managed = variable.is_managed;
      loaded.variables[variable.name] = &region;
      symbols.addresses[variable.name] = region.address;
    }
  }
}

void initialise_variables(const ptx::Module& module, const LoadedModule& loaded,
                          const ModuleSymbols& symbols) {
  for (const ptx::Variable& variable : module.variables) {
    const auto region = loaded.variables.find(variable.name);
    if (region == loaded.variables.end() || region->second->bytes != variable.bytes()) continue;
    std::uint8_t* to = region->second->data;
    for (const ptx::Operand& element : variable.initial) {
      const auto symbol = symbols.addresses.find(element.name);
      if (!element.items.empty() || variable.element_bytes > sizeof element.value ||
          (!element.name.empty() && symbol == symbols.addresses.end())) {
        throw Unsupported("the initial value of " + plain_name(variable.name));
      }
      const std::uint64_t value = element.value + (element.name.empty() ? 0 : symbol->second);
      std::memcpy(to, &value, variable.element_bytes);
      to += variable.element_bytes;
    }
  }
}

template <class Decode>
void decode_one(Emitter& e, const ptx::Instruction& instruction, SourceLine line,
                const Decode& decode) {
  try {
    e.begin(instruction, line);
    if (!decode(e)) e.unsupported();
    e.end();
  } catch (const Unsupported& what) {
    e.give_up(what.what());
  }
}

bool decode_any(Emitter& e) {
  // Float arithmetic shares its opcodes with integer arithmetic, so it is tried first.
  return decode_memory(e) || decode_move(e) || decode_control(e) || decode_comparison(e) ||
         decode_conversion(e) || decode_float(e) || decode_bits(e) || decode_integer(e);
}

void decode_function(Emitter& e, const std::vector<SourceLine>& lines, Program& program,
                     Function& function) {
  ptx::Instruction implied;
  implied.opcode = "ret";
  if (!e.source().is_kernel) {
    decode_one(e, implied, {}, [](Emitter& emitter) {
      receive_arguments(emitter);
      return true;
    });
  }
  std::vector<std::uint32_t> first_op;
  SourceLine line;
  for (const ptx::Instruction& instruction : e.source().instructions) {
    first_op.push_back(static_cast<std::uint32_t>(e.ops().size()));
    if (instruction.location >= 0) line = lines[static_cast<std::size_t>(instruction.location)];
    decode_one(e, instruction, line, decode_any);
  }
  first_op.push_back(static_cast<std::uint32_t>(e.ops().size()));
  decode_one(e, implied, line, decode_control);
  for (Op& op : e.ops()) {
    if (op.kind == Kind::branch) op.target = first_op[op.target];
  }
  function.entry = static_cast<std::uint32_t>(program.ops.size());
  lay_out(e.ops(), program.ops);
  function.end = static_cast<std::uint32_t>(program.ops.size());
}

// Extends a kernel's callees and shared variables to all that it can reach.
void close_over_calls(const std::vector<Function>& functions, Function& kernel) {
  std::set<std::uint32_t> reached;
  std::set<std::uint32_t> shared(kernel.shared_variables.begin(), kernel.shared_variables.end());
  for (std::vector<std::uint32_t> left = kernel.callees; !left.empty();) {
    const std::uint32_t index = left.back();
    left.pop_back();
    if (!reached.insert(index).second) continue;
    left.insert(left.end(), functions[index].callees.begin(), functions[index].callees.end());
    shared.insert(functions[index].shared_variables.begin(),
                  functions[index].shared_variables.end());
  }
  kernel.callees.assign(reached.begin(), reached.end());
  kernel.shared_variables.assign(shared.begin(), shared.end());
}

}  // namespace

LoadedModule load_module(const ptx::Module& module, Memory& memory, const Region& parameters,
                         const std::string& library_path) {
  LoadedModule loaded;
  loaded.architecture = module.architecture;
  Program& program = loaded.program;
  ModuleSymbols symbols;
  symbols.parameters = parameters.address;
  allocate_variables(module, memory, loaded, symbols);

  // A function may be declared before it is defined.
  std::vector<const ptx::Function*> sources;
  for (const ptx::Function& source : module.functions) {
    const auto [entry, is_new] =
        symbols.addresses.try_emplace(source.name, kFunctionWindow + sources.size());
    if (is_new) sources.push_back(&source);
    if (source.has_body) sources.at(entry->second - kFunctionWindow) = &source;
  }
  for (const ptx::Function* source : sources) {
    program.functions.push_back({.name = source->name,
                                 .is_kernel = source->is_kernel,
                                 .has_body = source->has_body,
                                 .most_threads = source->most_threads});
  }
  initialise_variables(module, loaded, symbols);

  const std::vector<SourceLine> lines = user_lines(module, program, library_path);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i]->has_body) continue;
    Emitter emitter(program, symbols, *sources[i], program.functions[i]);
    decode_function(emitter, lines, program, program.functions[i]);
  }
  if (program.shared_variables.size() > kMostSharedVariables) {
    throw Unsupported("a file with over 1,024 __shared__ variables");
  }
  for (Function& function : program.functions) {
    if (function.is_kernel) close_over_calls(program.functions, function);
  }
  return loaded;
}

}  // namespace warplab::sim
