#include "labs/04_stencil/tests/life_oracle.hpp"
#include "tests/assertions.hpp"
#include "tests/harness/job/fake_memory.hpp"

namespace warplab {
namespace {

template <class T>
Job one_generation_job(const Board& board, const std::vector<T>& cells) {
  Job job({}, 1);
  job.output<T>("next", cells.size(), life_oracle(job.input(board.before, cells), board, 1));
  job.board = board;
  return job;
}

std::string picture_of(const Job& job, FakeMemory& memory) {
  return Checker(job, Compared::whole, 1).check(memory.reader(), 0).value_or(Finding{}).detail;
}

TEST(BoardPicture, MarksWrongAndUnwrittenCells) {
  const Job job = one_generation_job<std::uint8_t>({"now", 3, 3}, {0, 0, 0, 1, 1, 1, 0, 0, 0});
  FakeMemory memory(job);
  memory.solve<std::uint8_t>("next", 8);
  memory.store<std::uint8_t>("next", 3, 1);
  EXPECT_EQ(picture_of(job, memory),
            "From x = 0, y = 0 (# alive, . dead, ? neither):\n"
            "before    expected  yours     wrong\n"
            "...       .#.       .#.       ...\n"
            "###       .#.       ##.       X..\n"
            "...       .#.       .#?       ..X\n");
}

TEST(BoardPicture, CentresOnTheWrongBitOfAPackedBoard) {
  const Job job = one_generation_job({"now", 96, 20, 32}, std::vector<std::uint32_t>(60));
  FakeMemory memory(job);
  memory.solve<std::uint32_t>("next", 60);
  memory.store("next", 31, 1U << 3);  // x = 35, y = 10
  const std::string picture = picture_of(job, memory);
  EXPECT_TRUE(has_text(picture, "From x = 25, y = 7 "));
  EXPECT_TRUE(has_text(picture, "..........#.........  ..........X.........\n"));
  EXPECT_EQ(std::count(picture.begin(), picture.end(), 'X'), 1);
}

}  // namespace
}  // namespace warplab
