#include "simulator/runtime/done_work.hpp"

#include <algorithm>

namespace warplab::sim {

bool DoneWork::has(const std::string& work) const {
  const auto found = regions_.find(work);
  return found != regions_.end() && std::ranges::none_of(found->second, &Region::is_freed);
}

void DoneWork::add(const std::string& work, const std::vector<const Region*>& read,
                   const std::vector<const Region*>& written) {
  constexpr std::size_t kMostRemembered = 64;
  for (const Region* region : written) note_write(*region);
  std::vector<const Region*> used = read;
  used.insert(used.end(), written.begin(), written.end());
  if (std::ranges::find_first_of(read, written) == read.end() &&
      std::ranges::none_of(used, &Region::is_host_visible) && regions_.size() < kMostRemembered)
    regions_[work] = std::move(used);
}

void DoneWork::note_write(const Region& region) {
  std::erase_if(regions_,
                [&](const auto& work) { return std::ranges::count(work.second, &region) > 0; });
}

}  // namespace warplab::sim
