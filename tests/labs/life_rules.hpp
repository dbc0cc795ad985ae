// Life cell by cell, which the labs' faster oracle must agree with.
#pragma once

#include <cstdint>
#include <vector>

namespace warplab {

// A rectangle of cells. All outside it are dead.
class LifeBoard {
 public:
  LifeBoard(std::size_t width, std::size_t height)
      : width_(width), height_(height), cells_((width + 2) * (height + 2)) {}

  std::uint8_t& at(std::size_t x, std::size_t y) { return cells_[index(x, y)]; }

  void step() {
    std::vector<std::uint8_t> next(cells_.size());
    const std::size_t pitch = width_ + 2;
    for (std::size_t y = 0; y < height_; ++y) {
      for (std::size_t i = index(0, y); i < index(width_, y); ++i) {
        const auto three = [&](std::size_t at) {
          return cells_[at - 1] + cells_[at] + cells_[at + 1];
        };
        const int around = three(i - pitch) + three(i) + three(i + pitch) - cells_[i];
        next[i] = (around | cells_[i]) == 3 ? 1 : 0;  // three neighbours, or two and alive
      }
    }
    cells_.swap(next);
  }

 private:
  std::size_t index(std::size_t x, std::size_t y) const { return (y + 1) * (width_ + 2) + x + 1; }

  std::size_t width_;
  std::size_t height_;
  std::vector<std::uint8_t> cells_;  // with a dead frame
};

}  // namespace warplab
