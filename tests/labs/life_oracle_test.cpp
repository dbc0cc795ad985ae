#include "labs/04_stencil/tests/life_oracle.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/labs/life_rules.hpp"

namespace warplab {
namespace {

// Boards are written row after row, with # for a live cell.
std::string play(const std::string& cells, std::size_t width, std::size_t generations) {
  Bytes start;
  for (const char cell : cells) start.push_back(cell == '#' ? 1 : 0);
  Job job({}, 1);
  const Oracle oracle =
      life_oracle(job.input("now", start), {"now", width, cells.size() / width}, generations);
  std::string end;
  for (const Expected& cell : oracle(0, cells.size())) end += cell.value == 1 ? '#' : '.';
  return end;
}

TEST(LifeOracle, MovesAGliderOneCellInFourGenerations) {
  EXPECT_EQ(play(".#..."
                 "..#.."
                 "###.."
                 ".....",
                 5, 4),
            "....."
            "..#.."
            "...#."
            ".###.");
}

TEST(LifeOracle, HasDeadBorders) {
  EXPECT_EQ(play("###", 3, 1), ".#.");
  EXPECT_EQ(play("###", 1, 2), "...");
}

TEST(LifeOracle, FollowsTheRulesForEveryNeighbourhood) {
  for (unsigned bits = 0; bits < 512; ++bits) {
    std::string cells;
    for (int i = 0; i < 9; ++i) cells += (bits >> i & 1) != 0 ? '#' : '.';
    const bool is_alive = cells[4] == '#';
    const auto neighbours = std::count(cells.begin(), cells.end(), '#') - (is_alive ? 1 : 0);
    ASSERT_EQ(play(cells, 3, 1)[4] == '#', neighbours == 3 || (is_alive && neighbours == 2))
        << cells;
  }
}

TEST(LifeOracle, GivesEachWindowWhatTheWholeBoardGives) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Board board{"now", 1 + random() % 130, 1 + random() % 16, trial % 2 == 0 ? 1U : 32U};
    const std::size_t packed = board.cells_per_element;
    const std::size_t generations = random() % 5;
    std::vector<std::uint32_t> start(board.elements_per_row() * board.height);
    std::vector<std::uint32_t> end(start.size());
    LifeBoard whole(board.width, board.height);
    const auto pack = [&](std::vector<std::uint32_t>& words) {
      for (std::size_t y = 0; y < board.height; ++y) {
        for (std::size_t x = 0; x < board.width; ++x) {
          words[y * board.elements_per_row() + x / packed] |= std::uint32_t{whole.at(x, y)}
                                                              << x % packed;
        }
      }
    };
    for (std::size_t i = 0; i < board.width * board.height; ++i) {
      whole.at(i % board.width, i / board.width) = random() % 2;
    }
    pack(start);
    for (std::size_t i = 0; i < generations; ++i) whole.step();
    pack(end);

    const Oracle oracle = life_oracle(Job({}, 1).input("now", start), board, generations);
    for (int window = 0; window < 10; ++window) {
      const std::size_t first = random() % end.size();
      const std::size_t count = std::min<std::size_t>(1 + random() % 5, end.size() - first);
      const std::vector<Expected> values = oracle(first, count);
      for (std::size_t i = 0; i < count; ++i) {
        ASSERT_EQ(values.at(i).value, end[first + i]) << "trial " << trial << ", at " << first + i;
      }
    }
  }
}

}  // namespace
}  // namespace warplab
