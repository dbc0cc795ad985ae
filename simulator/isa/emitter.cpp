#include "simulator/isa/emitter.hpp"

#include <algorithm>

#include "simulator/isa/decoders.hpp"
#include "simulator/isa/lanewise.hpp"
#include "simulator/ptx/names.hpp"

namespace warplab::sim {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr u64 kLargestLocals = 1 << 20;

u32 aligned(u64 offset, u32 alignment) {
  if (offset > kLargestLocals) throw Unsupported("over 1 MiB of local variables or parameters");
  return static_cast<u32>((offset + alignment - 1) / alignment * alignment);
}

u64 literal_bits(const ptx::Operand& literal, Type type) {
  if (type.is_predicate()) return literal.value != 0 ? 1 : 0;
  if (!type.is_float()) return literal.value;
  if (literal.kind == (type.is_wide() ? OperandKind::float64 : OperandKind::float32))
    return literal.value;
  const double value = literal.kind == OperandKind::float32 ? from_bits<float>(literal.value)
                       : literal.kind == OperandKind::float64
                           ? from_bits<double>(literal.value)
                           : double(from_bits<s64>(literal.value));
  return type.is_wide() ? to_bits(value) : to_bits(static_cast<float>(value));
}

void local_address(const Op& op, const Issue& issue, Register* out) {
  const u64 address = kLocalStart + issue.first_local + op.immediate;
  out[0].set_everywhere(static_cast<u32>(address));
  out[1].set_everywhere(static_cast<u32>(address >> 32));
}

Instruction describe(Opcode opcode, const std::vector<std::string>& modifiers) {
  Instruction described{opcode};
  bool has_type = false;
  for (const std::string& modifier : modifiers) {
    described.is_approximate |= modifier == "approx";
    described.is_widening |= modifier == "wide";
    described.is_non_coherent |= modifier == "nc";
    const std::optional<Type> type = parse_type(modifier);
    if (type) described.source_type = *type;
    if (type && !std::exchange(has_type, true)) described.type = *type;
  }
  return described;
}

}  // namespace

std::optional<Type> parse_type(const std::string& modifier) {
  if (modifier == "pred") return kPredicate;
  // In the order of Type::Class.
  const std::size_t kind = std::string_view("bsuf").find(modifier[0]);
  if (modifier.size() < 2 || kind == std::string_view::npos) return std::nullopt;
  for (const unsigned bytes : {1U, 2U, 4U, 8U}) {
    if (modifier.substr(1) == std::to_string(8 * bytes) && modifier != "f16") {
      return Type{static_cast<Type::Class>(kind), bytes};
    }
  }
  return std::nullopt;
}

Emitter::Emitter(Program& program, ModuleSymbols& symbols, const ptx::Function& source,
                 Function& function)
    : program_(program), symbols_(symbols), source_(source), function_(function) {
  u64 end = 0;
  for (const ptx::Variable& parameter : source.parameters) {
    if (!source.is_kernel) {
      declare(parameter);
      continue;
    }
    const u32 offset = aligned(end, parameter.alignment);
    end = offset + parameter.bytes();
    if (end > kParameterBytes) throw Unsupported("a kernel with over 32 KiB of arguments");
    kernel_parameters_[parameter.name] = offset;
    function.parameters.push_back({offset, aligned(parameter.bytes(), 1)});
  }
  for (const ptx::Variable& result : source.results) declare(result);
  for (const ptx::Variable& variable : source.variables) declare(variable);
}

void Emitter::declare(const ptx::Variable& variable) {
  variables_[{variable.scope, variable.name + (variable.is_numbered ? "<>" : "")}] = &variable;
  if (variable.space == "local") {
    addresses_[&variable] = aligned(function_.local_bytes, variable.alignment);
    function_.local_bytes = aligned(addresses_[&variable] + variable.bytes(), 16);
  } else if (variable.space == "shared") {
    addresses_[&variable] = static_cast<u32>(program_.shared_variables.size());
    program_.shared_variables.push_back({plain_name(variable.name), aligned(variable.bytes(), 1)});
  }
}

void Emitter::begin(const ptx::Instruction& instruction, SourceLine line) {
  instruction_ = &instruction;
  is_understood_.assign(instruction.modifiers.size(), false);
  first_op_ = ops_.size();
  guarded_blank_ = blank_ = {.source = line, .is_auxiliary = true};
  const std::optional<Opcode> opcode = find_opcode(instruction.opcode);
  if (opcode) blank_.instruction = describe(*opcode, instruction.modifiers);
  blank_.instruction.line = instruction.line;
  if (instruction.guard) {
    ptx::Operand guard = *instruction.guard;
    blank_.guard_is_negated = std::exchange(guard.negated, false);
    blank_.guard = in(guard, kPredicate);
    blank_.is_guarded = true;
  }
  guarded_blank_ = blank_;
  if (!opcode) unsupported();
}

void Emitter::end() {
  if (std::find(is_understood_.begin(), is_understood_.end(), false) != is_understood_.end()) {
    unsupported();
  }
  // One of the operations stands for the instruction: the first that does its kind of work.
  const auto rank = [](const Op& op) {
    return op.is_access() || op.kind == Kind::bulk_copy ||
                   op.collective >= Collective::matrix_product
               ? 2
           : op.kind == Kind::compute || op.kind == Kind::misuse ? 0
                                                                 : 1;
  };
  const auto main = std::ranges::max_element(ops_.begin() + static_cast<std::ptrdiff_t>(first_op_),
                                             ops_.end(), {}, rank);
  if (main != ops_.end()) (rank(*main) == 0 ? ops_.back() : *main).is_auxiliary = false;
}

void Emitter::only_if(RegisterRef predicate, const std::function<void()>& body) {
  const Op outer = blank_;
  if (std::exchange(blank_.is_guarded, false)) {
    const RegisterRef both = temporary(kPredicate);
    compute(lanewise([](u32 own, u32 guard, Literal flip) { return own & (guard ^ flip); }), both,
            {predicate, blank_.guard, constant(blank_.guard_is_negated ? 1 : 0)})
        .masking = blank_.guard_is_negated ? Masking::by_ones : Masking::by_zero;
    predicate = both;
  }
  blank_.is_guarded = true;
  blank_.guard_is_negated = false;
  blank_.guard = predicate;
  body();
  blank_ = outer;
}

void Emitter::fault_if(RegisterRef predicate, FaultText text) {
  only_if(predicate, [&] { emit(Kind::misuse).target = static_cast<u32>(program_.faults.size()); });
  program_.faults.push_back(std::move(text));
}

void Emitter::repeat(const std::function<RegisterRef()>& body) {
  const auto first = static_cast<u32>(ops_.size());
  only_if(body(), [&] {
    resolved_.insert(ops_.size());
    emit(Kind::branch).target = first;
  });
}

void Emitter::resolve_labels(const std::vector<u32>& first_op) {
  for (std::size_t i = 0; i < ops_.size(); ++i) {
    if (ops_[i].kind == Kind::branch && !resolved_.contains(i))
      ops_[i].target = first_op[ops_[i].target];
  }
}

void Emitter::give_up(const std::string& what) {
  ops_.resize(first_op_);
  resolved_.erase(resolved_.lower_bound(first_op_), resolved_.end());
  blank_ = guarded_blank_;
  emit(Kind::unsupported).target = static_cast<u32>(program_.faults.size());
  program_.faults.push_back({what});
}

std::string Emitter::full_name() const {
  std::string name = instruction_->opcode;
  for (const std::string& modifier : instruction_->modifiers) name += "." + modifier;
  return name;
}

void Emitter::unsupported() const { throw Unsupported("the instruction " + full_name()); }

const ptx::Operand& Emitter::operand(std::size_t index) const {
  if (index >= operand_count()) unsupported();
  return instruction_->operands[index];
}

bool Emitter::is_predicate(std::size_t index) const {
  const ptx::Variable* named = is_literal(index) ? nullptr : variable(operand(index).name);
  return named != nullptr && named->is_predicate;
}

bool Emitter::has(std::string_view modifier) {
  const std::vector<std::string>& modifiers = instruction_->modifiers;
  const auto found = std::find(modifiers.begin(), modifiers.end(), modifier);
  if (found == modifiers.end()) return false;
  is_understood_[static_cast<std::size_t>(found - modifiers.begin())] = true;
  return true;
}

std::optional<std::size_t> Emitter::which(std::initializer_list<std::string_view> modifiers) {
  for (std::size_t i = 0; i < modifiers.size(); ++i) {
    if (has(modifiers.begin()[i])) return i;
  }
  return std::nullopt;
}

void Emitter::ignore_modifiers_starting(std::string_view prefix) {
  for (std::size_t i = 0; i < modifiers().size(); ++i) {
    if (modifiers()[i].starts_with(prefix)) is_understood_[i] = true;
  }
}

Type Emitter::type(std::size_t index) {
  for (std::size_t i = 0; i < instruction_->modifiers.size(); ++i) {
    const std::optional<Type> type = parse_type(instruction_->modifiers[i]);
    if (type && index-- == 0) {
      is_understood_[i] = true;
      return *type;
    }
  }
  unsupported();
}

template <class Map>
typename Map::const_iterator Emitter::find_in_scopes(const Map& map,
                                                     const std::string& name) const {
  for (int scope = instruction_->scope; scope >= 0;
       scope = source_.parent_scope[std::size_t(scope)]) {
    if (const auto found = map.find({scope, name}); found != map.end()) return found;
  }
  return map.end();
}

const ptx::Variable* Emitter::variable(const std::string& name) const {
  const auto exact = find_in_scopes(variables_, name);
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  const auto numbered = stem == name.size()
                            ? variables_.end()
                            : find_in_scopes(variables_, name.substr(0, stem) + "<>");
  if (exact == variables_.end()) return numbered == variables_.end() ? nullptr : numbered->second;
  const bool is_hidden = numbered != variables_.end() && numbered->first.first > exact->first.first;
  return is_hidden ? numbered->second : exact->second;
}

RegisterRef Emitter::rows_of(const ptx::Variable& variable, const std::string& name) {
  const auto [entry, is_new] = registers_.try_emplace({variable.scope, name});
  if (is_new) {
    if (variable.space == "reg" && variable.bytes() > 8) unsupported();
    entry->second = {function_.rows, Bank::frame, variable.bytes() == 8};
    function_.rows += aligned(variable.bytes(), 4) / 4;
  }
  return entry->second;
}

std::optional<RegisterRef> Emitter::address_of(const ptx::Operand& operand) {
  const ptx::Variable* local = variable(operand.name);
  if (local != nullptr && local->space == "local") {
    const RegisterRef address = temporary(kDoubleWord);
    compute(local_address, address, {}).immediate = addresses_[local] + operand.value;
    return address;
  }
  const auto shared = symbols_.shared.find(operand.name);
  if (local != nullptr ? local->space == "shared" : shared != symbols_.shared.end()) {
    return shared_place(local != nullptr ? addresses_[local] : shared->second, operand.value);
  }
  if (const auto offset = kernel_parameter_offset(operand.name)) {
    return constant(symbols_.parameters + *offset + operand.value);
  }
  const auto global = symbols_.addresses.find(operand.name);
  if (global != symbols_.addresses.end()) return constant(global->second + operand.value);
  return std::nullopt;
}

RegisterRef Emitter::in(const ptx::Operand& operand, Type type) {
  if (operand.kind == OperandKind::list) unsupported();
  std::optional<RegisterRef> ref;
  const ptx::Variable* named = operand.name.empty() ? nullptr : variable(operand.name);
  if (operand.name.empty()) {
    ref = constant(literal_bits(operand, type));
  } else if (named != nullptr && named->space == "reg") {
    ref = rows_of(*named, operand.name);
  } else if (!(ref = address_of(operand))) {
    ref = read_special_register(*this, operand.name);
  }
  if (!ref) throw Unsupported("the operand " + operand.name + " of " + full_name());
  if (operand.negated) return computed(lanewise([](u32 p) { return p ^ 1; }), kPredicate, {*ref});
  if (type.is_wide() && !ref->is_wide) {
    return computed(lanewise([](u32 a) { return Halves{a, 0}; }), type, {*ref});
  }
  return type.is_wide() ? *ref : ref->low();
}

RegisterRef Emitter::out(const ptx::Operand& operand, Type type) {
  if (operand.name == "_") return temporary(type);
  const ptx::Variable* named = operand.kind == OperandKind::name ? variable(operand.name) : nullptr;
  if (named == nullptr || named->space != "reg") unsupported();
  const RegisterRef ref = rows_of(*named, operand.name);
  if (type.is_wide() && !ref.is_wide) unsupported();
  return ref;
}

RegisterRef Emitter::constant(u64 bits) {
  const auto [entry, is_new] =
      symbols_.constant_rows.try_emplace(bits, static_cast<u32>(program_.constants.size()));
  if (is_new) {
    program_.constants.emplace_back().fill(static_cast<u32>(bits));
    program_.constants.emplace_back().fill(static_cast<u32>(bits >> 32));
  }
  return {entry->second, Bank::constants, true};
}

RegisterRef Emitter::constant_row(const Row& row) {
  program_.constants.push_back(row);
  return {static_cast<u32>(program_.constants.size() - 1), Bank::constants};
}

RegisterRef Emitter::argument(u32 offset, Type type) {
  const u32 row = constant_row({}).row;
  constant_row({});
  function_.arguments.push_back({row, offset, type});
  return {row, Bank::constants, true};
}

RegisterRef Emitter::shared_place(u32 variable, u64 offset) {
  function_.shared_variables.push_back(variable);
  if (!packs_shared()) return constant(shared_address(variable) + offset);
  const u32 row = constant_row({}).row;
  constant_row({});
  program_.shared_places.push_back({row, variable, offset});
  return {row, Bank::constants, true};
}

RegisterRef Emitter::temporary(Type type) {
  const RegisterRef ref{function_.rows, Bank::frame, type.is_wide()};
  for (unsigned half = 0; half < (type.is_wide() ? 2 : 1); ++half)
    function_.temporaries.push_back(function_.rows++);
  return ref;
}

RegisterRef Emitter::carry_flag() {
  if (!carry_) carry_ = temporary(kWord);
  return *carry_;
}

Op Emitter::blank(Kind kind) const {
  Op op = blank_;
  op.kind = kind;
  return op;
}

Op& Emitter::emit(Kind kind) { return ops_.emplace_back(blank(kind)); }

Op& Emitter::compute(Handler handler, RegisterRef out, std::initializer_list<RegisterRef> in) {
  if (handler == nullptr) unsupported();
  Op& op = emit(Kind::compute);
  op.execute = handler;
  op.out = {out};
  op.in = in;
  return op;
}

RegisterRef Emitter::computed(Handler handler, Type type, std::initializer_list<RegisterRef> in) {
  const RegisterRef result = temporary(type);
  compute(handler, result, in);
  return result;
}

void Emitter::move(RegisterRef to, RegisterRef from) {
  compute(copy_of(to.is_wide), to, {from}).form = Form::copy;
}

Op& Emitter::compute_all(Handler handler, Type result, Type inputs) {
  RegisterRefs refs;
  for (std::size_t i = 1; i < operand_count(); ++i) refs.push_back(in(i, inputs));
  Op& op = compute(handler, out(0, result), {});
  op.in = refs;
  return op;
}

std::optional<Emitter::RowSpan> Emitter::parameter_rows(const std::string& name) {
  const ptx::Variable* named = variable(name);
  if (named == nullptr || named->space != "param") return std::nullopt;
  return RowSpan{rows_of(*named, name).low(), aligned(named->bytes(), 4) / 4};
}

std::optional<u32> Emitter::kernel_parameter_offset(const std::string& name) const {
  const auto found = kernel_parameters_.find(name);
  return found == kernel_parameters_.end() ? std::nullopt : std::optional(found->second);
}

u32 Emitter::label(const std::string& name) const {
  const auto found = find_in_scopes(source_.labels, name);
  if (found == source_.labels.end()) unsupported();
  return static_cast<u32>(found->second);
}

const std::vector<ptx::Operand>& Emitter::jump_table(const std::string& name) const {
  const auto found = find_in_scopes(source_.jump_tables, name);
  if (found == source_.jump_tables.end()) unsupported();
  return found->second;
}

void Emitter::note_call(const std::string& name) {
  const auto direct = symbols_.addresses.find(name);
  for (u32 callee = 0; callee < program_.functions.size(); ++callee) {
    const bool may_be_called = direct == symbols_.addresses.end()
                                   ? !program_.functions[callee].is_kernel
                                   : direct->second == kFunctionWindow + callee;
    if (may_be_called) function_.callees.push_back(callee);
  }
}

}  // namespace warplab::sim
