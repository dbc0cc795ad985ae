#include "harness/judge/judge.hpp"

#include <gtest/gtest.h>

#include "harness/course/installation.hpp"
#include "harness/judge/recipes.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// The simulator's stages never touch the card, so a made-up one will do.
Judgement simulated_beside_a_card(const std::string& before_launch) {
  const Exercise exercise = load_exercise(installation().course, "lab01/add");
  const TemporaryFolder folder;
  write_file(folder.path() / "add.cu",
             "__global__ void kernel(const float* a, const float* b, float* sum, size_t n) {\n"
             "  const size_t i = blockIdx.x * size_t{256} + threadIdx.x;\n"
             "  if (i < n) sum[i] = a[i] + b[i];\n}\n"
             "void add(const float* a, const float* b, float* sum, size_t n) {\n" +
                 before_launch + "\n  kernel<<<n / 256 + 1, 256>>>(a, b, sum, n);\n}\n");
  Machine machine = find_machine(Backend::simulator);
  machine.card = Card{.name = "Test Card"};
  Judge judge(exercise, recipe_of(exercise),
              {.request = {exercise.id(), folder.path() / "add.cu", 1, machine}});
  judge.run_through(Stage::large_sizes);
  return judge.judgement();
}

TEST(Judge, BesideACardASizeThatTheSimulatorFailsAtIsLeftToTheCard) {
  for (const char* at_large_sizes :
       {"if (n > 1000000) abort();",
        "for (int i = 0; n > 1000000 && i < 10000; ++i) cudaMemset(sum, 0, 4);"}) {
    const Judgement judgement = simulated_beside_a_card(at_large_sizes);
    ASSERT_FALSE(judgement.is_wrong()) << at_large_sizes;
    for (const SizeResult& size : judgement.sizes) {
      EXPECT_EQ(size.simulator.outcome == Outcome::right, size.size["n"] <= 1000000)
          << size.size.describe();
      EXPECT_EQ(size.outcome(), Outcome::pending) << size.size.describe();
    }
  }
}

}  // namespace
}  // namespace warplab
