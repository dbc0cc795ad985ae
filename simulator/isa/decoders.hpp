// The functions that the table of opcodes names. Each turns the emitter's current instruction into
// operations, or throws Unsupported.
#pragma once

#include "simulator/isa/emitter.hpp"

namespace warplab::sim {

using Decoder = void(Emitter& e);

#define INLINE(...)
#define DECODED(name, work, function) Decoder function;
#include "simulator/isa/opcodes.inc"

// Reads %tid.x and its kin.
std::optional<RegisterRef> read_special_register(Emitter& e, const std::string& name);

// Copies a device function's arguments out of the transfer rows.
void receive_arguments(Emitter& e);

// The arithmetic of an atomic or of a warp reduction, from the instruction's modifiers.
Combine combine_of(Emitter& e, Type type);

Handler copy_of(bool is_wide);

// Whatever computes on halves or bfloat16s, or converts to or from any format below a float.
bool is_small_float_arithmetic(const Emitter& e);
Decoder decode_small_float;

// Null unless the atomic is on halves or bfloat16s. Then `type` becomes that of their bits.
Combine small_float_combine(Emitter& e, Type& type);

// The result of min or max on floats or doubles, with any .NaN, .abs and .xorsign.
RegisterRef extreme_of(Emitter& e, Type type, const RegisterRefs& sources);

// Emits the comparison that the instruction names, and joins it with any third source.
void compare(Emitter& e, Type type, RegisterRef result, RegisterRef a, RegisterRef b);
void join_comparison(Emitter& e, RegisterRef holds);

// The instruction's operation on floats or doubles, or null.
Handler float_operation(Opcode opcode, Type type);

// cvt's conversion of one value.
void convert(Emitter& e, RegisterRef result, Type to, RegisterRef source, Type from);

Space space_of(Emitter& e);

// An operand in brackets, with its offset added.
RegisterRef address_in(Emitter& e, std::size_t index, Space space);

// Emits one of the plain loads or stores that together make up an instruction.
Op& emit_piece(Emitter& e, Kind kind, Space space, RegisterRef address, unsigned element_bytes,
               const RegisterRefs& values);

// Stops the launch unless the value is a multiple of `bytes`, which is a power of two. `what` is a
// phrase such as "a row's address".
void require_multiple(Emitter& e, RegisterRef value, unsigned bytes, const std::string& what);

// The same place in the shared memory of the cluster's block of that rank.
RegisterRef address_in_block(Emitter& e, RegisterRef address, RegisterRef rank);

Decoder decode_cluster_barrier;
Decoder decode_bulk_copy;

// Tells the barrier object at that shared address of bytes that have arrived.
void complete_bytes(Emitter& e, RegisterRef barrier, RegisterRef bytes);

// Emits the fence that stands for that step of asynchronous work.
Op& emit_async_step(Emitter& e, Async step, AsyncQueue queue = AsyncQueue::copies,
                    std::uint64_t groups_left = 0);

// Extends a narrow integer to fill its register.
void fill_register(Emitter& e, Type type, RegisterRef result);

// These serve every instruction that has .ftz, .sat or a rounding mode.
RegisterRef flushed(Emitter& e, RegisterRef value, Type type);
void finish_float(Emitter& e, RegisterRef result, Type type);
void apply_rounding(Emitter& e, Op& op);

}  // namespace warplab::sim
