// Holds a text against a file of this folder. Under tests/golden/renew it writes the file instead.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "harness/compile/nvcc.hpp"
#include "harness/support/files.hpp"

namespace warplab {

inline fs::path golden_file(const std::string& name) { return fs::path(WARPLAB_GOLDEN) / name; }

inline bool is_renewing() { return std::getenv("WARPLAB_RENEW_GOLDEN") != nullptr; }

inline void expect_golden(const std::string& name, const std::string& text) {
  const fs::path file = golden_file(name);
  if (is_renewing()) return write_file(file, text);
  EXPECT_EQ(fs::exists(file) ? read_file(file) : "(no such file)", text)
      << "If " << file << " should change, run tests/golden/renew and read the diff.";
}

// The first line of a text that follows the PTX, which each version of nvcc writes differently.
inline std::string toolkit_line() { return "nvcc " + toolkit_version() + '\n'; }

// Why such a text cannot be compared here. Empty if it can.
inline std::string toolkit_mismatch(const std::string& name) {
  if (is_renewing() || !fs::exists(golden_file(name))) return "";
  const std::string golden = read_file(golden_file(name));
  if (golden.starts_with(toolkit_line())) return "";
  return name + " is from " + golden.substr(0, golden.find('\n')) + ", and this is " +
         toolkit_line();
}

}  // namespace warplab
