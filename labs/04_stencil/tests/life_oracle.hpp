#pragma once

#include <algorithm>

#include "harness/job/job.hpp"
#include "life_rules.hpp"

namespace warplab {

// Life after some generations, for boards of bytes and of bits alike. News travels one cell a
// generation, so only that much of the board around the wanted elements is played.
template <class T>
Oracle life_oracle(const Values<T>& start, const Board& board, std::size_t generations) {
  return [=](std::size_t first, std::size_t count) {
    const std::size_t per_row = board.elements_per_row();
    const std::size_t packed = board.cells_per_element;
    const std::size_t last = first + count - 1;
    const bool one_row = first / per_row == last / per_row;
    const auto before = [&](std::size_t at) { return at - std::min(at, generations); };
    const std::size_t top = before(first / per_row);
    const std::size_t bottom = std::min(board.height, last / per_row + 1 + generations);
    const std::size_t left = one_row ? before(first % per_row * packed) : 0;
    const std::size_t right =
        one_row ? std::min(board.width, (last % per_row + 1) * packed + generations) : board.width;

    LifeBoard part(right - left, bottom - top);
    for (std::size_t y = top; y < bottom; ++y) {
      for (std::size_t x = left; x < right; ++x) {
        part.at(x - left, y - top) = start[y * per_row + x / packed] >> (x % packed) & 1;
      }
    }
    for (std::size_t generation = 0; generation < generations; ++generation) part.step();

    return each_element([&](std::size_t i) {
      std::uint32_t element = 0;
      const std::size_t x = i % per_row * packed;
      for (std::size_t bit = 0; bit < packed && x + bit < board.width; ++bit) {
        element |= std::uint32_t{part.at(x + bit - left, i / per_row - top)} << bit;
      }
      return element;
    })(first, count);
  };
}

}  // namespace warplab
