// What `grader new` works out for one kind of exercise.
#pragma once

#include <functional>

#include "grader/author/new_lab.hpp"
#include "harness/course/manifest.hpp"

namespace warplab {

struct LabDraft {
  Exercise exercise{};  // its name and folder are set, and the folder holds its files
  std::string task{};
  std::string contract{};                                     // for the lab's README
  std::function<std::string(const TimedCase& marks)> keys{};  // the exercise's own part of lab.yaml
  std::vector<std::string> guesses{};
};

// Each fills a folder under `labs`, whose name starts with `number`. They throw UsageError.
LabDraft draft_function(const NewLabOptions& options, const std::filesystem::path& labs,
                        int number);
LabDraft draft_program(const NewLabOptions& options, const std::filesystem::path& labs, int number);

// With its name and folder, from what the user gave or else from `usual_name`.
Exercise name_exercise(const NewLabOptions& options, const std::string& usual_name,
                       const std::filesystem::path& labs, int number);

// In quotes, for YAML.
std::string yaml_text(const std::string& text);

}  // namespace warplab
