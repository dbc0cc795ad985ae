#include "simulator/checks/footprint.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kWordsInPage = 512;
constexpr std::array kUses{Footprint::Use::reads, Footprint::Use::writes, Footprint::Use::updates};

bool clash(Footprint::Use a, Footprint::Use b) { return a != b || a == Footprint::Use::writes; }

void set_bits(std::uint64_t& word, std::uint64_t bits) {
  const std::atomic_ref shared(word);
  if ((shared.load(std::memory_order_relaxed) & bits) != bits)
    shared.fetch_or(bits, std::memory_order_relaxed);
}

}  // namespace

Footprint::Bytes::Bytes(const Region& region)
    : bits_(region.bytes / 64 + kWordsInPage, Density::sparse),
      pages_(region.bytes / 64 / kWordsInPage / 64 + 1) {}

void Footprint::Bytes::add(std::uint64_t offset, std::uint64_t count) {
  for (const std::uint64_t end = offset + count; offset < end; offset = (offset / 64 + 1) * 64) {
    const std::uint64_t in_word = std::min(end - offset, 64 - offset % 64);
    set_bits(bits_[offset / 64], ~std::uint64_t{0} >> (64 - in_word) << offset % 64);
    const std::uint64_t page = offset / 64 / kWordsInPage;
    set_bits(pages_[page / 64], std::uint64_t{1} << page % 64);
  }
}

std::optional<std::uint64_t> Footprint::Bytes::first_in_both(const Bytes& other) const {
  for (std::uint64_t group = 0; group < pages_.size(); ++group) {
    for (std::uint64_t left = pages_[group] & other.pages_[group]; left != 0; left &= left - 1) {
      const std::uint64_t first = (64 * group + std::countr_zero(left)) * kWordsInPage;
      for (std::uint64_t word = first; word < first + kWordsInPage; ++word) {
        if (const std::uint64_t both = bits_[word] & other.bits_[word]; both != 0)
          return 64 * word + std::countr_zero(both);
      }
    }
  }
  return std::nullopt;
}

Footprint::Bytes& Footprint::bytes_of(const Region& region, Use use) {
  const std::lock_guard lock(mutex_);
  auto found = used_.find({region.address, use});
  if (found == used_.end())
    found = used_.try_emplace({region.address, use}, &region, Bytes(region)).first;
  return found->second.second;
}

void Footprint::add(Region& region, std::uint64_t offset, std::uint64_t bytes, Use use) {
  bytes_of(region, use).add(offset, bytes);
}

bool Footprint::on_block_start(Block& block) {
  if (!early_) return true;
  std::call_once(has_looked_for_wait_, [&] {
    const Launch& launch = *block.launch;
    const auto ops = std::span(launch.program.ops)
                         .subspan(launch.kernel.entry, launch.kernel.end - launch.kernel.entry);
    early_ops_ = {ops.begin(), std::ranges::find_if(ops, &Op::awaits_earlier_launch)};
    never_waits_ = std::ranges::none_of(launch.program.ops, &Op::awaits_earlier_launch);
  });
  return true;
}

bool Footprint::is_early(const Op& op) const {
  return early_ && (never_waits_ ||
                    (&op >= early_ops_.data() && &op < early_ops_.data() + early_ops_.size()));
}

void Footprint::on_bulk_access(const BulkAccess& access) {
  if (access.region.space == Space::shared) return;
  if (is_early(*access.step.op)) early_->on_bulk_access(access);
  Bytes& bytes = bytes_of(access.region, access.kind == Kind::load    ? Use::reads
                                         : access.kind == Kind::store ? Use::writes
                                                                      : Use::updates);
  for (const Stretch& stretch : access.stretches) bytes.add(stretch.offset, stretch.bytes);
}

void Footprint::on_access(const BatchAccess& access) {
  if (access.region.space != Space::global && access.region.space != Space::constant) return;
  const Op& op = *access.step.op;
  if (is_early(op)) early_->on_access(access);
  Bytes& bytes = bytes_of(access.region,
                          op.ordering != Ordering::plain &&
                                  (op.kind != Kind::store || op.ordering != Ordering::is_volatile)
                              ? Use::updates
                          : op.kind == Kind::load ? Use::reads
                                                  : Use::writes);
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  for (const unsigned warp : BitsOf{access.step.warps}) {
    for (const unsigned lane : BitsOf{access.step.masks[warp]}) {
      const std::uint64_t offset = access.offset(warp, lane);
      if (offset < start || offset > end) {
        bytes.add(start, end - start);
        start = end = offset;
      }
      end = std::max(end, offset + op.access_bytes());
    }
  }
  bytes.add(start, end - start);
}

std::vector<const Region*> Footprint::regions(Use use) const {
  std::vector<const Region*> found;
  for (const auto& [key, own] : used_) {
    if (key.second == use || key.second == Use::updates) found.push_back(own.first);
  }
  return found;
}

std::optional<Footprint::Clash> Footprint::clash_with(const Footprint& other) const {
  for (const auto& [key, own] : used_) {
    for (const Use use : kUses) {
      const auto theirs = other.used_.find({key.first, use});
      if (theirs == other.used_.end() || !clash(key.second, use)) continue;
      if (const auto offset = own.second.first_in_both(theirs->second.second))
        return Clash{own.first, *offset, key.second, use};
    }
  }
  return std::nullopt;
}

std::optional<Footprint::Use> Footprint::clash_with(const Region& region, std::uint64_t offset,
                                                    Use use) const {
  for (const Use own : {Use::writes, Use::reads}) {
    const auto found = used_.find({region.address, own});
    if (found != used_.end() && clash(own, use) && found->second.second.has(offset)) return own;
  }
  return std::nullopt;
}

}  // namespace warplab::sim
