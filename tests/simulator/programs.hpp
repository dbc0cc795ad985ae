// Whole CUDA programs on the simulator.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace warplab {

using nlohmann::json;

inline constexpr Seconds kProgramLimit{600};

inline fs::path test_file(const std::string& name) { return fs::path(WARPLAB_TESTS) / name; }

struct SimOutcome {
  Completed completed;
  json findings;
  json launches;
};

inline SimOutcome grader_sim(std::vector<std::string> arguments) {
  const TemporaryFolder folder;
  const fs::path report = folder.path() / "report.json";
  arguments.insert(arguments.begin(), {installation().programs() / "grader", "sim", "-q",
                                       "--million-steps", "2", "--json", report});
  const Completed completed = run({.arguments = arguments}, kProgramLimit);
  const json document = json::parse(read_file(report));
  return {completed, document.at("findings"), document.at("launches")};
}

inline void expect_at_mark(const json& finding, const std::string& source,
                           const std::string& mark) {
  const std::size_t line = finding.at("line");
  EXPECT_TRUE(line > 0 &&
              std::regex_search(split_lines(source).at(line - 1), std::regex("// <-.*" + mark)))
      << finding;
}

inline std::vector<std::string> programs_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const fs::path& file : sorted_entries(test_file(folder))) {
    if (file.extension() == ".cu") names.push_back(file.stem());
  }
  return names;
}

inline std::string own_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace warplab
