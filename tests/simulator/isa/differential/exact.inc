// The operations whose results are fixed to the last bit. exact.cu defines the macros.
// A type is H, R or L (16, 32 or 64 bits), F or D, X (half) or B (bfloat16); the result's comes first.
// clang-format off
#define INTEGER(op, T, t) P2(op ".s" t, T, T, T) P2(op ".u" t, T, T, T)
#define WIDTHS(op) INTEGER(op, H, "16") INTEGER(op, R, "32") INTEGER(op, L, "64")
WIDTHS("add") WIDTHS("sub") WIDTHS("mul.lo") WIDTHS("mul.hi") WIDTHS("min") WIDTHS("max")
WIDTHS("div") WIDTHS("rem") INTEGER("mul24.lo", R, "32") INTEGER("mul24.hi", R, "32")
P2("add.sat.s32", R, R, R) P2("sub.sat.s32", R, R, R)
#define SIGNS(s) \
  P2("mul.wide." s "16", R, H, H) P2("mul.wide." s "32", L, R, R) \
  P3("mad.wide." s "16", R, H, H, R) P3("mad.wide." s "32", L, R, R, L) \
  P3("mad.lo." s "16", H, H, H, H) P3("mad.lo." s "32", R, R, R, R) P3("mad.lo." s "64", L, L, L, L) \
  P3("mad.hi." s "32", R, R, R, R) P3("mad.hi." s "64", L, L, L, L) P3("mad24.lo." s "32", R, R, R, R) \
  P3("sad." s "32", R, R, R, R) P3("sad." s "64", L, L, L, L) \
  P2("shr." s "16", H, H, R) P2("shr." s "32", R, R, R) P2("shr." s "64", L, L, R) \
  P3("bfe." s "32", R, R, R, R) P1("bfind." s "32", R, R) P1("bfind." s "64", R, L) \
  P1("bfind.shiftamt." s "32", R, R) P1("bfind.shiftamt." s "64", R, L) \
  P3("dp4a." s "32.s32", R, R, R, R) P3("dp4a." s "32.u32", R, R, R, R) \
  P3("dp2a.lo." s "32.s32", R, R, R, R) P3("dp2a.hi." s "32.u32", R, R, R, R)
SIGNS("s") SIGNS("u")
#define BITS(T, t) \
  P1("neg.s" t, T, T) P1("abs.s" t, T, T) P1("not.b" t, T, T) P1("cnot.b" t, T, T) \
  P2("and.b" t, T, T, T) P2("or.b" t, T, T, T) P2("xor.b" t, T, T, T) P2("shl.b" t, T, T, R)
BITS(H, "16") BITS(R, "32") BITS(L, "64")
P1("popc.b32", R, R) P1("popc.b64", R, L) P1("clz.b32", R, R) P1("clz.b64", R, L)
P1("brev.b32", R, R) P1("brev.b64", L, L) P3("prmt.b32", R, R, R, R) P2("bmsk.clamp.b32", R, R, R)
P3("shf.l.wrap.b32", R, R, R, R) P3("shf.r.wrap.b32", R, R, R, R)
P3("shf.l.clamp.b32", R, R, R, R) P3("shf.r.clamp.b32", R, R, R, R)
ASM("lop3.b32 %0, %1, %2, %3, 0xe8;", R, R, R, R) ASM("lop3.b32 %0, %1, %2, %3, 0x1b;", R, R, R, R)
ASM("bfi.b32 %0, %1, %2, %3, 9;", R, R, R, R) ASM("bfi.b32 %0, %1, %2, 7, %3;", R, R, R, R)
ASM("{.reg .b32 p; and.b32 p, %3, 63; bfi.b64 %0, %1, %2, p, 20;}", L, L, L, R)
ASM("{.reg .b32 p, n; and.b32 p, %2, 255; and.b32 n, %3, 255; bfe.s64 %0, %1, p, n;}", L, L, R, R)
ASM("{.reg .b32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, t;}", R, R, R, R)
ASM("{.reg .b64 t; sub.cc.u64 t, %1, %2; subc.cc.u64 t, t, %3; subc.u64 %0, t, 0;}", L, L, L, L)
ASM("{.reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, t;}", R, R, R, R)
ASM("{.reg .b16 w, x, y, z; mov.b64 {w, x, y, z}, %1; mov.b64 %0, {z, %2, w, %3};}", L, L, H, H)
P3("slct.b32.s32", R, R, R, R) P3("slct.b64.f32", L, L, L, F)
P2("set.lt.u32.s32", R, R, R) P2("set.gtu.f32.f32", F, F, F)

#define SETP(how, T) ASM("{.reg .pred p; setp." how " p, %1, %2; selp.u32 %0, 1, 0, p;}", R, T, T, R)
#define ORDERS(t, T) SETP("eq." t, T) SETP("ne." t, T) SETP("lt." t, T) SETP("le." t, T) SETP("gt." t, T) SETP("ge." t, T)
ORDERS("s16", H) ORDERS("u16", H) ORDERS("s32", R) ORDERS("u32", R) ORDERS("s64", L) ORDERS("u64", L)
SETP("lo.u32", R) SETP("hs.u32", R) SETP("eq.ftz.f32", F)
ASM("{.reg .pred p, q; setp.gt.s32 p, %3, 9; setp.lt.xor.s32 p|q, %1, %2, !p; selp.u32 %0, 1, 2, q; @p add.u32 %0, %0, 4;}", R, R, R, R)
#define TESTP(how, T) ASM("{.reg .pred p; testp." how " p, %1; selp.u32 %0, 1, 0, p;}", R, T, R, R)
#define ROUNDED(r, t, T) \
  P2("add" r t, T, T, T) P2("sub" r t, T, T, T) P2("mul" r t, T, T, T) P2("div" r t, T, T, T) \
  P3("fma" r t, T, T, T, T) P1("sqrt" r t, T, T) P1("rcp" r t, T, T) P1("cvt" r "i" t t, T, T) \
  P1("cvt" r t ".s32", T, R) P1("cvt" r t ".u32", T, R) P1("cvt" r t ".s64", T, L) P1("cvt" r t ".u64", T, L) \
  P1("cvt" r "i.s32" t, R, T) P1("cvt" r "i.u32" t, R, T) P1("cvt" r "i.s64" t, L, T) P1("cvt" r "i.u64" t, L, T)
#define FLOATING(t, T) \
  ROUNDED(".rn", "." t, T) ROUNDED(".rz", "." t, T) ROUNDED(".rm", "." t, T) ROUNDED(".rp", "." t, T) \
  P2("min." t, T, T, T) P2("max." t, T, T, T) P1("abs." t, T, T) P1("neg." t, T, T) P2("copysign." t, T, T, T) \
  P1("cvt.sat." t "." t, T, T) P1("cvt.rn." t ".s16", T, H) P1("cvt.rn." t ".u8", T, R) \
  P1("cvt.rzi.s16." t, H, T) P1("cvt.rzi.u16." t, H, T) P1("cvt.rzi.u8." t, R, T) P1("cvt.rzi.s8." t, R, T) \
  ORDERS(t, T) SETP("equ." t, T) SETP("neu." t, T) SETP("ltu." t, T) SETP("leu." t, T) SETP("gtu." t, T) \
  SETP("geu." t, T) SETP("num." t, T) SETP("nan." t, T) TESTP("finite." t, T) TESTP("infinite." t, T) \
  TESTP("number." t, T) TESTP("notanumber." t, T) TESTP("normal." t, T) TESTP("subnormal." t, T)
FLOATING("f32", F) FLOATING("f64", D)
P2("add.rn.ftz.f32", F, F, F) P2("mul.rn.ftz.f32", F, F, F) P3("fma.rn.ftz.f32", F, F, F, F)
P2("add.rn.sat.f32", F, F, F) P3("fma.rn.sat.f32", F, F, F, F) P2("min.ftz.f32", F, F, F)
P1("cvt.f64.f32", D, F) P1("cvt.rn.f32.f64", F, D) P1("cvt.rz.f32.f64", F, D) P1("cvt.rm.f32.f64", F, D)
P1("cvt.rp.f32.f64", F, D) P1("cvt.rpi.ftz.s32.f32", R, F)
P1("cvt.s32.s8", R, R) P1("cvt.u32.u8", R, R) P1("cvt.s32.s16", R, H) P1("cvt.u32.u16", R, H)
P1("cvt.u16.u32", H, R) P1("cvt.s8.s32", R, R) P1("cvt.s64.s32", L, R) P1("cvt.u64.u32", L, R)
P1("cvt.u64.s16", L, H) P1("cvt.u32.u64", R, L) P1("cvt.s16.s64", H, L) P1("cvt.sat.u8.s32", R, R)
P1("cvt.sat.s16.s32", H, R) P1("cvt.sat.s32.u32", R, R) P1("cvt.sat.u32.s64", R, L) P1("cvt.sat.s64.u64", L, L)

#define SIMD(name) CALL(name##2(x, y)) CALL(name##4(x, y))
SIMD(__vadd) SIMD(__vaddss) SIMD(__vaddus) SIMD(__vsub) SIMD(__vsubss) SIMD(__vsubus) SIMD(__vavgs)
SIMD(__vavgu) SIMD(__vhaddu) SIMD(__vabsdiffs) SIMD(__vabsdiffu) SIMD(__vsads) SIMD(__vsadu)
SIMD(__vmaxs) SIMD(__vmaxu) SIMD(__vmins) SIMD(__vminu) SIMD(__vcmpeq) SIMD(__vcmpne) SIMD(__vcmplts)
SIMD(__vcmpltu) SIMD(__vcmpges) SIMD(__vcmpgtu) SIMD(__vseteq) SIMD(__vsetles) SIMD(__vsetgeu)
CALL(__vabs4(x)) CALL(__vabsss2(x)) CALL(__vneg4(x)) CALL(__vnegss2(x)) CALL(__byte_perm(x, y, z))
CALL(__hadd(int(x), int(y))) CALL(__urhadd(x, y)) CALL(__ffs(x)) CALL(__ffsll(a.bits))
CALL(__fns(x, y % 32, int(z % 9) - 4)) CALL(__vimax3_s32(x, y, z)) CALL(__vimin_s32_relu(x, y))
CALL(__viaddmax_s16x2_relu(x, y, z))

#define SHUFFLE(name) CALL(name(~0U, x, y % 40)) CALL(name(~0U, a.bits, y % 12, 8))
SHUFFLE(__shfl_sync) SHUFFLE(__shfl_up_sync) SHUFFLE(__shfl_down_sync) SHUFFLE(__shfl_xor_sync)
CALL(__ballot_sync(~0U, y & 1)) CALL(__all_sync(~0U, x & 1)) CALL(__any_sync(~0U, x & 1))
CALL(__uni_sync(~0U, x > 9)) CALL(__ballot_sync(own_half, y & 1)) CALL(__match_any_sync(~0U, y % 5))
CALL(__match_any_sync(own_half, c.bits)) CALL(__match_all_sync(~0U, x, &flag)) CALL(flag)
CALL(__reduce_add_sync(~0U, y)) CALL(__reduce_min_sync(own_half, int(y))) CALL(__reduce_max_sync(~0U, y))
CALL(__reduce_and_sync(~0U, x)) CALL(__reduce_or_sync(own_half, y % 64)) CALL(__reduce_xor_sync(~0U, y))
CALL(__syncthreads_count(y & 1)) CALL(__syncthreads_and(x != 5)) CALL(__syncthreads_or(x == 5))

#define ATOMICS(place) \
  ATOMIC(place, atomicAdd, x, y) ATOMIC(place, atomicAdd, p, q) ATOMIC(place, atomicAdd, a.f, b.f) \
  ATOMIC(place, atomicAdd, a.d, b.d) ATOMIC(place, atomicMin, int(x), int(y)) ATOMIC(place, atomicMax, x, y) \
  ATOMIC(place, atomicMin, p, q) ATOMIC(place, atomicMax, (long long)p, (long long)q) \
  ATOMIC(place, atomicInc, x, y) ATOMIC(place, atomicDec, x, y) ATOMIC(place, atomicAnd, x, y) \
  ATOMIC(place, atomicOr, p, q) ATOMIC(place, atomicXor, x, y) ATOMIC(place, atomicExch, a.f, b.f) \
  ATOMIC(place, atomicCAS, x, y, z) ATOMIC(place, atomicCAS, p, q, p + 1)
ATOMICS(in_global) ATOMICS(in_shared)

#define SMALL(T, t) \
  P2("add." t, T, T, T) P2("sub.rn." t, T, T, T) P2("mul." t, T, T, T) P3("fma.rn." t, T, T, T, T) \
  P3("fma.rn.relu." t, T, T, T, T) P1("neg." t, T, T) P1("abs." t, T, T) P2("min." t, T, T, T) \
  P2("max." t, T, T, T) P2("max.NaN." t, T, T, T)  P2("set.ge.u32." t, R, T, T)
SMALL(X, "f16") SMALL(B, "bf16") SMALL(R, "f16x2") SMALL(R, "bf16x2")
P2("add.sat.f16", X, X, X) P2("mul.ftz.f16x2", R, R, R) P3("fma.rn.ftz.sat.f16", X, X, X, X)
P3("fma.rn.bf16", H, H, H, H) P2("set.ltu.f16x2.f16x2", R, R, R) P2("set.ltu.bf16x2.bf16x2", R, R, R)
 SETP("le.f16", X) SETP("neu.bf16", B)
ASM("{.reg .pred p, q; setp.gt.f16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}", R, R, R, R)
#define SMALL_ROUNDINGS(r, T, t) \
  P1("cvt." r "." t ".f32", T, F) P1("cvt." r "." t ".f64", T, D) P1("cvt." r "." t ".s32", T, R) \
  P1("cvt." r "." t ".u64", T, L) P1("cvt." r "i.s32." t, R, T) P1("cvt." r "i." t "." t, T, T)
#define SMALL_CONVERSIONS(T, t) \
  SMALL_ROUNDINGS("rn", T, t) SMALL_ROUNDINGS("rz", T, t) SMALL_ROUNDINGS("rm", T, t) SMALL_ROUNDINGS("rp", T, t) \
  P1("cvt.f32." t, F, H) P1("cvt.f64." t, D, T) P1("cvt.rn." t ".s16", T, H) P1("cvt.rzi.u16." t, H, T) \
  P1("cvt.rzi.s64." t, L, T) P2("cvt.rn." t "x2.f32", R, F, F) P2("cvt.rz.relu." t "x2.f32", R, F, F)
SMALL_CONVERSIONS(X, "f16") SMALL_CONVERSIONS(B, "bf16")
P1("cvt.rn.bf16.f16", B, X) P1("cvt.rn.f16.bf16", X, B) P1("cvt.rna.tf32.f32", R, F) P1("cvt.rn.tf32.f32", R, F)
P1("movmatrix.sync.aligned.m8n8.trans.b16", R, R)
ATOMIC(in_global, add_as<half>, uint16_t(x), uint16_t(y)) 
ATOMIC(in_shared, add_as<nv_bfloat16>, uint16_t(x), uint16_t(y)) ATOMIC(in_global, add_as<nv_bfloat162>, x, y)
#define TINY(t) P2("cvt.rn.satfinite." t "x2.f32", H, F, F) P1("cvt.rn.satfinite.relu." t "x2.f16x2", H, R) P1("cvt.rn.f16x2." t "x2", R, H)
TINY("e4m3") TINY("e5m2")
P1("cvt.rp.ftz.f16.f32", X, F) P1("cvt.rp.ftz.bf16.f32", B, F) P1("cvt.ftz.f32.f16", F, H) P1("cvt.ftz.f32.bf16", F, H)
P2("min.xorsign.abs.f16x2", R, R, R) P2("max.xorsign.abs.bf16x2", R, R, R) P2("max.NaN.xorsign.abs.f16x2", R, R, R)
P2("min.xorsign.abs.f32", F, F, F) P2("max.NaN.f32", F, F, F) P3("cvt.pack.sat.u8.s32.b32", R, R, R, R)
// clang-format on
