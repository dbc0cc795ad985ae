#include "simulator/checks/footprint.hpp"

#include "simulator/engine/stretches.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kWordsInPage = 512;
constexpr std::uint64_t kFootprintPageBytes = kWordsInPage * ByteSet::kBytesInWord;
constexpr std::array kUses{Footprint::Use::reads, Footprint::Use::writes, Footprint::Use::updates};

bool clash(Footprint::Use a, Footprint::Use b) { return a != b || a == Footprint::Use::writes; }

}  // namespace

Footprint::Bytes::Bytes(const Region& region)
    : bytes_(region.bytes + kFootprintPageBytes, Density::sparse),
      pages_(region.bytes / kFootprintPageBytes + 1, Density::sparse),
      page_count_(region.bytes / kFootprintPageBytes + 1) {}

void Footprint::Bytes::add(Stretch stretch) {
  if (stretch.bytes == 0) return;
  bytes_.add(stretch);
  const std::uint64_t first = stretch.offset / kFootprintPageBytes;
  pages_.add({first, (stretch.offset + stretch.bytes - 1) / kFootprintPageBytes + 1 - first});
}

std::optional<std::uint64_t> Footprint::Bytes::first_in_both(const Bytes& other) const {
  constexpr std::uint64_t kBits = ByteSet::kBytesInWord;
  for (std::uint64_t group = 0; group * kBits < page_count_; ++group) {
    for (std::uint64_t left = pages_.word(group) & other.pages_.word(group); left != 0;
         left &= left - 1) {
      const std::uint64_t first = (kBits * group + std::countr_zero(left)) * kWordsInPage;
      for (std::uint64_t word = first; word < first + kWordsInPage; ++word) {
        if (const std::uint64_t both = bytes_.word(word) & other.bytes_.word(word); both != 0)
          return kBits * word + std::countr_zero(both);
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
  bytes_of(region, use).add({offset, bytes});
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
  for (const Stretch& stretch : access.stretches) bytes.add(stretch);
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
  for_each_stretch(access, [&](Stretch stretch) { bytes.add(stretch); });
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
