// Life on the CPU, for boards of bytes and of bits alike.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/job/job.hpp"

namespace warplab {

// A rectangle of a board's elements, in a frame of dead cells. With kIsPacked, each bit of an
// element is a cell, and otherwise only its lowest.
template <class T, bool kIsPacked>
class LifeWindow {
 public:
  LifeWindow(std::size_t columns, std::size_t rows)
      : columns_(columns), rows_(rows), cells_((columns + 2) * (rows + 2)), next_(cells_.size()) {}

  std::span<T> row(std::size_t y) { return {&cells_[(y + 1) * (columns_ + 2) + 1], columns_}; }

  // `last_cells` has the bits of each row's last element that are on the board.
  void step(T last_cells) {
    const std::size_t pitch = columns_ + 2;
    const std::size_t columns = columns_;
    for (std::size_t y = 1; y <= rows_; ++y) {
      const T* const here = &cells_[y * pitch + 1];
      T* const next = &next_[y * pitch + 1];
      for (std::size_t x = 0; x < columns; ++x)
        next[x] = next_state(here + x - pitch, here + x, here + x + pitch);
      next[columns - 1] &= last_cells;
    }
    cells_.swap(next_);
  }

 private:
  static constexpr int kLastBit = 8 * sizeof(T) - 1;

  static T west(const T* at) { return kIsPacked ? at[0] << 1 | at[-1] >> kLastBit : at[-1]; }
  static T east(const T* at) { return kIsPacked ? at[0] >> 1 | at[1] << kLastBit : at[1]; }

  // Counts in each bit's place whether there are at least two, three and four live neighbours.
  static T next_state(const T* above, const T* here, const T* below) {
    T one = 0, two = 0, three = 0, four = 0;
    const auto count = [&](T neighbour) {
      four |= three & neighbour;
      three |= two & neighbour;
      two |= one & neighbour;
      one |= neighbour;
    };
    const auto count_sides = [&](const T* at) {
      count(west(at));
      count(east(at));
    };
    count_sides(above);
    count_sides(here);
    count_sides(below);
    count(*above);
    count(*below);
    return (three | (two & *here)) & ~four;
  }

  std::size_t columns_;
  std::size_t rows_;
  std::vector<T> cells_;
  std::vector<T> next_;
};

// News travels one cell a generation, so only that much of the board around the wanted elements is
// played.
template <bool kIsPacked, class T>
void play_around(const Values<T>& start, const Board& board, std::size_t generations,
                 std::size_t first, std::span<T> wanted) {
  const std::size_t per_row = board.elements_per_row();
  const std::size_t last = first + wanted.size() - 1;
  const std::size_t top = first / per_row - std::min(first / per_row, generations);
  const std::size_t bottom = std::min(board.height, last / per_row + 1 + generations);
  const bool is_one_row = first / per_row == last / per_row;
  const std::size_t margin = generations / board.cells_per_element + 1;
  const std::size_t left = is_one_row ? first % per_row - std::min(first % per_row, margin) : 0;
  const std::size_t right = is_one_row ? std::min(per_row, last % per_row + 1 + margin) : per_row;
  const std::size_t spare_bits =
      right == per_row ? per_row * board.cells_per_element - board.width : 0;

  LifeWindow<T, kIsPacked> window(right - left, bottom - top);
  for (std::size_t y = top; y < bottom; ++y) start.copy(y * per_row + left, window.row(y - top));
  for (std::size_t generation = 0; generation < generations; ++generation)
    window.step(std::numeric_limits<T>::max() >> spare_bits);
  for (std::size_t i = first; i <= last;) {
    const std::size_t count = std::min(per_row - i % per_row, last + 1 - i);
    std::copy_n(&window.row(i / per_row - top)[i % per_row - left], count, &wanted[i - first]);
    i += count;
  }
}

template <class T>
Oracle life_oracle(const Values<T>& start, const Board& board, std::size_t generations) {
  return Oracle::exactly<T>([=](std::size_t first, std::span<T> wanted) {
    if (wanted.empty()) return;
    board.cells_per_element == 1 ? play_around<false>(start, board, generations, first, wanted)
                                 : play_around<true>(start, board, generations, first, wanted);
  });
}

}  // namespace warplab
