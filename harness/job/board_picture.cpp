#include "harness/job/board_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/job/element.hpp"

namespace warplab {
namespace {

constexpr std::size_t kColumns = 20;
constexpr std::size_t kRows = 7;

// The same element of the three boards.
struct Element {
  std::uint32_t before;
  std::uint32_t expected;
  std::uint32_t actual;
};

char symbol(const Board& board, std::uint32_t element, std::size_t x) {
  const std::uint32_t cell =
      board.cells_per_element == 1 ? element : element >> (x % board.cells_per_element) & 1;
  return cell == 0 ? '.' : cell == 1 ? '#' : '?';
}

std::size_t window_start(std::size_t centre, std::size_t length, std::size_t limit) {
  return std::min(centre - std::min(centre, length / 2), limit - length);
}

}  // namespace

std::string draw_boards(const Job& job, std::size_t output, std::size_t wrong_element,
                        const RangeReader& read) {
  const Board& board = *job.board;
  const Argument& after = job.arguments()[output];
  const Buffer& before = job.arguments()[job.index_of(board.before)].buffer;
  const auto element = [&](std::size_t index) {
    const std::size_t bytes = before.element_bytes;
    const auto offset = static_cast<std::int64_t>(index * bytes);
    const auto value = [&](const Bytes& from) {
      return static_cast<std::uint32_t>(element_at(from, 0, after.type));
    };
    return Element{value(initial_bytes(before, offset, bytes)),
                   static_cast<std::uint32_t>(after.oracle(index, 1)[0].value),
                   value(read({{output, offset, bytes}})[0])};
  };

  const Element wrong = element(wrong_element);
  const std::size_t wrong_x =
      wrong_element % board.elements_per_row() * board.cells_per_element +
      static_cast<std::size_t>(std::countr_zero(wrong.expected ^ wrong.actual)) %
          board.cells_per_element;
  const std::size_t columns = std::min(kColumns, board.width);
  const std::size_t rows = std::min(kRows, board.height);
  const std::size_t left = window_start(wrong_x, columns, board.width);
  const std::size_t top =
      window_start(wrong_element / board.elements_per_row(), rows, board.height);

  constexpr std::string_view kLine = "{0:<{4}}{1:<{4}}{2:<{4}}{3}\n";
  const std::size_t panel_width = std::max<std::size_t>(columns, 8) + 2;
  std::string picture =
      fmt::format("From x = {}, y = {} (# alive, . dead, ? neither):\n", left, top);
  picture += fmt::format(kLine, "before", "expected", "yours", "wrong", panel_width);
  for (std::size_t y = top; y < top + rows; ++y) {
    std::string was;
    std::string expected;
    std::string actual;
    std::string marks;
    Element cells{};
    for (std::size_t x = left; x < left + columns; ++x) {
      if (x == left || x % board.cells_per_element == 0) {
        cells = element(y * board.elements_per_row() + x / board.cells_per_element);
      }
      was += symbol(board, cells.before, x);
      expected += symbol(board, cells.expected, x);
      actual += symbol(board, cells.actual, x);
      marks += expected.back() == actual.back() ? '.' : 'X';
    }
    picture += fmt::format(kLine, was, expected, actual, marks, panel_width);
  }
  return picture;
}

}  // namespace warplab
