// The files that a results folder must not lose. A run's writes wait in a temporary folder until
// commit(), so bad input and a dry run leave no trace.
#pragma once

#include "harness/support/files.hpp"

namespace warplab {

class ResultsFolder {
 public:
  ResultsFolder(fs::path root, fs::path waiting)
      : root_(std::move(root)), waiting_(std::move(waiting)) {}

  const fs::path& root() const { return root_; }

  // Where to read the file with this path in the folder. It need not exist.
  fs::path find(const fs::path& name) const;

  // After commit(), the bytes are on the disk when this returns. Several threads may call it.
  void write(const fs::path& name, std::string_view bytes);

  // Moves what has waited into the folder, and `last` after all else, since it refers to the rest.
  void commit(const fs::path& last);

  // Stores each distinct text of the students once, and returns its name.
  std::string store_text(const std::string& text);
  fs::path text_file(const std::string& name) const { return find(kTexts + name); }
  static constexpr const char* kTexts = ".store/files/";

 private:
  fs::path root_;
  fs::path waiting_;  // empty after commit()
};

}  // namespace warplab
