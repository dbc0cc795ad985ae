// Every PTX instruction that the simulator knows, one in each row, in any order.
//
//   INLINE(name, work, statements)   The statements decode the instruction that `e`, an Emitter,
//                                    stands at. per_lane.hpp does that for plain arithmetic.
//   DECODED(name, work, function)    The same by a function in this folder, which the row declares.
//
// The name is the one in PTX, with an underscore after it where C++ reserves the word. The work is
// a value of `Work`, for the cost model. An instruction with a modifier that its row never asks
// about, with e.has() or e.which(), is reported as unsupported.

INLINE(bmsk,          other,
       if (!e.has("clamp")) e.unsupported();
       per_lane<u32>(e, []<class T>(T position, T count) {
         const u64 ones = (u64{1} << std::min(count, 32U)) - 1;
         return position < 32 ? T(ones << position) : 0;
       }))
INLINE(brev,          special,
       per_lane<u32, u64>(e, []<class T>(T a) {
         T reversed = 0;
         for (u32 i = 0; i < kBits<T>; ++i) reversed = reversed << 1 | (a >> i & 1);
         return reversed;
       }))
INLINE(clz,           special,
       per_lane<u32, u64>(e, []<class T>(T a) { return std::countl_zero(a); }))
INLINE(popc,          special,
       per_lane<u32, u64>(e, []<class T>(T a) { return std::popcount(a); }))

DECODED(abs,          integer,  decode_simple)
DECODED(activemask,   other,    decode_active_mask)
DECODED(add,          other,    decode_sum)
DECODED(addc,         other,    decode_sum)
DECODED(and_,         logic,    decode_logic)
DECODED(atom,         other,    decode_atomic)
DECODED(bar,          other,    decode_barrier)
DECODED(barrier,      other,    decode_barrier)
DECODED(bfe,          integer,  decode_extract_field)
DECODED(bfi,          integer,  decode_insert_field)
DECODED(bfind,        special,  decode_find_top_bit)
DECODED(bra,          other,    decode_branch)
DECODED(brx,          other,    decode_jump_table)
DECODED(call,         other,    decode_call)
DECODED(cnot,         other,    decode_logic)
DECODED(copysign,     other,    decode_copy_sign)
DECODED(cos,          special,  decode_float)
DECODED(cp,           other,    decode_async_copy)
DECODED(createpolicy, other,    decode_cache_policy)
DECODED(cvt,          other,    decode_conversion)
DECODED(cvta,         none,     decode_convert_address)
DECODED(div,          quotient, decode_simple)
DECODED(dp2a,         other,    decode_dot_product)
DECODED(dp4a,         other,    decode_dot_product)
DECODED(elect,        other,    decode_election)
DECODED(ex2,          special,  decode_float)
DECODED(exit,         other,    decode_return)
DECODED(fence,        other,    decode_fence)
DECODED(fma,          other,    decode_float)
DECODED(fns,          other,    decode_find_nth_bit)
DECODED(getctarank,   other,    decode_rank_of_address)
DECODED(griddepcontrol, other,  decode_launch_dependency)
DECODED(isspacep,     other,    decode_test_space)
DECODED(ld,           none,     decode_load_or_store)
DECODED(ldmatrix,     matrix,   decode_tiles)
DECODED(ldu,          none,     decode_load_or_store)
DECODED(lg2,          special,  decode_float)
DECODED(lop3,         integer,  decode_look_up)
DECODED(mad,          product,  decode_product)
DECODED(mad24,        other,    decode_product)
DECODED(madc,         other,    decode_product)
DECODED(mapa,         other,    decode_address_in_block)
DECODED(match,        other,    decode_match)
DECODED(max,          integer,  decode_simple)
DECODED(mbarrier,     other,    decode_barrier_object)
DECODED(membar,       other,    decode_fence)
DECODED(min,          integer,  decode_simple)
DECODED(mma,          matrix,   decode_matrix_product)
DECODED(mov,          none,     decode_move)
DECODED(movmatrix,    matrix,   decode_transposition)
DECODED(mul,          product,  decode_product)
DECODED(mul24,        other,    decode_product)
DECODED(nanosleep,    other,    decode_hint)
DECODED(neg,          other,    decode_simple)
DECODED(not_,         logic,    decode_logic)
DECODED(or_,          logic,    decode_logic)
DECODED(prefetch,     other,    decode_hint)
DECODED(prmt,         integer,  decode_permute)
DECODED(rcp,          quotient, decode_float)
DECODED(red,          other,    decode_atomic)
DECODED(redux,        other,    decode_warp_reduction)
DECODED(rem,          quotient, decode_simple)
DECODED(ret,          other,    decode_return)
DECODED(rsqrt,        special,  decode_float)
DECODED(sad,          other,    decode_simple)
DECODED(selp,         integer,  decode_select)
DECODED(set,          other,    decode_set_value)
DECODED(setmaxnreg,   other,    decode_hint)
DECODED(setp,         integer,  decode_set_predicate)
DECODED(shf,          integer,  decode_funnel_shift)
DECODED(shfl,         other,    decode_shuffle)
DECODED(shl,          integer,  decode_shift)
DECODED(shr,          integer,  decode_shift)
DECODED(sin,          special,  decode_float)
DECODED(slct,         other,    decode_select_by_sign)
DECODED(sqrt,         quotient, decode_float)
DECODED(st,           none,     decode_load_or_store)
DECODED(stmatrix,     matrix,   decode_tiles)
DECODED(sub,          other,    decode_sum)
DECODED(subc,         other,    decode_sum)
DECODED(suld,         other,    decode_surface)
DECODED(sust,         other,    decode_surface)
DECODED(tanh,         special,  decode_float)
DECODED(testp,        other,    decode_test_class)
DECODED(tex,          other,    decode_texture)
DECODED(trap,         other,    decode_trap)
DECODED(vabsdiff2,    other,    decode_packed_difference)
DECODED(vabsdiff4,    other,    decode_packed_difference)
DECODED(vote,         other,    decode_vote)
DECODED(wgmma,        matrix,   decode_warpgroup_matrix)
DECODED(wmma,         matrix,   decode_warp_matrix)
DECODED(xor_,         logic,    decode_logic)

#undef INLINE
#undef DECODED
