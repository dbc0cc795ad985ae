#include "harness/judge/exercise_tests.hpp"
#include "life_oracle.hpp"

namespace warplab {
namespace {

// The spare bits at the end of each row are 0.
Values<uint32_t> random_board(Job& job, const Board& board) {
  const std::size_t per_row = board.elements_per_row();
  Pattern pattern = kRandomBits;
  pattern.row_words = static_cast<uint32_t>(per_row);
  pattern.row_end_mask = ~0U >> (32 * per_row - board.width);
  return job.input<uint32_t>("start", per_row * board.height, pattern);
}

void life_bits_job(Job& job) {
  const Board board{"start", job.size()["width"], job.size()["height"], 32};
  const std::size_t words = board.elements_per_row() * board.height;
  const auto start = random_board(job, board);
  job.output<uint32_t>("result", words, life_oracle(start, board, job.size()["generations"]));
  job.scratch<uint32_t>("scratch", words);
  job.board = board;
  // The oracle's work for one window grows with the cube of the generations.
  job.spot_checks = {.windows = job.size()["generations"] > 100 ? 1U : 32U, .elements = 4};
}

TEST(life_bits, builds) { expect_builds(); }
TEST(life_bits, correct) { expect_correct(life_bits_job); }
TEST(life_bits, fast_on_gpu) { expect_fast_on_gpu(life_bits_job); }
TEST(life_bits, fast_in_model) { expect_fast_in_model(life_bits_job); }

}  // namespace
}  // namespace warplab
