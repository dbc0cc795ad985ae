// Instructions that work on each lane alone, or on a warp's lanes, and have an exact result.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../../../../cards/measure/checked.cuh"
#include "digests.cuh"
#include "operands.cuh"

using H_type = uint16_t;
using R_type = uint32_t;
using L_type = uint64_t;
using F_type = float;
using D_type = double;
using X_type = uint16_t;
using B_type = uint16_t;
#define H_of(operand) "h"(uint16_t(operand.bits))
#define R_of(operand) "r"(uint32_t(operand.bits))
#define L_of(operand) "l"(operand.bits)
#define F_of(operand) "f"(operand.f)
#define D_of(operand) "d"(operand.d)
#define X_of(operand) "h"(__half_as_ushort(__float2half_rn(operand.f)))
#define B_of(operand) "h"(__bfloat16_as_ushort(__float2bfloat16_rn(operand.f)))
#define X_result "=h"
#define B_result "=h"
#define H_result "=h"
#define R_result "=r"
#define L_result "=l"
#define F_result "=f"
#define D_result "=d"

#define P1(op, T, A) ASM(op " %0, %1;", T, A, R, R)
#define P2(op, T, A, B) ASM(op " %0, %1, %2;", T, A, B, R)
#define P3(op, T, A, B, C) ASM(op " %0, %1, %2, %3;", T, A, B, C)

template <class T>
__device__ uint64_t result_bits(T value) {
  return bits_as<uint64_t>(value);
}

// Which NaN a double operation passes on is not specified, and changes with the card's code.
__device__ uint64_t result_bits(double value) {
  return value != value ? ~0ULL : bits_as<uint64_t>(value);
}

template <class Float, class Bits>
__device__ Bits add_as(Bits* cell, Bits value) {
  const Float old = atomicAdd(reinterpret_cast<Float*>(cell), reinterpret_cast<Float&>(value));
  return reinterpret_cast<const Bits&>(old);
}

__global__ void run_all(const Operand* operands, uint64_t* cells, uint64_t* results) {
  __shared__ uint64_t shared_cells[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Operand a = operands[3 * i], b = operands[3 * i + 1], c = operands[3 * i + 2];
  const unsigned x = a.bits, y = b.bits, z = c.bits;
  const unsigned long long p = a.bits, q = b.bits;
  const unsigned own_half = threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000;
  void* const in_global = &cells[i];
  void* const in_shared = &shared_cells[threadIdx.x];
  int flag = 0;
  results += i;
#define CALL(expression)              \
  *results = result_bits(expression); \
  results += kCases;
#define ASM(text, T, A, B, C)                                                  \
  {                                                                            \
    T##_type result;                                                           \
    asm volatile(text : T##_result(result) : A##_of(a), B##_of(b), C##_of(c)); \
    CALL(result)                                                               \
  }
#define ATOMIC(place, function, first, ...)                        \
  {                                                                \
    auto value = first;                                            \
    auto* const cell = static_cast<decltype(value)*>(place);       \
    *static_cast<volatile decltype(value)*>(cell) = value;         \
    const uint64_t old = result_bits(function(cell, __VA_ARGS__)); \
    value = *static_cast<volatile decltype(value)*>(cell);         \
    CALL(result_bits(value) ^ old << 32)                           \
  }
#include "exact.inc"
#undef CALL
#undef ASM
#undef ATOMIC
}

#define CALL(expression) #expression,
#define ASM(text, T, A, B, C) text,
#define ATOMIC(place, function, first, ...) #function " " #place " " #first,
const std::vector<const char*> kNames{
#include "exact.inc"
};

int main(int argc, char** argv) {
  const DeviceArray<Operand> operands(make_operands());
  const DeviceArray<uint64_t> cells{std::vector<uint64_t>(kCases)};
  const DeviceArray<uint64_t> results{std::vector<uint64_t>(kNames.size() * kCases)};
  run_all<<<kCases / 64, 64>>>(operands.data(), cells.data(), results.data());
  const std::vector<uint64_t> values = results.read();
  Digests digests(argc, argv);
  for (size_t op = 0; op < kNames.size(); ++op)
    digests.add(kNames[op], std::vector(&values[op * kCases], &values[op * kCases] + kCases));
}
