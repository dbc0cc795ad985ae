#include "grader/author/mutation.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

std::string mutants_of(const std::string& line, const std::string& kind) {
  std::string texts;
  for (const Mutation& mutation : mutations_of(line)) {
    if (mutation.kind == kind) texts += mutation.text + '|';
  }
  return texts;
}

TEST(Mutation, ChangesOnePlaceAtATime) {
  EXPECT_EQ(mutants_of("__syncthreads();", "barrier"), "{}|");
  EXPECT_EQ(mutants_of("if (f(i) < n) a[i] = g(0);", "guard"), "if (true) a[i] = g(0);|");
  EXPECT_EQ(mutants_of("if (i >= n) return;", "guard"), "if (false) return;|");
  EXPECT_EQ(mutants_of("size_t i = blockIdx.x;", "index"),
            "int i = blockIdx.x;|unsigned short i = blockIdx.x;|");
  EXPECT_EQ(mutants_of("x < w && y >= h", "bound"),
            "x <= w && y >= h|x + 1 < w && y >= h|x < w && y > h|");
  EXPECT_EQ(mutants_of("b = (n + k - 1) / k;", "rounding"),
            "b = (n) / k;|b = size_t(ceilf(n / float(k)));|");
}

TEST(Mutation, LeavesCommentsTemplatesAndOtherLinesAlone) {
  EXPECT_TRUE(mutations_of("f<int>(a << 1);  // if (i < n)\nstatic_assert(a < b);").empty());
  const std::string source = "a;\n__syncthreads();\nb;\n";
  EXPECT_EQ(with_mutation(source, mutations_of(source).at(0)), "a;\n{}\nb;\n");
}

}  // namespace
}  // namespace warplab
