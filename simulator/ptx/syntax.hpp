// PTX as it is written, before anything is known of its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warplab::sim {

// Something that a card can do and the simulator cannot. The message names it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace ptx {

struct Operand {
  enum class Kind { name, integer, float32, float64, address, list };

  Kind kind = Kind::integer;
  std::string name{};            // of a register, variable or label; an address may have none
  std::uint64_t value = 0;       // a number's bits, or the offset from a name
  bool negated = false;          // !p
  std::vector<Operand> items{};  // {a, b}, (a, b) and a|b
};

// One .loc directive.
struct Location {
  int file = 0;
  int line = 0;
  int inlined_at = -1;  // an earlier entry of Module::locations
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // "global", "u32"
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  int scope = 0;
  int location = -1;
  std::uint32_t line = 0;  // of the PTX
};

struct Variable {
  std::string space;  // "reg", "param", "global", "const", "shared" or "local"
  std::string name;
  std::uint32_t element_bytes = 0;
  std::uint64_t elements = 1;
  std::uint32_t alignment = 0;
  bool is_numbered = false;  // %r<9> declares %r0 to %r8
  bool is_predicate = false;
  bool is_extern = false;
  bool is_visible = false;  // to other files
  bool is_managed = false;
  std::vector<Operand> initial;
  int scope = 0;

  std::uint64_t bytes() const { return element_bytes * elements; }
};

using ScopedName = std::pair<int, std::string>;

struct Function {
  std::string name;
  bool is_kernel = false;
  bool has_body = false;
  bool is_visible = false;                       // to other files
  std::uint64_t most_threads = 0;                // from __launch_bounds__, or 0
  std::array<std::uint32_t, 3> cluster_shape{};  // from __cluster_dims__, or zeros
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Variable> variables;
  std::vector<Instruction> instructions;
  std::vector<int> parent_scope{-1};         // each { } is a scope; the body is scope 0
  std::map<ScopedName, std::size_t> labels;  // to the index of the next instruction
  std::map<ScopedName, std::vector<Operand>> jump_tables;
};

struct Module {
  int architecture = 0;  // 80 for .target sm_80
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Location> locations;
  std::map<int, std::string> files;
};

}  // namespace ptx
}  // namespace warplab::sim
