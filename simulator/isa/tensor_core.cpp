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

template <class T>
using Square = std::array<std::array<T, kLongestSide>, kLongestSide>;

// Part of an operand. Its `bits` are read first, and then turned into the other two.
struct Matrix {
  unsigned rows;
  unsigned columns;
  MatrixElement element;
  Square<u64> bits;
  Square<double> values;
  Square<int> exponents;

  void shape_as(const Fragment& fragment) {
    rows = fragment.rows;
    columns = std::min<unsigned>(fragment.columns, kLongestSide);
    element = fragment.element;
  }
};

// Calls visit(row, column) for each element, in loops that are vectorised. Some loops go on to
// elements past the last column, which are never used.
template <class Visit>
void for_each_element(const Matrix& matrix, const Visit& visit) {
  const std::size_t rows = matrix.rows;
  const std::size_t columns = matrix.columns;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t first = 0; first < columns; first += kWidth) {
#pragma GCC ivdep
      for (std::size_t i = 0; i < kWidth; ++i) visit(row, first + i);
    }
  }
}

void decode_values(Matrix& matrix) {
  const int least = (matrix.element == MatrixElement::f16 ? kHalf : kFloat).least_exponent();
  const auto as = [&](auto value_of) {
    for_each_element(matrix, [&](std::size_t row, std::size_t column) {
      const double value = matrix.values[row][column] = value_of(matrix.bits[row][column]);
      const int own = static_cast<int>(std::bit_cast<u64>(value) >> 52 & 0x7ff) - 1023;
      matrix.exponents[row][column] =
          own == -1023 ? kNoExponent : std::min(std::max(own, least), 128);
    });
  };
  switch (matrix.element) {
    case MatrixElement::s8:
      return as([](u64 bits) { return static_cast<s8>(bits); });
    case MatrixElement::u8:
      return as([](u64 bits) { return static_cast<u8>(bits); });
    case MatrixElement::f16:
      return as([](u64 bits) { return from_half(static_cast<u32>(bits)); });
    case MatrixElement::bf16:
      return as([](u64 bits) { return from_bfloat16(static_cast<u32>(bits)); });
    case MatrixElement::tf32:
      return as([](u64 bits) { return std::bit_cast<float>(static_cast<u32>(bits) >> 13 << 13); });
    case MatrixElement::f32:
      return as([](u64 bits) { return std::bit_cast<float>(static_cast<u32>(bits)); });
    case MatrixElement::s32:
      return as([](u64 bits) { return static_cast<s32>(bits); });
    default:
      return as([](u64 bits) { return std::bit_cast<double>(bits); });
  }
}

// Towards zero, unless it is past the largest float.
u32 truncated_to_float(double sum) {
  const auto nearest = static_cast<float>(sum);
  // With no branch, so that a loop over the sums is vectorised.
  const u32 growth = u32{std::abs(double{nearest}) > std::abs(sum)} & u32{std::abs(sum) < 0x1p128};
  return nearest != nearest ? kFloat.sign() - 1 : std::bit_cast<u32>(nearest) - growth;
}

void encode_values(Matrix& sums, const MatrixProduct& product) {
  const auto as = [&](auto bits_of) {
    for_each_element(sums, [&](std::size_t row, std::size_t column) {
      sums.bits[row][column] = bits_of(sums.values[row][column]);
    });
  };
  switch (sums.element = product.result.element) {
    case MatrixElement::f16:
      return as([](double sum) { return rounded(sum, kHalf); });
    case MatrixElement::f32:
      return as([](double sum) { return truncated_to_float(sum); });
    case MatrixElement::s32:
      return as([&](double sum) {
        return static_cast<u32>(
            static_cast<s64>(product.saturates ? std::clamp(sum, -0x1p31, 0x1p31 - 1) : sum));
      });
    default:
      return as([](double sum) { return to_bits(sum); });
  }
}

// Calls visit(register, shift, cell) for each of a lane's elements. `cell(lane)` gives its bits in
// the matrix.
template <class Visit>
void for_each_in_lane(Matrix& matrix, Fragment fragment, const RegisterRef* registers,
                      const Visit& visit) {
  fragment.columns = static_cast<u16>(matrix.columns);
  const Position of_group = fragment.position(4, 0);
  const Position of_member = fragment.position(1, 0);
  const std::size_t group_step = of_group.row * kLongestSide + of_group.column;
  const std::size_t member_step = of_member.row * kLongestSide + of_member.column;
  for (unsigned index = 0; index < fragment.in_lane(); ++index) {
    const Position first = fragment.position(0, index);
    const std::size_t start = first.row * kLongestSide + first.column;
    visit(registers[index / fragment.in_register()],
          index % fragment.in_register() * 8 * fragment.element_bytes(),
          [&](unsigned lane) -> u64& {
            return reinterpret_cast<u64*>(
                &matrix.bits)[start + lane / 4 * group_step + lane % 4 * member_step];
          });
  }
}

void gather(Matrix& matrix, const Fragment& fragment, const RegisterRef* registers,
            const Issue& issue, unsigned warp) {
  for_each_in_lane(matrix, fragment, registers, [&](RegisterRef ref, unsigned shift, auto cell) {
    const Row& low = issue.banks.find(ref)->of(warp);
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < kLanes; ++lane) cell(lane) = low[lane] >> shift;
    for (unsigned lane = 0; ref.is_wide && lane < kLanes; ++lane)
      cell(lane) |= u64{issue.banks.find(ref.high())->of(warp)[lane]} << 32;
  });
  decode_values(matrix);
}

void scatter(Matrix& sums, const Fragment& fragment, const RegisterRef* registers,
             const Issue& issue, unsigned warp) {
  for_each_in_lane(sums, fragment, registers, [&](RegisterRef ref, unsigned shift, auto cell) {
    Register* const to = issue.banks.find(ref);
    Row& low = to[0].rows[warp];
    const u32 kept = shift != 0 ? ~0U : 0;
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < kLanes; ++lane)
      low[lane] = (low[lane] & kept) | static_cast<u32>(cell(lane) << shift);
    for (unsigned lane = 0; ref.is_wide && lane < kLanes; ++lane)
      to[1].rows[warp][lane] = static_cast<u32>(cell(lane) >> 32);
  });
}

// Each of `lines` is a row of the matrix, or a column if it is the right operand.
void read_lines(Matrix& matrix, const Fragment& fragment, const WarpgroupRow* lines) {
  const bool are_columns = fragment.role == Fragment::Role::right;
  const auto as = [&]<class T>(T) {
    for (unsigned line = 0; line < (are_columns ? matrix.columns : matrix.rows); ++line) {
      const auto elements =
          std::bit_cast<std::array<T, kWarpgroupRowBytes / sizeof(T)>>(lines[line]);
      for (unsigned k = 0; k < elements.size(); ++k)
        (are_columns ? matrix.bits[k][line] : matrix.bits[line][k]) = elements[k];
    }
  };
  fragment.element_bytes() == 1 ? as(u8{}) : fragment.element_bytes() == 2 ? as(u16{}) : as(u32{});
  decode_values(matrix);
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

// Leaves the result in the bits of `sums`.
void add_product(const MatrixProduct& product, const Matrix& left, const Matrix& right,
                 Matrix& sums) {
  const unsigned depth = product.left.columns;
  if (product.result.element >= MatrixElement::s32) {
    for (unsigned k = 0; k < depth; ++k) {
      for_each_element(sums, [&](std::size_t row, std::size_t column) {
        double& sum = sums.values[row][column];
        sum = std::fma(left.values[row][k], right.values[k][column], sum);
      });
    }
    return encode_values(sums, product);
  }
  for (unsigned k = 0; k < depth; k += product.depth_at_once) {
    if (k > 0) decode_values(sums);
    for (unsigned row = 0; row < sums.rows; ++row) {
      for (unsigned column = 0; column < sums.columns; column += kWidth)
        add_aligned(left, right, sums, row, column, k, k + product.depth_at_once);
    }
    encode_values(sums, product);
  }
}

void multiply_in_warps(const Op& op, const Issue& issue) {
  const MatrixProduct& product = op.product;
  Matrix left;
  Matrix right;
  Matrix sums;
  left.shape_as(product.left);
  right.shape_as(product.right);
  for (const unsigned warp : BitsOf{issue.masks.warps()}) {
    const RegisterRef* const of_right = &op.in[product.left.registers()];
    sums.shape_as(product.addend);
    gather(left, product.left, op.in.data(), issue, warp);
    gather(right, product.right, of_right, issue, warp);
    gather(sums, product.addend, of_right + product.right.registers(), issue, warp);
    add_product(product, left, right, sums);
    scatter(sums, product.result, op.out.data(), issue, warp);
  }
}

void multiply_in_warpgroup(const Op& op, const Issue& issue, unsigned first_warp,
                           std::span<const WarpgroupRow> rows,
                           std::span<const WarpgroupRow> columns) {
  const MatrixProduct& product = op.product;
  std::array<Matrix, kWarpgroupWarps> lefts;
  for (unsigned warp = 0; warp < kWarpgroupWarps; ++warp) {
    Matrix& left = lefts[warp];
    left.shape_as(product.left);
    rows.empty() ? gather(left, product.left, &op.in[left_operand], issue, first_warp + warp)
                 : read_lines(left, product.left, &rows[std::size_t{warp} * left.rows]);
    if (product.is_negated)
      for_each_element(left, [&](std::size_t row, std::size_t k) { left.values[row][k] *= -1; });
  }
  Matrix right;
  Matrix sums;
  right.shape_as(product.right);
  sums.shape_as(product.result);
  for (unsigned first = 0; first < columns.size(); first += kLongestSide) {
    sums.columns = right.columns = std::min<unsigned>(product.right.columns - first, kLongestSide);
    read_lines(right, product.right, &columns[first]);
    const RegisterRef* const registers = &op.out[op.out.size() * first / columns.size()];
    for (unsigned warp = 0; warp < kWarpgroupWarps; ++warp) {
      if (issue.banks.find(op.in[adds_to_sums])->of(first_warp + warp)[0] != 0) {
        gather(sums, product.result, registers, issue, first_warp + warp);
      } else {
        for_each_element(sums,
                         [&](std::size_t row, std::size_t column) { sums.bits[row][column] = 0; });
        decode_values(sums);
      }
      add_product(product, lefts[warp], right, sums);
      scatter(sums, product.result, registers, issue, first_warp + warp);
    }
  }
}

}  // namespace

void multiply_matrices(const Op& op, const Issue& issue, Register* /*unused*/) {
  static const auto multiply = vectorised<multiply_in_warps>();
  multiply(op, issue);
}

void multiply_for_warpgroup(const Op& op, const Issue& issue, unsigned first_warp,
                            std::span<const WarpgroupRow> left,
                            std::span<const WarpgroupRow> right) {
  static const auto multiply = vectorised<multiply_in_warpgroup>();
  multiply(op, issue, first_warp, left, right);
}

}  // namespace warplab::sim
