// Access to the table of opcodes, opcodes.inc.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warplab::sim {

// What kind of machine code an instruction that computes becomes.
enum class Work : std::uint8_t {
  none,      // ptxas folds it away
  logic,     // on the integer unit, and three inputs at a time
  integer,   // on the integer unit
  product,   // dearer on 64 bits
  quotient,  // a long sequence on the card, unless it is approximate
  special,   // on the unit for special functions
  matrix,    // the tensor cores' and their operands'
  other,
};

enum class Opcode : std::uint8_t {
#define INLINE(name, ...) name,
#define DECODED(name, ...) name,
#include "simulator/isa/opcodes.inc"
};

class Emitter;

struct OpcodeRow {
  std::string_view name;
  void (*decode)(Emitter& e);
  Work work;
};

const OpcodeRow& row_of(Opcode opcode);
std::optional<Opcode> find_opcode(std::string_view name);

}  // namespace warplab::sim
