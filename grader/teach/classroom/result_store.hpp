// Judgements that outlive a run. Each is named after all that could change it, so none goes stale.
#pragma once

#include <map>
#include <optional>

#include "grader/teach/classroom/class_settings.hpp"

namespace warplab {

class ResultStore {
 public:
  // One that only merges takes the tools from the last that graded, since its machine may lack
  // them. Another release's judgements are taken as they are. Hold the folder's lock.
  ResultStore(const ClassOptions& options, ClassSettings settings,
              const std::vector<Exercise>& exercises);

  // Follows the file's text, the tests, the sizes and thresholds, the toolkit and the settings, and
  // how often a regrade was asked for. Points are left out: they are worked out anew.
  std::string key(const Exercise& exercise, const std::filesystem::path& file, int regrades) const;

  // Changes when the judgement does. Empty if there is none.
  std::string stamp(const std::string& key) const;

  // A damaged judgement counts as missing.
  std::optional<Judgement> find(const std::string& key) const;

  void save(const std::string& key, const Judgement& judgement) const;

  const ClassSettings& settings() const { return settings_; }

 private:
  std::filesystem::path release_mark(const Exercise& exercise) const;
  void index_by_source(const std::vector<Exercise>& exercises);
  std::string key_of_text(const Exercise& exercise, const std::optional<std::string>& text) const;

  std::filesystem::path folder_;
  ClassSettings settings_;
  std::map<std::string, std::uint64_t> exercise_fingerprints_;
  std::map<std::string, std::string> earlier_keys_;  // by the present ones
};

}  // namespace warplab
