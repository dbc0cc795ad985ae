// Puts the causes that the model has tried into words.
#pragma once

#include <string>
#include <vector>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"
#include "simulator/model/advice.hpp"

namespace warplab {

struct CauseText {
  std::string cause{};  // the name of a sim::Cause; empty for praise
  std::string file{};
  int line = 0;        // of the kernel or of its launch; 0 if there is none
  std::string fact{};  // the figure that shows the cause
  std::string text{};  // the fact, why it costs time, and how much
  std::string next{};
  double saves_microseconds = 0;
  std::string gain{};  // "about 60 us of your 139 us"; empty if no gain was found
};

struct Explanation : CauseText {
  std::vector<CauseText> others{};  // largest first. For praise, these are ideas to go further
};

// What is explained. If the time was measured, the modelled gains are scaled to it.
struct TimedCall {
  const sim::Profile& profile;
  double microseconds;
  const sim::Card& card;
  const Exercise* exercise = nullptr;  // whose own advice comes before the general one
  std::string_view source{};           // in which to find the line of a launch or a host's call
};

// The causes of the gap to the reference.
Explanation explain_gap(const TimedCall& yours, const sim::Profile& reference);

// The main cause of the naive solution's gap, which this one avoids.
Explanation praise(const TimedCall& yours, const Comparison& profiles);

// With no reference. The cause is empty if none saves time.
Explanation explain_time(const TimedCall& program);

// The further causes in one sentence or, after praise, the next idea. Empty if there are none.
std::string describe_others(const Explanation& explanation);

// Such as " on line 7", or empty.
std::string on_line_of(const CauseText& cause);

}  // namespace warplab
