// Runs the grader as its users do, on the simulator, and reads its JSON.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"

namespace warplab {

struct Graded {
  Completed completed;
  nlohmann::json report;

  const nlohmann::json& only() const { return report.at("exercises").at(0); }
};

inline Graded run_grader(std::vector<std::string> arguments, const std::string& megabytes = "") {
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  arguments.insert(arguments.begin(), {installation().programs() / "grader", "--backend", "sim",
                                       "--seed", "7", "--json", report});
  const Completed completed = run({.arguments = arguments,
                                   .folder = installation().course,
                                   .environment = {{"WARPLAB_MEMORY_MB", megabytes}}},
                                  Seconds{600});
  return {completed, nlohmann::json::parse(read_file(report))};
}

inline Graded grade_source(const std::string& exercise, const std::string& source,
                           std::vector<std::string> options = {},
                           const std::string& megabytes = "") {
  const TemporaryFolder folder;
  write_file(folder.path() / (exercise + ".cu"), source);
  options.insert(options.end(), {"--submission", folder.path(), "--exercise", exercise});
  return run_grader(options, megabytes);
}

// Grades an add.cu whose host function has this body.
inline Graded grade_add(const std::string& body, const std::string& kernel_body = "",
                        const std::vector<std::string>& options = {}) {
  return grade_source(
      "add",
      "#include <cstdio>\n#include <cstdlib>\n#include <vector>\n"
      "__global__ void kernel(const float* a, const float* b, float* sum, size_t n) {\n"
      "  const size_t i = blockIdx.x * 256 + threadIdx.x;\n" +
          kernel_body +
          "\n  if (i < n) sum[i] = a[i] + b[i];\n}\n"
          "void add(const float* a, const float* b, float* sum, size_t n) {\n" +
          body + "\n}\n",
      options);
}

inline constexpr const char* kLaunch = "kernel<<<n / 256 + 1, 256>>>(a, b, sum, n);";

inline void expect_wrong(const Graded& graded, const std::string& kind) {
  EXPECT_EQ(graded.completed.ending.exit_status, 0);
  EXPECT_EQ(graded.only().at("status"), "wrong") << graded.completed.output;
  EXPECT_EQ(graded.only().at("score"), 0);
  EXPECT_EQ(graded.only().at("findings").at(0).at("kind"), kind) << graded.completed.output;
}

}  // namespace warplab
