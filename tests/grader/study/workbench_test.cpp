// run, profile and sweep, as a student uses them.
#include <nlohmann/json.hpp>
#include <regex>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "tests/grader/study/workspace_fixture.hpp"

namespace warplab {
namespace {

class Workbench : public InWorkspace {
 protected:
  nlohmann::json written_json() const { return nlohmann::json::parse(read_file(json_file)); }

  static void expect_all(const std::string& text, std::initializer_list<const char*> parts) {
    for (const char* part : parts) EXPECT_TRUE(has_text(text, part));
  }

  const fs::path json_file = folder.path() / "out.json";
};

TEST_F(Workbench, TheSheetsCommandShowsAWrongCellAndWhoWroteIt) {
  write_file(add, R"(#include <cstdio>
__global__ void kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = blockIdx.x * 32 + threadIdx.x;
  if (i >= n) return;
  printf("at %d\n", int(i));
  sum[i] = i == 37 ? a[i] : a[i] + b[i];
}
void add(const float* a, const float* b, float* sum, size_t n) {
  kernel<<<n / 32 + 1, 32>>>(a, b, sum, n);
})");
  const std::string sheet = grade({"--exercise", "add", "--seed", "5", "--problems"});
  EXPECT_TRUE(has_text(sheet, "./grade run add --size n=257 --seed 5\n"));
  const auto tasks = nlohmann::json::parse(read_file(workspace / ".vscode/tasks.json"));
  const std::string problem = split_lines(sheet).back();
  std::smatch match;
  ASSERT_TRUE(std::regex_match(
      problem, match,
      std::regex(tasks["tasks"][0]["problemMatcher"]["pattern"]["regexp"].get<std::string>())));
  EXPECT_TRUE(fs::equivalent(match.str(1), add));

  const std::string shown =
      grade({"run", "add", "--size", "n=257", "--seed", "5", "--thread", "6", "--block", "1"}, 1);
  expect_all(shown, {"kernel<<<9, 32>>>", "  at 256\n", "reads b[38] = ", "writes sum[38] = ",
                     "thread 5 of block 1 of kernel<<<9, 32>>> at line 6"});
  EXPECT_TRUE(std::regex_search(shown, std::regex(R"(\n +37 +(\S+) +\S+ +\S+ +\1  <- wrong)")))
      << shown;
  EXPECT_EQ(shown.find("<- wrong"), shown.rfind("<- wrong"));
  expect_all(grade({"run", "add"}, 1), {"with n = 257"});
  expect_all(grade({"run", add, "--size", "3", "--thread", "32"}),
             {"No thread 32 of block 0", "It is right"});
}

TEST_F(Workbench, AThreadIsFollowedThroughSharedMemoryAndEachLaunch) {
  const std::string shown =
      grade({"run", "scan", "--size", "n=4097", "--block", "0", "--thread", "31", "--submission",
             installation().course / "labs/06_scan/reference/scan.cu"});
  expect_all(shown, {"In sum_tiles<<<2, 256>>>", "In scan_tiles<<<2, 256>>>",
                     "writes of_warp[0] = ", "waits for its block", "meets the other lanes",
                     "writes out[511] = "});
}

TEST_F(Workbench, BadInputGetsItsRemedy) {
  expect_all(grade({"run", "add", "--size", "m=3"}, 2), {"no size is called 'm'", "n from 0 to"});
  expect_all(grade({"run", "add", "--size", "n=-1"}, 2), {"not a whole number"});
  expect_all(grade({"run", "add", "--size", "n=99999999999999999999"}, 2), {"out of range"});
  expect_all(grade({"run", "add", "--size", "n=1", "--size", "n=2"}, 2), {"given twice"});
  expect_all(grade({"profile", "missing.cu"}, 2), {"there is no file missing.cu"});
  expect_all(grade({"profile", "add", "--html", add}, 2), {"would overwrite"});
  expect_all(grade({"sweep", "add", "-DTODO=1,2", "-DNOPE=1"}, 2), {"does not use TODO or NOPE"});
  expect_all(grade({"sweep", "add", "-Dn"}, 2), {"no list of values"});
  expect_all(grade({"sweep", "add", "-Dn=1,,2"}, 2), {"is empty"});
  expect_all(grade({"sweep", "add", "-Dn=1,2,3,4,5,6,7,8,9", "-Da=1,2,3,4,5,6,7,8"}, 2),
             {"limit is 64"});
}

TEST_F(Workbench, ASweepRunsEveryRowAndLeavesTheFileAlone) {
  const std::string source = course_file("labs/01_indexing/reference/add.cu");
  write_file(add, source);
  const fs::path page = fs::path(json_file).replace_extension(".html");
  expect_all(grade({"sweep", "add", "-DkThreads=32,oops,256,2048", "-DNOPE=1", "--json", json_file,
                    "--html", page},
                   2),
             {"does not use NOPE", "identifier \"oops\"", "The fastest is kThreads=256."});
  const auto rows = written_json().at("rows");
  std::string statuses;
  for (const auto& row : rows)
    statuses += row.at("defines").at("kThreads").get<std::string>() + ':' +
                row.at("status").get<std::string>() + ' ';
  EXPECT_EQ(statuses, "32:slow oops:compile-error 256:passed 2048:wrong ");
  EXPECT_GT(rows[0].at("microseconds"), 3 * rows[2].at("microseconds").get<double>());
  EXPECT_TRUE(rows[3].at("microseconds").is_null());
  expect_all(read_file(page), {"1.00x, passed"});
  EXPECT_EQ(read_file(add), source);
}

TEST_F(Workbench, AProfileStandsBesideTheReferencesAndHasMachineCode) {
  write_file(add, course_file("solutions/01_indexing/add/1_small_blocks.cu"));
  expect_all(grade({"profile", "add", "--json", json_file, "--html", folder.path() / "page.html"}),
             {"runs out of block slots with 32", "The main cause is small-blocks", "Roofline"});
  const auto profile = written_json();
  const auto& yours = profile.at("kernels").at(0).at("figures");
  const auto& reference = profile.at("kernels").at(1).at("figures");
  EXPECT_EQ(yours.at("Theoretical Occupancy"), 50);
  EXPECT_EQ(reference.at("Theoretical Occupancy"), 100);
  EXPECT_LT(yours.at("DRAM Throughput"), 25);
  EXPECT_GT(reference.at("DRAM Throughput"), 75);
  EXPECT_NEAR(profile.at("roofline").at("per_byte").get<double>(), 1.0 / 12, 0.01);
  if (!installation().nvdisasm.empty()) {
    EXPECT_TRUE(has_text(read_file(folder.path() / "page.html"), "FADD R"));
  }
}

// The figures are Nsight Compute's, in benchmarks/workbench/ncu/h100.csv.
TEST_F(Workbench, AProfileCountsLoadsThatNoLaneMakes) {
  if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  grade({"profile", "tree", "--json", json_file, "--submission",
         installation().course / "labs/03_reduction/reference/tree.cu"});
  const auto figures = written_json().at("kernels").at(0).at("figures");
  const auto busy_microseconds = [&](const char* name) {
    return figures.at(name).get<double>() / 100 * figures.at("Duration").get<double>();
  };
  EXPECT_EQ(figures.at("Registers Per Thread"), 16);
  EXPECT_NEAR(busy_microseconds("Compute (SM) Throughput"), 0.70 * 154, 10);
  EXPECT_NEAR(busy_microseconds("Memory Throughput"), 0.77 * 154, 15);
}

TEST_F(Workbench, AWholeProgramIsProfiledAndSwept) {
  const fs::path program = folder.path() / "my program.cu";
  write_file(program, R"(#define STRIDE 1
__global__ void spread(float* x) { x[(blockIdx.x * 256 + threadIdx.x) * STRIDE] = 1; }
int main(int argc, char**) {
  float* x;
  cudaMalloc(&x, 32 << 20);
  for (int i = 0; i < argc; ++i) spread<<<1024, 256>>>(x);
  return cudaDeviceSynchronize();
})");
  grade({"profile", program, "--json", json_file, "--", "once more"});
  EXPECT_EQ(written_json().at("kernels").at(0).at("launches"), 2);
  EXPECT_EQ(written_json().at("lines").at(0).at("line"), 2);
  EXPECT_NEAR(written_json().at("lines").at(0).at("time_share").get<double>(), 1, 1e-9);
  EXPECT_EQ(written_json().at("kernels").at(0).at("stalls").at("selected"), 1);
  EXPECT_GT(written_json().at("kernels").at(0).at("figures").at("Achieved Occupancy"), 0);
  write_file(program, replace_all(read_file(program), "STRIDE 1", "STRIDE 32"));
  expect_all(grade({"profile", program, "--machine-code", "--", "once more"}),
             {"The main cause is uncoalesced on line 2", "Since the last profile of this file",
              "     2  STG.E"});
  expect_all(grade({"sweep", program, "-DSTRIDE=32,1,64"}),
             {"The fastest is STRIDE=1.", "out-of-bounds"});
}

TEST_F(Workbench, ClangdFindsNoErrorInAnySkeleton) {
  const fs::path clangd = installation().course / ".tools/tidy/bin/clangd";
  if (!fs::exists(clangd)) GTEST_SKIP() << ".ci/run installs clangd";
  const auto is_clean = [&](const fs::path& file) {
    return run({.arguments = {clangd, "--check=" + file.string(), "--check-locations=false"}},
               Seconds{120});
  };
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(workspace / "labs")) {
    if (entry.path().extension() != ".cu") continue;
    const Completed checked = is_clean(entry);
    EXPECT_TRUE(checked.ending.succeeded()) << checked.output;
    ++files;
  }
  EXPECT_GE(files, 21);
  write_file(add, "__global__ void kernel() { threadIdx.w; }");
  EXPECT_FALSE(is_clean(add).ending.succeeded());
}

}  // namespace
}  // namespace warplab
