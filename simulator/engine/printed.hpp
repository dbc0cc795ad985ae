// What kernels print. While a launch may still be undone, its text is held back.
#pragma once

#include <cstdint>
#include <cstdio>
#include <mutex>
#include <string>
#include <utility>

namespace warplab::sim {

// Thrown just before a run that may still be undone does something that the host would see.
struct CannotBeUndone {};

class Printed {
 public:
  // Further calls of printf print nothing.
  std::int64_t calls_left = INT64_MAX;

  bool allows(unsigned calls) {
    const std::lock_guard lock(mutex_);
    return (calls_left -= calls) + calls > 0;
  }

  void add(const std::string& text) {
    const std::lock_guard lock(mutex_);
    if (!is_holding_) return write(text);
    held_ += text;
    if (held_.size() > kMostHeldBytes) throw CannotBeUndone{};
  }

  // One of the other two must follow.
  void hold() {
    is_holding_ = true;
    calls_left_before_ = calls_left;
  }
  void release() {
    is_holding_ = false;
    write(std::exchange(held_, {}));
  }
  void discard() {
    is_holding_ = false;
    held_.clear();
    calls_left = calls_left_before_;
  }

 private:
  static constexpr std::size_t kMostHeldBytes = 64 << 20;

  static void write(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stdout); }

  std::mutex mutex_;
  bool is_holding_ = false;
  std::int64_t calls_left_before_ = 0;
  std::string held_;
};

}  // namespace warplab::sim
