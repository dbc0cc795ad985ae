#include "simulator/runtime/host_guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace warplab::sim {
namespace {

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }
std::uint64_t page_of(std::uint64_t address) { return address / page_bytes() * page_bytes(); }
std::uint64_t page_after(std::uint64_t end) { return page_of(end + page_bytes() - 1); }

bool allow(std::uint64_t first, std::uint64_t end, int access) {
  return mprotect(std::bit_cast<void*>(first), end - first, access) == 0;
}

}  // namespace

void HostGuard::close(const std::vector<HostSpan>& spans) {
  for (const auto& [region, offset, bytes] : spans) {
    Pages pages{page_of(region->address + offset), page_after(region->address + offset + bytes)};
    // Memory that the program has pinned itself shares its first and last pages with other things.
    if (region->source == Region::Source::registered)
      pages = {std::max(pages.first, page_after(region->address)),
               std::min(pages.second, page_of(region->address + region->bytes))};
    if (pages.first >= pages.second) continue;
    const bool was_opened = std::erase_if(opened_, [&](std::uint64_t page) {
                              return page >= pages.first && page < pages.second;
                            }) > 0;
    if (closed_.emplace(pages, region).second || was_opened)
      allow(pages.first, pages.second, PROT_NONE);
  }
}

void HostGuard::open_all() {
  for (const auto& [pages, region] : closed_)
    allow(pages.first, pages.second, PROT_READ | PROT_WRITE);
  closed_.clear();
  opened_.clear();
}

bool HostGuard::on_fault(std::uint64_t address, Queues& queues, const CallStack& call) {
  const auto found = std::ranges::find_if(closed_, [&](const auto& entry) {
    return address >= entry.first.first && address < entry.first.second;
  });
  if (found == closed_.end()) return false;
  const Region& region = *found->second;
  const std::uint64_t page = page_of(address);
  // What is stopped on a page that it may read is a store.
  const bool writes = opened_.contains(page);
  const bool is_race = address - region.address < region.bytes &&
                       queues.check_host_access(region, address - region.address, writes, call);
  opened_.insert(page);
  if (is_race || !allow(page, page + page_bytes(), writes ? PROT_READ | PROT_WRITE : PROT_READ))
    open_all();
  return true;
}

}  // namespace warplab::sim
