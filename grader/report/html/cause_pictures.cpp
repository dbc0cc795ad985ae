#include <algorithm>

#include "grader/report/html/pictures.hpp"

namespace warplab {
namespace {

enum class Picture : std::uint8_t { lanes, timeline, sectors, banks };

constexpr auto kPictures = std::to_array<std::pair<sim::Cause, Picture>>({
    {sim::Cause::divergence, Picture::lanes},
    {sim::Cause::tail_warps, Picture::lanes},
    {sim::Cause::small_grid, Picture::timeline},
    {sim::Cause::small_blocks, Picture::timeline},
    {sim::Cause::imbalance, Picture::timeline},
    {sim::Cause::last_wave, Picture::timeline},
    {sim::Cause::slow_warp, Picture::timeline},
    {sim::Cause::uncoalesced, Picture::sectors},
    {sim::Cause::narrow_access, Picture::sectors},
    {sim::Cause::bank_conflicts, Picture::banks},
});

}  // namespace

Markup draw_causes(const Explanation& why, const sim::Sketch& sketch, const sim::Card& card) {
  std::vector<CauseText> causes{why};
  causes.insert(causes.end(), why.others.begin(), why.others.end());
  std::vector<Picture> drawn;
  Markup body;
  for (const CauseText& cause : causes) {
    const auto* const row = std::ranges::find(kPictures, cause.cause,
                                              [](const auto& one) { return name_of(one.first); });
    if (row == kPictures.end() || std::ranges::count(drawn, row->second) > 0) continue;
    const Picture picture = drawn.emplace_back(row->second);
    body += picture == Picture::lanes      ? draw_lane_map(sketch)
            : picture == Picture::timeline ? draw_timeline(sketch, card)
            : picture == Picture::sectors  ? draw_sectors(sketch.global)
                                           : draw_banks(sketch.shared);
  }
  return body;
}

}  // namespace warplab
