// The pictures of one launch. Each is empty if the launch has nothing to show for it.
#pragma once

#include "grader/grading/explanation.hpp"
#include "grader/report/html/markup.hpp"
#include "simulator/card/card.hpp"
#include "simulator/model/sketch.hpp"

namespace warplab {

// Those that show the explanation's causes, in its order.
Markup draw_causes(const Explanation& why, const sim::Sketch& sketch, const sim::Card& card);

Markup draw_lane_map(const sim::Sketch& sketch);
Markup draw_timeline(const sim::Sketch& sketch, const sim::Card& card);
Markup draw_sectors(const sim::AccessSample& access);
Markup draw_banks(const sim::AccessSample& access);

}  // namespace warplab
