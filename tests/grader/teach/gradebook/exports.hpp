#pragma once

#include "grader/teach/gradebook/gradebook.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"

namespace warplab {

using gradebook::Grade;
using FilledGradebook = gradebook::Filled;

inline FilledGradebook filled(std::string_view bytes, const std::vector<Grade>& grades,
                              const std::string& column = "") {
  const TemporaryFolder folder;
  write_file(folder.path() / "export.csv", bytes);
  return gradebook::Export({folder.path() / "export.csv", column, true}).fill(grades);
}

inline std::string refusal(std::string_view bytes, const std::string& column = "") {
  return message_of<UsageError>([&] { filled(bytes, {}, column); });
}

inline std::string remarks_of(const FilledGradebook& result) {
  std::string text;
  for (const std::string& remark : result.remarks) text += remark + '\n';
  return text;
}

inline Grade scored(const std::string& name, std::optional<int> score,
                    Platform platform = Platform::none, const std::string& id = "") {
  return {{name, platform, id}, score, 100};
}

}  // namespace warplab
