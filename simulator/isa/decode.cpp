#include "simulator/isa/decode.hpp"

#include <algorithm>

#include "simulator/isa/decoders.hpp"
#include "simulator/isa/homes.hpp"
#include "simulator/isa/idioms.hpp"
#include "simulator/isa/layout.hpp"
#include "simulator/isa/simplify.hpp"
#include "simulator/ptx/library_files.hpp"
#include "simulator/ptx/names.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kMostSharedVariables = std::size_t{1} << (32 - kSharedSpacingBits);

// For each .loc, the innermost line that is the user's own.
std::vector<SourceLine> user_lines(const ptx::Module& module, Program& program,
                                   const std::string& library_path) {
  std::map<int, std::uint32_t> file_numbers;
  std::map<int, bool> are_library;
  for (const auto& [number, path] : module.files) {
    are_library[number] = is_library(path, library_path);
    file_numbers[number] = static_cast<std::uint32_t>(program.files.size());
    program.files.push_back(path);
  }
  std::vector<SourceLine> lines;
  for (const ptx::Location& location : module.locations) {
    const std::uint32_t file = file_numbers[location.file];
    const bool in_library = are_library[location.file];
    const bool goes_to_caller = location.inlined_at >= 0 && (location.line == 0 || in_library);
    lines.push_back(goes_to_caller
                        ? lines[static_cast<std::size_t>(location.inlined_at)]
                        : SourceLine{file, static_cast<std::uint32_t>(location.line), in_library});
  }
  return lines;
}

void decode_one(Emitter& e, const ptx::Instruction& instruction, SourceLine line,
                Decoder* instead = nullptr) {
  try {
    e.begin(instruction, line);
    if (instead == nullptr && is_small_float_arithmetic(e)) instead = decode_small_float;
    (instead != nullptr ? instead : row_of(e.opcode()).decode)(e);
    e.end();
  } catch (const Unsupported& what) {
    e.give_up(what.what());
  }
}

void decode_function(Emitter& e, const std::vector<SourceLine>& lines, Program& program,
                     Function& function) {
  ptx::Instruction implied;
  implied.opcode = "ret";
  if (!e.source().is_kernel) decode_one(e, implied, {}, receive_arguments);
  std::vector<std::uint32_t> first_op;
  SourceLine line;
  for (const ptx::Instruction& instruction : e.source().instructions) {
    first_op.push_back(static_cast<std::uint32_t>(e.ops().size()));
    if (instruction.location >= 0) line = lines[static_cast<std::size_t>(instruction.location)];
    decode_one(e, instruction, line);
    for (const ptx::Operand& operand : instruction.operands) {
      function.prints |= operand.name == "vprintf";
      function.can_be_undone &= operand.name != "malloc" && operand.name != "free";
    }
  }
  first_op.push_back(static_cast<std::uint32_t>(e.ops().size()));
  decode_one(e, implied, line);
  e.resolve_labels(first_op);
  simplify(e.ops(), function);
  function.entry = static_cast<std::uint32_t>(program.ops.size());
  lay_out(e.ops(), program.ops);
  function.end = static_cast<std::uint32_t>(program.ops.size());
  mark_idioms(program.ops, function);
  assign_homes(program.ops, function);
}

void note_effects(const Op& op, Function& kernel) {
  kernel.communicates |= op.is_ordered || (op.kind == Kind::fence && !op.is_block_scope);
  kernel.uses_async_proxy |=
      op.kind == Kind::bulk_copy || op.collective == Collective::warpgroup_product;
  kernel.hands_over_copies |= op.async == Async::hand_over;
  kernel.releases |= op.releases;
  kernel.has_system_scope |= op.is_system_scope;
  kernel.can_be_undone &= op.kind != Kind::texture || op.texture.use != TextureUse::write_surface;
  if (op.kind != Kind::store && op.kind != Kind::atomic) return;
  if (op.space == Space::global || op.space == Space::generic)
    kernel.narrowest_global_store = std::min(kernel.narrowest_global_store, op.access_bytes());
  if (op.space == Space::shared || op.space == Space::generic)
    kernel.narrowest_shared_store = std::min(kernel.narrowest_shared_store, op.access_bytes());
}

// Extends a kernel's callees and shared variables to all that it can reach.
void close_over_calls(const Program& program, Function& kernel) {
  const std::vector<Function>& functions = program.functions;
  std::set<std::uint32_t> reached;
  std::set<std::uint32_t> shared(kernel.shared_variables.begin(), kernel.shared_variables.end());
  for (std::vector<std::uint32_t> left = kernel.callees; !left.empty();) {
    const std::uint32_t index = left.back();
    left.pop_back();
    if (!reached.insert(index).second) continue;
    left.insert(left.end(), functions[index].callees.begin(), functions[index].callees.end());
    kernel.can_be_undone &= functions[index].can_be_undone;
    kernel.prints |= functions[index].prints;
    kernel.reads_grid_workspace |= functions[index].reads_grid_workspace;
    shared.insert(functions[index].shared_variables.begin(),
                  functions[index].shared_variables.end());
  }
  if (std::ranges::any_of(shared, [&](std::uint32_t index) {
        return program.shared_variables[index].kind == SharedVariable::Kind::dynamic;
      }))
    shared.insert(kDynamicShared);
  kernel.callees.assign(reached.begin(), reached.end());
  kernel.shared_variables.assign(shared.begin(), shared.end());
  reached.insert(static_cast<std::uint32_t>(&kernel - functions.data()));
  for (const std::uint32_t index : reached) {
    for (std::uint32_t pc = functions[index].entry; pc < functions[index].end; ++pc)
      note_effects(program.ops[pc], kernel);
  }
}

bool needs_packed_shared(const ptx::Function& function) {
  return std::ranges::any_of(function.instructions, [](const ptx::Instruction& instruction) {
    return instruction.opcode == "wgmma" || instruction.opcode == "mapa" ||
           std::ranges::count(instruction.modifiers, "multicast::cluster") > 0;
  });
}

}  // namespace

Program decode(const ptx::Module& module, ModuleSymbols& symbols, const std::string& library_path) {
  Program program;
  program.packs_shared = std::ranges::any_of(module.functions, needs_packed_shared);
  for (const ptx::Variable& variable : module.variables) {
    if (variable.space != "shared") continue;
    std::vector<SharedVariable>& shared = program.shared_variables;
    symbols.shared[variable.name] = static_cast<std::uint32_t>(shared.size());
    shared.push_back(
        {plain_name(variable.name), static_cast<std::uint32_t>(variable.bytes()),
         variable.is_extern ? SharedVariable::Kind::dynamic : SharedVariable::Kind::fixed});
  }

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
                                 .most_threads = source->most_threads,
                                 .cluster_shape = source->cluster_shape});
  }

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
    if (function.is_kernel) close_over_calls(program, function);
  }
  return program;
}

}  // namespace warplab::sim
