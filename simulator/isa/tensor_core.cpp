// The arithmetic of an H100's tensor cores. PTX leaves its rounding open, so this follows the card.
#include "simulator/isa/tensor_core.hpp"

#include <cmath>

#include "simulator/isa/lanewise.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab::sim {
namespace {

constexpr unsigned kLongestSide = 32;
constexpr unsigned kWidth = 8;

// A core lines its terms up at the largest exponent, keeps this many bits below it, and adds.
constexpr int kAlignedBits = 25;
constexpr int kNoExponent = -300;

struct Matrix {
  std::array<std::array<double, kLongestSide>, kLongestSide> values;
  std::array<std::array<int, kLongestSide>, kLongestSide> exponents;
};

double value_of(u64 bits, MatrixElement element) {
  switch (element) {
    case MatrixElement::s8:
      return static_cast<s8>(bits);
    case MatrixElement::u8:
      return static_cast<u8>(bits);
    case MatrixElement::f16:
      return from_half(static_cast<u16>(bits));
    case MatrixElement::bf16:
      return from_bfloat16(static_cast<u16>(bits));
    case MatrixElement::tf32:
      return from_bits<float>(bits >> 13 << 13);
    case MatrixElement::f32:
      return from_bits<float>(bits);
    case MatrixElement::s32:
      return static_cast<s32>(bits);
    default:
      return from_bits<double>(bits);
  }
}

FloatFormat format_of(MatrixElement element) {
  return element == MatrixElement::f16 ? kHalf : kFloat;
}

int exponent_of(double value, MatrixElement element) {
  const int own = static_cast<int>(std::bit_cast<u64>(value) >> 52 & 0x7ff) - 1023;
  return value == 0 ? kNoExponent : std::clamp(own, format_of(element).least_exponent(), 128);
}

// Returns the register after the fragment's last.
const RegisterRef* gather(Matrix& matrix, const Fragment& fragment, const RegisterRef* registers,
                          const Issue& issue, unsigned warp) {
  for (unsigned index = 0; index < fragment.in_lane(); ++index) {
    const RegisterRef ref = registers[index / fragment.in_register()];
    const Row& low = issue.banks.find(ref)->of(warp);
    const Row& high = issue.banks.find(ref.is_wide ? ref.high() : ref)->of(warp);
    const unsigned shift = index % fragment.in_register() * 8 * fragment.element_bytes();
    const Position first = fragment.position(0, index);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Position step = fragment.position(lane, 0);
      const double value = value_of((u64{high[lane]} << 32 | low[lane]) >> shift, fragment.element);
      matrix.values[first.row + step.row][first.column + step.column] = value;
      matrix.exponents[first.row + step.row][first.column + step.column] =
          exponent_of(value, fragment.element);
    }
  }
  return registers + fragment.registers();
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<u64>(exponent + 1023) << 52);
}

// Adds one row of the product to the sums, eight columns at a time.
void add_aligned(const Matrix& left, const Matrix& right, Matrix& sums, unsigned row,
                 unsigned first_column, unsigned first_term, unsigned end_term) {
  std::array<int, kWidth> largest;
  std::array<double, kWidth> scale;
  std::array<double, kWidth> total;
  std::copy_n(&sums.exponents[row][first_column], kWidth, largest.begin());
  for (unsigned k = first_term; k < end_term; ++k) {
    for (unsigned i = 0; i < kWidth; ++i)
      largest[i] =
          std::max(largest[i], left.exponents[row][k] + right.exponents[k][first_column + i]);
  }
  for (unsigned i = 0; i < kWidth; ++i) {
    scale[i] = power_of_two(kAlignedBits - largest[i]);
    total[i] = 0.0 + std::trunc(sums.values[row][first_column + i] * scale[i]);
  }
  for (unsigned k = first_term; k < end_term; ++k) {
    for (unsigned i = 0; i < kWidth; ++i)
      total[i] += std::trunc(left.values[row][k] * right.values[k][first_column + i] * scale[i]);
  }
  for (unsigned i = 0; i < kWidth; ++i) sums.values[row][first_column + i] = total[i] / scale[i];
}

u64 bits_of(double sum, const MatrixProduct& product) {
  switch (product.result.element) {
    case MatrixElement::f16:
      return rounded(sum, kHalf);
    case MatrixElement::f32:
      return rounded(sum, kFloat,
                     std::abs(sum) < 0x1p128 ? Rounding::to_zero : Rounding::nearest_even);
    case MatrixElement::s32:
      return static_cast<u32>(
          static_cast<s64>(product.saturates ? std::clamp(sum, -0x1p31, 0x1p31 - 1) : sum));
    default:
      return to_bits(sum);
  }
}

void add_product(const MatrixProduct& product, const Matrix& left, const Matrix& right,
                 Matrix& sums) {
  const MatrixElement element = product.result.element;
  const unsigned depth = product.left.columns;
  for (unsigned row = 0; row < product.result.rows; ++row) {
    for (unsigned column = 0; element >= MatrixElement::s32 && column < product.result.columns;
         ++column) {
      double& sum = sums.values[row][column];
      for (unsigned k = 0; k < depth; ++k)
        sum = std::fma(left.values[row][k], right.values[k][column], sum);
    }
    for (unsigned k = 0; element < MatrixElement::s32 && k < depth; k += product.depth_at_once) {
      for (unsigned column = 0; k > 0 && column < product.result.columns; ++column) {
        double& sum = sums.values[row][column];
        sum = value_of(bits_of(sum, product), element);
        sums.exponents[row][column] = exponent_of(sum, element);
      }
      for (unsigned column = 0; column < product.result.columns; column += kWidth)
        add_aligned(left, right, sums, row, column, k, k + product.depth_at_once);
    }
  }
}

void scatter(const Matrix& sums, const Op& op, const Issue& issue, unsigned warp) {
  const Fragment& fragment = op.product.result;
  for (unsigned index = 0; index < fragment.in_lane(); ++index) {
    const RegisterRef ref = op.out[index / fragment.in_register()];
    Register* const to = issue.banks.find(ref);
    const bool is_upper_half = index % fragment.in_register() != 0;
    const Position first = fragment.position(0, index);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const u64 bits =
          bits_of(sums.values[first.row + lane / 4][first.column + lane % 4 * 2], op.product);
      u32& low = to[0].rows[warp][lane];
      low = static_cast<u32>(is_upper_half ? low | bits << 16 : bits);
      if (ref.is_wide) to[1].rows[warp][lane] = static_cast<u32>(bits >> 32);
    }
  }
}

}  // namespace

void multiply_matrices(const Op& op, const Issue& issue, Register* /*unused*/) {
  static const auto add = vectorised<add_product>();
  Matrix left;
  Matrix right;
  Matrix sums;
  for (const unsigned warp : BitsOf{issue.masks.warps()}) {
    const RegisterRef* next = gather(left, op.product.left, op.in.data(), issue, warp);
    next = gather(right, op.product.right, next, issue, warp);
    gather(sums, op.product.addend, next, issue, warp);
    add(op.product, left, right, sums);
    scatter(sums, op, issue, warp);
  }
}

}  // namespace warplab::sim
