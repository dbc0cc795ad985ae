#include "harness/judge/exercise_tests.hpp"
#include "life_oracle.hpp"

namespace warplab {
namespace {

void life_job(Job& job) {
  const Board board{"now", job.size()["width"], job.size()["height"]};
  const std::size_t cells = board.width * board.height;
  const auto now = job.input<std::uint8_t>("now", cells, kRandomCells);
  job.output<std::uint8_t>("next", cells, life_oracle(now, board, 1));
  job.board = board;
}

TEST(life, builds) { expect_builds(); }
TEST(life, correct) { expect_correct(life_job); }
TEST(life, fast_on_gpu) { expect_fast_on_gpu(life_job); }
TEST(life, fast_in_model) { expect_fast_in_model(life_job); }

}  // namespace
}  // namespace warplab
