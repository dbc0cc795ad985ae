// `grader new`, and what an instructor does with the lab that it drafts.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "harness/course/installation.hpp"
#include "harness/course/manifest.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

class OwnLab : public testing::Test {
 protected:
  void SetUp() override {
    if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  }

  static fs::path example(const std::string& name) {
    return installation().source / "examples/own_labs" / name;
  }
  fs::path at(const std::string& name) const { return folder_.path() / name; }

  // Returns the output with single spaces.
  std::string expect(int status, std::vector<std::string> words,
                     const std::string& folder = "") const {
    if (words[0] == "grader") words[0] = installation().grader();
    const Completed done = run(
        {.arguments = words, .folder = at(folder), .environment = {{"CUDA_VISIBLE_DEVICES", ""}}},
        Seconds{600});
    EXPECT_EQ(done.ending.exit_status, status) << done.output;
    return replace_all(done.output, "\n", " ");
  }

  std::string refusal_of(const std::string& source, std::vector<std::string> options = {}) const {
    write_file(at("mine.cu"), source);
    options.insert(options.begin(), {"grader", "new", "mine.cu", "--out", "course"});
    std::string output = expect(2, options);
    EXPECT_FALSE(fs::exists(at("course")));
    return output;
  }

  // Grades a class with one student for each source, and returns the status of each.
  std::vector<std::string> grades_of(const std::string& file,
                                     const std::vector<std::string>& sources,
                                     std::vector<std::string> options) const {
    for (std::size_t i = 0; i < sources.size(); ++i)
      write_file(at("class") / (std::string("student_") + static_cast<char>('a' + i)) / file,
                 sources[i]);
    options.insert(options.begin(), {"grader", "class", "class", "--out", "results"});
    expect(0, options);
    std::vector<std::string> statuses;
    for (const fs::path& student : sorted_entries(at("results/students")))
      statuses.push_back(nlohmann::json::parse(read_file(student / "result.json"))
                             .at("exercises")
                             .at(0)
                             .at("status"));
    return statuses;
  }

  TemporaryFolder folder_;
};

TEST_F(OwnLab, AConvolutionNeedsNoEditForAClassOrAHandout) {
  const std::string right = read_file(example("convolution/reference.cu"));
  const std::string drafted =
      expect(0, {"grader", "new", example("convolution/reference.cu"), "--slow",
                 example("convolution/slow.cu"), "--out", "my course"});
  EXPECT_TRUE(has_text(drafted, "mask is read. Its length is width"));
  const std::vector<std::string> rows =
      grades_of("convolve.cu",
                {right, read_file(example("convolution/slow.cu")),
                 replace_all(right, "j < width", "j + 1 < width")},
                {"--labs", "my course"});
  EXPECT_TRUE(has_text(rows.at(0), "passed"));
  EXPECT_TRUE(has_text(rows.at(1), "slow"));
  EXPECT_TRUE(has_text(rows.at(2), "wrong"));
  const std::string grades = read_file(at("results/grades.csv"));
  expect(0, {"grader", "class", "--out", "results"});
  EXPECT_EQ(read_file(at("results/grades.csv")), grades);

  const std::string manifest = read_file(at("my course/labs/01_convolve/lab.yaml"));
  EXPECT_TRUE(
      has_text(expect(2, {"grader", "new", example("convolution/slow.cu"), "--out", "my course"}),
               "--name"));
  EXPECT_EQ(read_file(at("my course/labs/01_convolve/lab.yaml")), manifest);

  EXPECT_TRUE(has_text(expect(8, {WARPLAB_CTEST, "-L", "lab01"}, "my course"), "not started"));
  write_file(at("my course/labs/01_convolve/convolve.cu"), right);
  EXPECT_TRUE(has_text(expect(0, {WARPLAB_CTEST, "-L", "lab01"}, "my course"), "Score: 10/10"));

  write_file(at("terms/term.yaml"),
             "folder: ../my course\nhidden:\n  convolve: {small: [{n: 777, width: 3}]}\n");
  expect(0, {"grader", "handout", "handout", "--course", "terms/term.yaml"});
  for (const fs::path& file : files_under(at("handout/labs"))) {
    if (file.parent_path().parent_path().filename() == "compiled") continue;
    EXPECT_FALSE(has_text(read_file(file), "777")) << file;
    EXPECT_FALSE(has_text(read_file(file), "convolve_kernel")) << file;
  }
  write_file(at("handout/labs/01_convolve/convolve.cu"), right);
  EXPECT_TRUE(has_text(expect(0, {"grader", "--labs", "handout"}), "Score: 10/10"));
}

TEST_F(OwnLab, AHiddenSizeCountsAndGradescopeShowsItAfterTheDueDate) {
  fs::copy(installation().source / "examples/new_lab", at("course"), fs::copy_options::recursive);
  write_file(at("course/labs/terms.yaml"), "hidden:\n  scale: {small: [{n: 777}]}\n");
  write_file(at("work/scale.cu"),
             replace_all(read_file(at("course/labs/99_scaling/reference/scale.cu")), "3 * in[i]",
                         "(3 + (n == 777)) * in[i]"));
  expect(0, {"env", "WARPLAB_COURSE=course", installation().grader(), "gradescope-results",
             "--no-sandbox", "--seconds", "500", "work", "results.json"});
  const nlohmann::json results = nlohmann::json::parse(read_file(at("results.json")));
  ASSERT_EQ(results.at("tests").size(), 2U);
  EXPECT_EQ(results["tests"][0].at("status"), "passed");
  EXPECT_FALSE(results["tests"][0].contains("score"));
  EXPECT_FALSE(has_text(results["tests"][0].dump() + results.at("output").dump(), "n = 777"));
  EXPECT_EQ(results["tests"][1].at("visibility"), "after_due_date");
  EXPECT_EQ(results["tests"][1].at("score"), 0);
}

TEST_F(OwnLab, ASparseProductTakesOneFunctionForItsInputs) {
  const std::string right = read_file(example("sparse_product/reference.cu"));
  EXPECT_TRUE(has_text(refusal_of(right), "--inputs"));
  expect(0, {"grader", "new", "mine.cu", "--inputs", example("sparse_product/inputs.cpp"), "--out",
             "course"});
  write_file(at("course/labs/01_spmv/spmv.cu"), replace_all(right, "x[columns[entry]]", "x[row]"));
  EXPECT_TRUE(has_text(expect(0, {"./grade"}, "course"), "wrong-value"));
}

TEST_F(OwnLab, TheLengthsOfMatricesAndOfASumAreLearnt) {
  write_file(at("mine.cu"), R"(#include <cstdlib>
__global__ void kernel(const double* a, const double* b, double* c, double* total, int m, int n, int k, double gain) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if(i>=m*n) return;
  double sum = 0;
  for(int j=0;j<k;++j) sum += a[i / n * k + j] * b[j * n + i % n];
  c[i] += gain * sum;
  if(i==0) *total = sum;
}
extern "C" void Product(const double a[], const double* __restrict__ b, double* c, double* total,
                        int m, int n, int k, double gain) {  // row by row
  kernel<<<(m * n + 63) / 64, 64>>>(a, b, c, total, m, n, k, gain);
}
int main() { void* pinned; return cudaMallocHost(&pinned, 4); })");
  write_file(
      at("cpu.cpp"),
      R"(void on_cpu(const double* a, const double* b, double* c, double* total, int m, int n, int k, double gain) {
  for (int i = m * n - 1; i >= 0; --i) {
    *total = 0;
    for (int j = 0; j < k; ++j) *total += a[i / n * k + j] * b[j * n + i % n];
    c[i] += gain * *total;
  }
})");
  expect(0, {"grader", "new", "mine.cu", "--oracle", "cpu.cpp", "--out", "course"});
  const DeclaredFunction function =
      load_course(at("course")).at(0).exercises.at(0).function.value();
  std::string arrays;
  for (const auto& [name, array] : function.arrays)
    arrays += name + ' ' + kArrayUseNames.at(static_cast<std::size_t>(array.use)) + ' ' +
              array.count + "; ";
  EXPECT_EQ(arrays, "a input m * k; b input n * k; c in_place m * n; total output 1; ");
  const std::string verified = expect(0, {"grader", "verify", "--seed", "1"}, "course");
  EXPECT_TRUE(has_text(verified, "mistakes that were put into the reference"));
}

TEST_F(OwnLab, AMaximumMustSeeEveryElementAndStartLowEnough) {
  const std::string right = R"(__global__ void partly(const float* in, float* most, int n) {
  __shared__ float of_thread[32];
  float own = -1e30F;
  for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) own = fmaxf(own, in[i]);
  of_thread[threadIdx.x] = own;
  __syncwarp();
  for (int i = 0; i < 32; ++i) own = fmaxf(own, of_thread[i]);
  if (threadIdx.x == 0) most[blockIdx.x] = own;
}
__global__ void count(const float* in, int* above, int n, float limit) {
  *above = 0;
  for (int i = 0; i < min(n, 100); ++i) *above += in[i] > limit;
}
__device__ float partial[1024];
void largest(const float* in, float* most, int* above, int n, float limit) {
  float* parts;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&parts), partial);
  partly<<<1024, 32>>>(in, parts, n);
  partly<<<1, 32>>>(parts, most, 1024);
  count<<<1, 1>>>(in, above, n, limit);
})";
  write_file(at("mine.cu"), right);
  expect(0, {"grader", "new", "mine.cu", "--out", "course"});
  EXPECT_EQ(
      grades_of("largest.cu",
                {right, replace_all(right, "in, parts, n)", "in, parts, min(n, 20000))"),
                 replace_all(right, "-1e30F", "0"), replace_all(right, "> limit", ">= limit")},
                {"--labs", "course", "--seed", "3"}),
      (std::vector<std::string>{"passed", "wrong", "wrong", "wrong"}));
}

TEST_F(OwnLab, RoundedPixelsMayBeOffByOneAndBinsLimitNoSize) {
  const std::string right =
      R"(__global__ void dim(const unsigned char* in, unsigned char* out, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = 0.7F * in[i];
}
void darken(const unsigned char* in, unsigned char* out, int n) { dim<<<(n + 255) / 256, 256>>>(in, out, n); })";
  write_file(at("mine.cu"), right);
  expect(0, {"grader", "new", "mine.cu", "--out", "course"});
  EXPECT_EQ(grades_of("darken.cu",
                      {replace_all(right, "0.7F * in[i]", "in[i] - 0.3F * in[i]"),
                       replace_all(right, "0.7F", "0.69F")},
                      {"--labs", "course"}),
            (std::vector<std::string>{"passed", "wrong"}));

  write_file(at("bins.cu"), R"(__global__ void add(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  if (own[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
void count(const unsigned char* in, unsigned* bins, int n) { add<<<256, 256>>>(in, bins, n); })");
  expect(0, {"grader", "new", "bins.cu", "--out", "bins"});
  const Exercise bins = load_course(at("bins")).at(0).exercises.at(0);
  EXPECT_EQ(bins.function.value().arrays.at("bins").count, "256");
  EXPECT_EQ(bins.function.value().integer_tolerance, 0);
  EXPECT_FALSE(has_text(read_file(bins.skeleton()), "multiple of"));
}

TEST_F(OwnLab, ABadReferenceOrOracleIsRefusedWithTheCause) {
  const std::string launch =
      "\nvoid run(const float* in, float* out, int n) { work<<<(n + 63) / 64, 64>>>(in, out, n, ";
  const std::string kernel =
      "__global__ void work(const float* in, float* out, int n, int more) {\nint i = blockIdx.x * "
      "64 + threadIdx.x;\n";
  const std::string adds = kernel + "if (i < n) out[i] = in[i] + more; }" + launch;
  EXPECT_TRUE(has_text(refusal_of(kernel + "if (i < n) out[0] += in[i]; }" + launch + "0); }"),
                       "mine.cu:3: error: race"));
  EXPECT_TRUE(
      has_text(refusal_of("static int calls;" + adds + "++calls); }"), "varies from run to run"));
  EXPECT_TRUE(has_text(refusal_of("struct Pair {};\n__global__ void k() {}\nvoid run(Pair* pairs, "
                                  "int n) { k<<<1, 1>>>(); }"),
                       "mine.cu:3: the parameter `Pair* pairs`"));
  EXPECT_TRUE(has_text(
      refusal_of(
          "__global__ void k() {}\nfloat run(float* in, int n) { k<<<1, 1>>>(); return 0; }"),
      "returns void"));
  write_file(at("cpu.cpp"),
             "#include <cstdlib>\nvoid f(const float*, float* out, int n) { while (n-- > 0) out[n] "
             "= rand(); }\n");
  EXPECT_TRUE(has_text(refusal_of(adds + "0); }", {"--oracle", "cpu.cpp"}), "cpu.cpp varies"));
}

TEST_F(OwnLab, AProjectWithCMakeBuildsInTheSandbox) {
  fs::copy(example("whole_program/project"), at("project"));
  write_file(at("project/CMakeLists.txt"),
             "cmake_minimum_required(VERSION 3.18)\nproject(own CXX CUDA)\nadd_executable(app "
             "main.cpp letters.cu)\n");
  expect(0, {"grader", "new", example("whole_program/letters.cu"), "--project", "project", "--out",
             "course", "--run", "out/app 1000 && echo done", "--prints", "done", "--build",
             "cmake -B out -DCMAKE_CUDA_ARCHITECTURES=80 && cmake --build out"});
  EXPECT_TRUE(has_text(expect(0, {"grader", "--labs", "course", "--submission",
                                  example("whole_program/letters.cu")}),
                       "Score: 10/10"));
}

TEST_F(OwnLab, APrintedTimeIsNotTakenForAResult) {
  write_file(at("project/timed.cu"), R"(#include <cstdio>
#include <ctime>
__global__ void answer(float* value) { *value = 4.5F; }
int main() {
  float *device, value;
  cudaMalloc(&device, 4);
  const clock_t start = clock();
  answer<<<1, 1>>>(device);
  cudaMemcpy(&value, device, 4, cudaMemcpyDefault);
  const double seconds = double(clock() - start) / CLOCKS_PER_SEC;
  std::printf("After 1 time step: %.1f, error 0.0\nKernel: %.1f s\n", value, seconds);
  std::printf("%.0f points per second, %.1f GFLOPS\n", 1 / seconds, 1e-9 / seconds);
  const clock_t again = clock();
  std::printf("Time on the host for 2 points: %ld\n", (clock() - again) / CLOCKS_PER_SEC);
#ifdef __x86_64__
  unsigned low[2], high[2];
  for (int i = 0; i < 2; ++i) asm volatile("rdtsc" : "=a"(low[i]), "=d"(high[i]));
  std::printf("%.0f billion cycles\n", (4294967296.0 * (high[1] - high[0]) + low[1] - low[0]) / 1e9);
#endif
})");
  const std::string guesses =
      expect(0, {"grader", "new", "project/timed.cu", "--project", "project", "--build",
                 "nvcc timed.cu", "--run", "./a.out", "--out", "course"});
  EXPECT_TRUE(has_text(guesses, "Kernel:"));
  const std::string expected = read_file(at("course/labs/01_timed/tests/timed_run1.txt"));
  EXPECT_TRUE(
      expected.starts_with("After 1 time step: 4.5, error 0.0\nKernel: * s\n* points per second, * "
                           "GFLOPS\nTime on the host for 2 points: *\n"))
      << expected;
  EXPECT_FALSE(has_text(expected, "0 billion"));
  EXPECT_FALSE(has_text(read_file(at("course/labs/01_timed/timed.cu")), "4.5"));
}

TEST_F(OwnLab, ThePathOfWarplabNeverCostsAProgramItsPoints) {
  write_file(at("project/one.cu"), R"(#include <cstdio>
__global__ void answer() { printf("4"); }
int main() { answer<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
  expect(0, {"grader", "new", "project/one.cu", "--project", "project", "--build", "nvcc one.cu",
             "--run", "./a.out", "--out", "course"});
  const auto sheet_from = [&](const std::string& prefix, int status) {
    expect(0, {WARPLAB_CMAKE, "--install", installation().build, "--prefix", at(prefix)});
    return expect(status,
                  {"env", "XDG_CACHE_HOME=" + at("cache" + std::to_string(status)).string(),
                   at(prefix) / "bin/grader", "--labs", "course", "--submission", "project"});
  };
  EXPECT_TRUE(has_text(sheet_from("for students, 2", 0), "Score: 10/10"));
  const std::string refused = sheet_from("a student's", 3);
  EXPECT_TRUE(has_text(refused, "Not your fault"));
  EXPECT_TRUE(has_text(refused, "Move it"));
}

TEST_F(OwnLab, AWholeProgramIsGradedFromItsMakefile) {
  const std::string right = read_file(example("whole_program/letters.cu"));
  const std::vector<std::string> project{"--project", example("whole_program/project"), "--file",
                                         "letters.cu"};
  std::vector<std::string> timed_by_clock = project;
  timed_by_clock.insert(timed_by_clock.end(), {"--run", "./count_letters 10; date +%N"});
  EXPECT_TRUE(has_text(refusal_of(right, timed_by_clock), "--prints"));

  std::vector<std::string> command{"grader",
                                   "new",
                                   "mine.cu",
                                   "--out",
                                   "course",
                                   "--run",
                                   "./count_letters 1000",
                                   "--timed",
                                   "./count_letters 4000000"};
  command.insert(command.end(), project.begin(), project.end());
  expect(0, command);
  const std::vector<std::string> rows = grades_of(
      "letters.cu",
      {right, replace_all(right, "<<<1024,", "<<<16,"),
       replace_all(right, "0;\n  __syncthreads();", "0;"),
       replace_all(right, "i < length", "i + 1 < length"), replace_all(right, "totals;", "totals"),
       R"(void count_letters(const char* text, int length, int* counts) {
  for (int i = 0; i < 26; ++i) counts[i] = 0;
  while (length-- > 0) ++counts[text[length] - 'a'];
})"},
      {"--labs", "course", "--sandbox", why_unusable(SandboxKind::landlock) ? "auto" : "landlock"});
  std::size_t row = 0;
  for (const char* status : {"passed", "slow", "wrong", "wrong", "compile-error", "wrong"})
    EXPECT_TRUE(has_text(rows.at(row++), status));
  const std::string summary = read_file(at("results/summary.txt"));
  for (const char* kind : {"race", "wrong-value", "host-work"})
    EXPECT_TRUE(has_text(summary, kind));

  expect(0, {"grader", "handout", "handout"}, "course");
  EXPECT_FALSE(fs::exists(at("course/handout/labs/01_letters/reference")));
  write_file(at("course/handout/labs/01_letters/letters.cu"), right);
  EXPECT_TRUE(has_text(expect(0, {"grader", "--labs", "."}, "course/handout"), "Score: 10/10"));
  EXPECT_TRUE(
      has_text(expect(0, {"grader", "run", "letters", "--labs", "."}, "course/handout"), "z: "));
  EXPECT_TRUE(has_text(expect(0, {"grader", "profile", "letters", "--labs", "."}, "course/handout"),
                       "atomicAdd"));
}

}  // namespace
}  // namespace warplab
