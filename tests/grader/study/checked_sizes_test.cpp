// Mistakes that only the right size, a second call or another order of warps can show.
#include "tests/assertions.hpp"
#include "tests/grader/study/graded.hpp"

namespace warplab {
namespace {

std::string first_message(const Graded& graded) {
  return graded.only().at("findings").at(0).at("message");
}

std::string sizes_with(const Graded& graded, const std::string& outcome) {
  std::string sizes;
  for (const nlohmann::json& size : graded.only().at("sizes")) {
    if (size.at("outcome") == outcome) sizes += size.at("size").get<std::string>() + "; ";
  }
  return sizes;
}

TEST(CheckedSizes, AGridFromCeilfIsABlockShortPastAFloatsRange) {
  const Graded graded = grade_add("if (n > 0) kernel<<<ceilf(n / 256.0f), 256>>>(a, b, sum, n);");
  expect_wrong(graded, "never-written");
  EXPECT_EQ(sizes_with(graded, "wrong"), "n = 16957441; ");
  EXPECT_EQ(sizes_with(graded, "not-run"), "n = 33554432; ");
  EXPECT_EQ(graded.only().at("final"), true);
}

TEST(CheckedSizes, OneWrongElementAtTheTimedSizeIsFound) {
  expect_wrong(grade_add(kLaunch, "if (i == 23456789) return;"), "never-written");
}

// The second store is to an element of another warp, in one block that a sample would leave out.
TEST(CheckedSizes, ARaceInOneBlockOfTheLargestSizeIsFound) {
  const Graded graded = grade_add(kLaunch, "if (i == 23456789) sum[i + 32] = -1;");
  expect_wrong(graded, "race");
  EXPECT_EQ(sizes_with(graded, "wrong"), "n = 33554432; ");
}

TEST(CheckedSizes, TheSheetSaysWhetherEveryBlockWasChecked) {
  const std::string slow_at_the_largest_size =
      "unsigned x = i; for (int k = 0; n > 20000000 && k < 900; ++k) x = x * x + 1;"
      "if (i < n && x == 0) sum[i] = 0;";
  const auto last_size = [](const Graded& graded) { return graded.only().at("sizes").back(); };
  const Graded hasty = grade_add(kLaunch, slow_at_the_largest_size);
  EXPECT_EQ(last_size(hasty).at("outcome"), "right");
  EXPECT_EQ(last_size(hasty).at("every_block_checked"), false);
  EXPECT_TRUE(has_text(hasty.completed.output, "Not every block was checked for races"));
  const Graded patient = grade_add(kLaunch, slow_at_the_largest_size, {"--every-size"});
  EXPECT_EQ(last_size(patient).at("every_block_checked"), true);
  EXPECT_TRUE(has_text(patient.completed.output, "in every block of every size"));
}

TEST(CheckedSizes, ASecondCallOfTheSameLengthMustDoTheWorkAgain) {
  const Graded graded =
      grade_add(std::string("static size_t last = 0; if (n == last) return; last = n;") + kLaunch);
  expect_wrong(graded, "never-written");
  EXPECT_TRUE(has_text(first_message(graded), "with n = 1, in a second call"));
}

TEST(CheckedSizes, ALineThatNoListedSizeReachesIsSearchedFor) {
  const Graded graded = grade_add(
      kLaunch, "if (n > 8000 && n < 9000 && i < n) {\nsum[i] = a[i / 2] + b[i / 2];\nreturn;\n}");
  expect_wrong(graded, "wrong-value");
  EXPECT_EQ(sizes_with(graded, "wrong"), "n = 8191; ");
}

TEST(CheckedSizes, ALineThatNothingReachesIsNamedAndCostsNothing) {
  const Graded graded = grade_add(kLaunch, "if (n > 3000000000 && i < n)\nsum[0] = 7;");
  EXPECT_EQ(graded.only().at("status"), "passed");
  EXPECT_TRUE(has_text(graded.only().at("notes").dump(), "No size reached line 7,"));
}

TEST(CheckedSizes, AGridThatIsSizedFromTheGpuIsMadeToLoop) {
  const Graded graded = grade_source("add", R"(
    __global__ void kernel(const float* a, const float* b, float* sum, size_t n) {
      __shared__ float tile[256];
      for (size_t first = blockIdx.x * size_t{256}; first < n; first += gridDim.x * size_t{256}) {
        const size_t mirrored = first + 255 - threadIdx.x, i = first + threadIdx.x;
        if (mirrored < n) tile[255 - threadIdx.x] = a[mirrored];
        __syncthreads();
        if (i < n) sum[i] = tile[threadIdx.x] + b[i];
      }
    }
    void add(const float* a, const float* b, float* sum, size_t n) {
      int sms = 0;
      cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
      kernel<<<min(n / 256 + 1, sms * size_t{1000}), 256>>>(a, b, sum, n);
    })");
  expect_wrong(graded, "race");
  EXPECT_TRUE(has_text(first_message(graded), "SMs = 2"));
  EXPECT_TRUE(has_text(first_message(graded), "The next round's write at line 6 overtakes"));
}

// Nothing reaches its line, so the search tries every size that it knows.
constexpr const char* kUnreached = "if (n > 3000000000 && i < n)\nsum[0] = 7;";

TEST(CheckedSizes, CodeThatNeedsMoreThanTwoSmsIsNotAccused) {
  const Graded graded = grade_add(
      "int sms = 0; cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);"
      "kernel<<<(sms - 2) * 8, 256>>>(a, b, sum, n);",
      std::string(kUnreached) +
          "\nfor (size_t j = i + gridDim.x * 256; j < n; j += gridDim.x * 256) sum[j] = a[j] + "
          "b[j];");
  EXPECT_EQ(graded.only().at("status"), "passed") << graded.completed.output;
}

TEST(CheckedSizes, AMistakeThatTheSearchSawCountsEvenIfItNeedsEarlierCalls) {
  const Graded graded = grade_add(
      std::string("if (n > 1024 && n % 256 == 0) { static const unsigned blocks = n / 256;"
                  "kernel<<<blocks, 256>>>(a, b, sum, n); return; }") +
          kLaunch,
      kUnreached);
  expect_wrong(graded, "never-written");
  EXPECT_TRUE(has_text(first_message(graded), "only after calls with other sizes"));
}

// One warp hands n values to another through one slot.
std::string handover(bool producer_comes_first, bool waits_for_slot) {
  const std::string producer =
      std::string(R"(
      if (threadIdx.x == 0) for (int round = 1; round <= n; ++round) {)") +
      (waits_for_slot ? "while (atomicAdd(&taken, 0) < round - 1) {} __threadfence_block();" : "") +
      R"(
        slot = round; __threadfence_block(); atomicExch(&given, round);
      })";
  const std::string consumer = R"(
      if (threadIdx.x == 32) for (int round = 1; round <= n; ++round) {
        while (atomicAdd(&given, 0) < round) {}
        __threadfence_block(); seen += slot; __threadfence_block(); atomicExch(&taken, round);
      })";
  return R"(
    if (n > 30 && n < 34) {
      __shared__ int slot, given, taken;
      int seen = 0;
      if (threadIdx.x == 0) given = taken = 0;
      __syncthreads();)" +
         (producer_comes_first ? producer + consumer : consumer + producer) +
         "\n if (seen < 0) return; }";
}

TEST(CheckedSizes, AProducerThatNeverWaitsForAFreeSlotRacesWhereverItsCodeStands) {
  for (const bool producer_comes_first : {true, false}) {
    expect_wrong(grade_add(kLaunch, handover(producer_comes_first, false)), "race");
    const Graded mended = grade_add(kLaunch, handover(producer_comes_first, true));
    EXPECT_EQ(mended.only().at("status"), "passed") << mended.completed.output;
  }
}

TEST(CheckedSizes, TheSizesDoNotDependOnTheSeed) {
  const TemporaryFolder folder;
  const auto sizes_for = [&](const std::string& seed) {
    const fs::path report = folder.path() / "report.json";
    run({.arguments = {installation().programs() / "grader", "--backend", "sim", "--exercise",
                       "softmax", "--submission",
                       installation().course / "labs/05_memory/reference", "--seed", seed, "--json",
                       report}},
        Seconds{600});
    return nlohmann::json::parse(read_file(report)).at("exercises").at(0).at("sizes");
  };
  const nlohmann::json first = sizes_for("1");
  EXPECT_GT(first.size(), 40U);
  EXPECT_EQ(first, sizes_for("2"));
}

TEST(CheckedSizes, WithLittleMemoryAFileBacksTheBuffersAndTheCodesOwnAllocations) {
  const Graded graded = grade_source("add", R"(
    __global__ void kernel(const float* a, const float* b, float* sum, size_t n) {
      const size_t i = blockIdx.x * size_t{256} + threadIdx.x;
      if (i < n && i != 33000000) sum[i] = a[i] + b[i];
    }
    void add(const float* a, const float* b, float* sum, size_t n) {
      float* unused;
      if (cudaMalloc(&unused, 8 * n + 4) != cudaSuccess) return;
      kernel<<<n / 256 + 1, 256>>>(a, b, sum, n);
      cudaFree(unused);
    })",
                                     {}, "300");
  expect_wrong(graded, "never-written");
  EXPECT_EQ(sizes_with(graded, "wrong"), "n = 33554432; ");
  EXPECT_EQ(sizes_with(graded, "not-run"), "");
}

TEST(CheckedSizes, CodeOverTheBudgetHasNoFinalScoreUntilEverySizeHasRun) {
  // Each call to the runtime counts against the budget.
  const std::string slow_and_wrong =
      "for (int i = 0; n > 20000000 && i < 7000; ++i) cudaMemset(sum, 0, 4);"
      "kernel<<<min(n / 256 + 1, 100000ul), 256>>>(a, b, sum, n);";
  const Graded hasty = grade_add(slow_and_wrong);
  EXPECT_EQ(hasty.only().at("status"), "slow");
  EXPECT_EQ(hasty.only().at("score"), 0);
  EXPECT_TRUE(has_text(hasty.completed.output, "Score: 0/5, not final"));
  expect_wrong(grade_add(slow_and_wrong, "", {"--every-size"}), "never-written");
}

TEST(CheckedSizes, AResetOfTheDeviceIsNamed) {
  const Graded graded = grade_add(std::string(kLaunch) + "\ncudaDeviceReset();");
  expect_wrong(graded, "api-error");
  EXPECT_TRUE(has_text(first_message(graded), "it calls cudaDeviceReset"));
  EXPECT_EQ(graded.only().at("findings").at(0).at("line"), 11);
}

TEST(CheckedSizes, ASubmissionRunsInTheSandboxUnlessThatIsDeclined) {
  const TemporaryFolder folder;
  const std::string trace = folder.path() / "trace";
  const std::string body =
      "if (FILE* file = fopen(\"" + trace + "\", \"w\")) fclose(file);" + kLaunch;
  EXPECT_NE(grade_add(body).report.at("sandbox"), "none");
  EXPECT_FALSE(fs::exists(trace));
  EXPECT_EQ(grade_add(body, "", {"--no-sandbox"}).report.at("sandbox"), "none");
  EXPECT_TRUE(fs::exists(trace));
}

}  // namespace
}  // namespace warplab
