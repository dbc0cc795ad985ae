// Runs `grader class` on files that a test writes.
#pragma once

#include <fmt/format.h>

#include "grader/teach/classroom/grades_csv.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"

namespace warplab {

// Without a sandbox, all of these tests share the kernel cache.
class Term : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  static std::string of_course(const std::string& path) {
    return read_file(installation().course / path);
  }

  Command command(const Words& words) const {
    Command command{.arguments = {installation().programs() / "grader", "class", "--backend", "sim",
                                  "--no-sandbox"},
                    .folder = folder.path(),
                    .environment = environment};
    if (has_fixed_seed) command.arguments.emplace_back("--seed=1");
    command.arguments.insert(command.arguments.end(), words.begin(), words.end());
    return command;
  }

  std::string grade(const Words& words, int status = 0) const {
    const Completed done = run(command(words), Seconds{600});
    EXPECT_EQ(done.ending.exit_status, status) << done.output;
    return done.output;
  }

  void put(const std::string& path, const std::string& text) const {
    write_file(folder.path() / path, text);
  }
  std::string get(const std::string& path) const { return read_file(folder.path() / path); }

  std::string scores(const std::string& out) const {
    std::string text;
    for (const GradesRow& row : read_grades_csv(folder.path() / out / kGradesFile))
      text += fmt::format("{}={} ", row.cell("student"), row.cell("score"));
    return text;
  }

  // All that a person reads or uploads.
  std::map<fs::path, std::string> files_in(const std::string& out) const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path() / out)) {
      const fs::path path = entry.path().lexically_relative(folder.path() / out);
      if (entry.is_regular_file() && !path.string().starts_with('.') &&
          !path.filename().string().starts_with('.'))
        files[path] = read_file(entry);
    }
    return files;
  }

  void put_first_batch() const {
    put("first/studenta_101_9001_add.cu", right_add);
    put("first/studentb_102_9002_add.cu", broken);
  }

  // From now on the runs use a copy of the labs. Returns the copy's lab.yaml of lab 01.
  fs::path copy_course() {
    for (const char* part : {"labs/01_indexing", "solutions/01_indexing"}) {
      fs::create_directories(folder.path() / "course" / part);
      fs::copy(installation().course / part, folder.path() / "course" / part,
               fs::copy_options::recursive);
    }
    environment["WARPLAB_COURSE"] = folder.path() / "course";
    return folder.path() / "course/labs/01_indexing/lab.yaml";
  }

  const TemporaryFolder folder;
  std::map<std::string, std::string> environment{{"TMPDIR", folder.path()}};
  bool has_fixed_seed = true;
  const std::string right_add = of_course("labs/01_indexing/reference/add.cu");
  const std::string slow_add = of_course("solutions/01_indexing/add/1_small_blocks.cu");  // 3 of 5
  const std::string add_but_for_zero = replace_all(right_add, "if (n == 0) return;", "");
  const std::string right_branch = of_course("labs/02_divergence/reference/branch.cu");
  const std::string right_sum = of_course("labs/03_reduction/reference/sum.cu");
  const std::string broken = "#error not finished\n";
};

}  // namespace warplab
