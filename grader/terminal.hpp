#pragma once

#include <mutex>
#include <string>

namespace warplab {

// Whether stdout is a terminal whose user has not turned colour off.
bool wants_colour();

// One line on stderr that is rewritten as work goes on. It is silent unless that is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t steps);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void begin_step(const std::string& what);

 private:
  std::mutex mutex_;
  std::size_t steps_;
  std::size_t begun_ = 0;
  bool is_shown_;
};

}  // namespace warplab
