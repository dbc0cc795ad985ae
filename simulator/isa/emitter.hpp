// Collects the operations of one function, and resolves the names in its operands.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "simulator/isa/program.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

// What all functions of a module can name.
struct ModuleSymbols {
  std::map<std::string, std::uint64_t> addresses;  // of global and constant variables and functions
  std::map<std::string, std::uint32_t> shared;
  std::uint64_t parameters = 0;  // the address of the running kernel's
  std::map<std::uint64_t, std::uint32_t> constant_rows;
  unsigned sm_count = 0;
};

// Empty for a modifier that is no type, and for the floating types below f32.
std::optional<Type> parse_type(const std::string& modifier);

class Emitter {
 public:
  Emitter(Program& program, ModuleSymbols& symbols, const ptx::Function& source,
          Function& function);

  // The operations that follow belong to this instruction, and carry its guard and its line.
  // Throws Unsupported for an opcode that is not in the table.
  void begin(const ptx::Instruction& instruction, SourceLine line);

  // Throws Unsupported if the instruction has a modifier that no decoder asked about.
  void end();

  // Replaces the instruction's operations by one that stops the launch, should it ever be reached.
  void give_up(const std::string& what);

  // The operations that `body` emits run only in the lanes for which the predicate holds.
  void only_if(RegisterRef predicate, const std::function<void()>& body);

  // Stops the launch if the predicate holds in any lane. The message follows that thread's name.
  void fault_if(RegisterRef predicate, FaultText text);

  // Runs `body` again and again in the lanes for which the predicate that it returns holds.
  void repeat(const std::function<RegisterRef()>& body);

  const std::vector<std::string>& modifiers() const { return instruction_->modifiers; }
  Opcode opcode() const { return blank_.instruction.opcode; }
  std::string full_name() const;
  std::size_t operand_count() const { return instruction_->operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;
  bool is_literal(std::size_t index) const { return operand(index).name.empty(); }
  bool is_predicate(std::size_t index) const;
  [[noreturn]] void unsupported() const;

  // These mark the modifiers that they find as understood.
  bool has(std::string_view modifier);
  std::optional<std::size_t> which(std::initializer_list<std::string_view> modifiers);
  void ignore_modifiers_starting(std::string_view prefix);
  Type type(std::size_t index = 0);

  RegisterRef in(const ptx::Operand& operand, Type type);
  RegisterRef in(std::size_t index, Type type) { return in(operand(index), type); }
  RegisterRef out(const ptx::Operand& operand, Type type);
  RegisterRef out(std::size_t index, Type type) { return out(operand(index), type); }
  RegisterRef constant(std::uint64_t bits);
  RegisterRef constant_row(const Row& row);
  RegisterRef argument(std::uint32_t offset, Type type);
  RegisterRef shared_place(std::uint32_t variable, std::uint64_t offset = 0);
  RegisterRef temporary(Type type);
  RegisterRef carry_flag();

  // With the instruction's guard and line. Only the second joins the function's operations.
  Op blank(Kind kind) const;
  Op& emit(Kind kind);
  Op& compute(Handler handler, RegisterRef out, std::initializer_list<RegisterRef> in);
  RegisterRef computed(Handler handler, Type type, std::initializer_list<RegisterRef> in);
  void move(RegisterRef to, RegisterRef from);

  // The usual form: operand 0 from all the others, which have one type.
  Op& compute_all(Handler handler, Type result, Type inputs);

  // The rows of a .param variable of a call or of a device function, if the name is one.
  struct RowSpan {
    RegisterRef first;
    std::uint32_t count;
  };
  std::optional<RowSpan> parameter_rows(const std::string& name);
  std::optional<std::uint32_t> kernel_parameter_offset(const std::string& name) const;

  // The index of the instruction that follows the label.
  std::uint32_t label(const std::string& name) const;
  const std::vector<ptx::Operand>& jump_table(const std::string& name) const;

  // Notes a call; through a pointer if the name is no function's.
  void note_call(const std::string& name);

  unsigned sm_count() const { return symbols_.sm_count; }
  bool packs_shared() const { return program_.packs_shared; }
  const ptx::Function& source() const { return source_; }
  Function& function() { return function_; }
  std::vector<Op>& ops() { return ops_; }

  // Makes the branches' targets operations. `first_op` has that of each instruction.
  void resolve_labels(const std::vector<std::uint32_t>& first_op);

 private:
  template <class Map>
  typename Map::const_iterator find_in_scopes(const Map& map, const std::string& name) const;
  const ptx::Variable* variable(const std::string& name) const;
  RegisterRef rows_of(const ptx::Variable& variable, const std::string& name);
  std::optional<RegisterRef> address_of(const ptx::Operand& operand);
  void declare(const ptx::Variable& variable);

  Program& program_;
  ModuleSymbols& symbols_;
  const ptx::Function& source_;
  Function& function_;
  std::vector<Op> ops_;

  std::map<ptx::ScopedName, const ptx::Variable*> variables_;
  std::map<ptx::ScopedName, RegisterRef> registers_;
  std::map<const ptx::Variable*, std::uint32_t> addresses_;  // of locals and shared variables
  std::map<std::string, std::uint32_t> kernel_parameters_;
  std::optional<RegisterRef> carry_;
  std::set<std::size_t> resolved_;  // the branches within an instruction

  const ptx::Instruction* instruction_ = nullptr;
  std::vector<bool> is_understood_;
  std::size_t first_op_ = 0;
  Op blank_;
  Op guarded_blank_;  // with only the instruction's own guard
};

}  // namespace warplab::sim
