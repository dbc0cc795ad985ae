#include "simulator/checks/race_screen.hpp"

#include "simulator/engine/stretches.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t kSuspectedPageBytes = 1024;

// A run ends at the first buffer or variable that needs tags for its reads, and a launch may have
// thousands of such buffers. So after this many runs, every access gets tags.
constexpr unsigned kRunsWithFewTags = 8;

Uses uses_of(const Op& op, const Region& region) {
  // Such an access is atomic only within its block, which the tags cannot say.
  if (op.is_block_scope && op.ordering != Ordering::plain && region.space == Space::global)
    return writes;
  const bool is_atomic = op.ordering > Ordering::is_volatile;
  if (op.kind == Kind::load) return is_atomic ? updates : reads;
  // The race checker lets a compare-and-swap meet reads.
  return op.is_compare_and_swap ? reads : is_atomic ? updates : writes;
}

// Both are as uses_since_block_start() gives them.
bool blocks_conflict(std::uint64_t one, std::uint64_t other) {
  const auto is_used = [](std::uint64_t uses) { return uses | uses >> kTagsInLine; };
  const std::uint64_t both = one | other;
  return (is_used(one) & is_used(other) & both & both >> kTagsInLine) != 0;
}

}  // namespace

struct RaceScreen::GlobalRecord final : Shadow {
  static constexpr ShadowKind kKind = ShadowKind::screen;

  enum class Page : std::uint8_t { clear, newly_suspected, suspected };

  explicit GlobalRecord(Region& region) : region(region) {}

  std::atomic_ref<Page> page_at(std::uint64_t offset) const {
    return std::atomic_ref(pages[(region.address + offset) / kSuspectedPageBytes -
                                 region.address / kSuspectedPageBytes]);
  }
  std::uint64_t page_count() const { return region.bytes / kSuspectedPageBytes + 2; }

  void suspect(Stretch stretch) {
    const std::uint64_t last = stretch.offset + stretch.bytes - 1;
    for (std::uint64_t offset = stretch.offset; offset < last + kSuspectedPageBytes;
         offset += kSuspectedPageBytes) {
      if (Page clear = Page::clear;
          page_at(std::min(offset, last)).compare_exchange_strong(clear, Page::newly_suspected))
        has_new_suspects = true;
    }
  }

  Region& region;
  std::atomic<bool> has_tags_for_all = false;  // in later launches too

  // Of the present launch.
  std::atomic<bool> is_listed = false;
  bool has_suspects = false;
  ZeroPages<Page> pages;

  // Of the present run.
  std::atomic<Uses> uses = no_use;  // only if that is `writes` do they have tags
  std::atomic<bool> has_new_suspects = false;
  std::atomic<bool> is_tagged = false;
  std::optional<ShadowPages> of_ended_blocks;  // a word for each line: uses_since_block_start()
};

// Only the race checker follows the shared memory of clusters, bulk copies and wgmma.
RaceScreen::Level RaceScreen::first_level(const Launch& launch) {
  return launch.cluster_size() > 1 || launch.kernel.uses_async_proxy ||
                 launch.kernel.hands_over_copies
             ? Level::suspected
             : Level::tags_for_writes;
}

bool RaceScreen::suspects_shared_memory(const Launch& launch) const {
  const auto known = next_levels_.find(&launch.kernel);
  return first_level(launch) == Level::suspected ||
         (known != next_levels_.end() && std::ranges::count(known->second, Level::suspected) > 0);
}

void RaceScreen::start_run(const Launch& launch) {
  kernel_ = &launch.kernel;
  global_bits_ = std::countr_zero(kernel_->narrowest_global_store);
  shared_bits_ = std::countr_zero(kernel_->narrowest_shared_store);
  next_levels_[kernel_].resize(launch.program.shared_variables.size());
  levels_ = next_levels_[kernel_];
  const Level least = ++runs_ > kRunsWithFewTags ? Level::tags_for_all : Level::tags_for_writes;
  for (Level& level : levels_) level = std::max({level, least, first_level(launch)});
  blocks_.resize(scope_.slots);
}

bool RaceScreen::finish_run() {
  for (BlockState& state : blocks_) compare_with_other_blocks(state);
  blocks_.clear();
  bool has_new_suspects = false;
  for (GlobalRecord* record : records_) {
    record->uses = no_use;
    record->is_tagged = false;
    record->of_ended_blocks.reset();
    if (!record->has_new_suspects.exchange(false)) continue;
    has_new_suspects = suspects_global_memory_ = record->has_suspects = true;
    std::replace(record->pages.data(), record->pages.data() + record->page_count(),
                 GlobalRecord::Page::newly_suspected, GlobalRecord::Page::suspected);
  }
  return has_new_suspects;
}

void RaceScreen::finish_launch() {
  for (GlobalRecord* record : std::exchange(records_, {})) {
    if (std::exchange(record->has_suspects, false)) record->pages = {};
    record->is_listed = false;
  }
  suspects_global_memory_ = false;
  runs_ = 0;
}

RaceScreen::GlobalRecord& RaceScreen::record_of(Region& region) {
  GlobalRecord& record = region.shadow<GlobalRecord>();
  if (record.is_listed.load(std::memory_order_acquire)) return record;
  const std::lock_guard lock(mutex_);
  if (!record.is_listed) records_.push_back(&record);
  record.is_listed.store(true, std::memory_order_release);
  return record;
}

bool RaceScreen::has_suspected_pages(Region& global) {
  return suspects_global_memory_ && record_of(global).has_suspects;
}

bool RaceScreen::was_suspected(Region& global, std::uint64_t offset) {
  return has_suspected_pages(global) &&
         record_of(global).page_at(offset) == GlobalRecord::Page::suspected;
}

void RaceScreen::raise(std::uint32_t variable, Level level) {
  const std::lock_guard lock(mutex_);
  Level& next = next_levels_[kernel_][variable];
  next = std::max(next, level);
  throw NeedsRerun{};
}

void RaceScreen::on_block_start(const Block& block) {
  blocks_[block.slot].shared.resize(block.shared.size());
  on_barrier(block);
}

void RaceScreen::on_block_end(const Block& block) {
  BlockState& state = blocks_[block.slot];
  if (!state.copies.is_unused()) land(state.copies.end_block(), state);
  compare_with_other_blocks(state);
}

void RaceScreen::compare_with_other_blocks(BlockState& state) {
  const std::span lines = state.global.lines();
  const std::uint64_t line_bytes = std::uint64_t{kTagsInLine} << global_bits_;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const auto& [number, region, place] = state.global.entries()[index];
    GlobalRecord& record = region->shadow<GlobalRecord>();
    const std::uint64_t own = uses_since_block_start(lines[index]);
    auto* const words = reinterpret_cast<std::uint64_t*>(record.of_ended_blocks->data());
    const std::uint64_t of_others =
        std::atomic_ref(words[number - (region->address >> global_bits_) / kTagsInLine])
            .fetch_or(own, std::memory_order_relaxed);
    if (blocks_conflict(own, of_others))
      record.suspect({std::max(number * line_bytes, region->address) - region->address, 1});
  }
  state.global.clear();
}

// The times are few, so when they run out, all tags are renumbered. Only their order against the
// last barrier and their warp's last synchronisation matters.
Tag RaceScreen::tick(BlockState& state) {
  TagClock& clock = state.clock;
  if (clock.latest + tag::kTick == (tag::kInFlight & tag::kTime)) [[unlikely]] {
    const auto renumber = [&](std::span<TagLine> lines) {
      for (TagLine& line : lines) {
        for (Tag& each : line) {
          if (each == tag::kInFlight) continue;
          const Tag warp_sync = clock.of_warp((each & tag::kWarp) / kLanes);
          const unsigned time = each >= warp_sync ? 2 : each >= clock.barrier ? 1 : 0;
          each = (each & ~tag::kTime) | time * tag::kTick;
        }
      }
    };
    renumber(state.global.lines());
    for (SharedRecord& record : state.shared) renumber(record.lines);
    clock = {tag::kTick, 2 * tag::kTick};
    clock.warp_syncs.fill(clock.latest);
  }
  return clock.latest += tag::kTick;
}

void RaceScreen::on_barrier(const Block& block) {
  BlockState& state = blocks_[block.slot];
  const Tag now = tick(state);
  state.clock.barrier = now;
  for (const std::uint32_t variable : kernel_->shared_variables)
    state.shared[variable].uses = no_use;
}

void RaceScreen::on_warp_sync(const Warp& warp, Mask lanes) {
  if (lanes != warp.alive()) return;
  BlockState& state = blocks_[warp.block->slot];
  const Tag now = tick(state);
  state.clock.warp_syncs[warp.index] = now;
}

bool RaceScreen::needs_no_tags(const Block& block, Region& region, Uses uses) {
  if (region.space == Space::shared) {
    if (levels_[region.variable] != Level::tags_for_writes) return was_suspected(region);
    Uses& so_far = blocks_[block.slot].shared[region.variable].uses;
    if (so_far == no_use) so_far = uses;
    if (so_far != writes && so_far != uses) raise(region.variable, Level::tags_for_all);
    return so_far != writes;
  }
  if (region.space != Space::global) return true;
  GlobalRecord& record = record_of(region);
  const bool tags_all =
      runs_ > kRunsWithFewTags || record.has_tags_for_all.load(std::memory_order_relaxed);
  const Uses wanted = tags_all ? writes : uses;
  Uses so_far = record.uses.load(std::memory_order_relaxed);
  if (so_far == no_use && record.uses.compare_exchange_strong(so_far, wanted)) so_far = wanted;
  if (so_far != writes && so_far != uses) {
    record.has_tags_for_all = true;
    throw NeedsRerun{};
  }
  return so_far != writes;
}

void RaceScreen::on_access(const BatchAccess& access) {
  const Uses uses = uses_of(*access.step.op, access.region);
  if (needs_no_tags(access.step.block(), access.region, uses)) return;
  access.region.space == Space::shared ? mark_shared(access, uses)
                                       : mark_global(access, access.step.block(), uses);
}

void RaceScreen::on_bulk_access(const BulkAccess& access) {
  if (access.region.space == Space::shared) return;
  const bool is_update = access.kind == Kind::atomic && !access.step.op->is_block_scope;
  const Uses uses = access.kind == Kind::load ? reads : is_update ? updates : writes;
  const Block& block = *access.step.warp->block;
  if (!needs_no_tags(block, access.region, uses)) mark_global(access, block, uses);
}

template <class AnyAccess>
void RaceScreen::mark_global(const AnyAccess& access, const Block& block, Uses uses) {
  Region& region = access.region;
  GlobalRecord& record = record_of(region);
  if (!record.is_tagged.load(std::memory_order_acquire)) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t lines = (region.bytes >> global_bits_) / kTagsInLine + 2;
    if (!record.is_tagged) record.of_ended_blocks.emplace(memory_, lines * sizeof(std::uint64_t));
    if (!record.pages) record.pages = {record.page_count(), Density::sparse};
    record.is_tagged.store(true, std::memory_order_release);
  }
  BlockState& state = blocks_[block.slot];
  if (!mark(access, {state.clock, uses, global_bits_}, state.global.of(region)))
    for_each_stretch(access, [&](Stretch stretch) { record.suspect(stretch); });
}

AllLines RaceScreen::lines_of(const Region& shared, BlockState& state) const {
  std::vector<TagLine>& lines = state.shared[shared.variable].lines;
  if (lines.empty()) lines.resize((shared.bytes >> shared_bits_) / kTagsInLine + 2);
  return {lines.data(), (shared.address >> shared_bits_) / kTagsInLine};
}

void RaceScreen::mark_shared(const BatchAccess& access, Uses uses) {
  const Op& op = *access.step.op;
  const std::uint32_t variable = access.region.variable;
  BlockState& state = blocks_[access.step.block().slot];
  // An asynchronous copy can also race with a read after the next barrier.
  if (op.async == Async::copy && levels_[variable] == Level::tags_for_writes)
    raise(variable, Level::tags_for_all);
  if (!mark(access, {state.clock, uses, shared_bits_}, lines_of(access.region, state)))
    raise(variable, Level::suspected);
  if (op.async == Async::copy) start_copies(access);
}

void RaceScreen::set_tags(const CopiesInFlight::Copy& copy, BlockState& state, Tag value) const {
  const AllLines lines = lines_of(*copy.region, state);
  const std::uint64_t address = copy.region->address + copy.offset;
  for (std::uint64_t element = address >> shared_bits_;
       element << shared_bits_ < address + copy.bytes; ++element)
    lines[element / kTagsInLine][element % kTagsInLine] = value;
}

void RaceScreen::start_copies(const BatchAccess& access) {
  const BatchStep& step = access.step;
  BlockState& state = blocks_[step.block().slot];
  for (const unsigned warp : BitsOf{step.warps}) {
    for (const unsigned lane : BitsOf{step.masks[warp]}) {
      const CopiesInFlight::Copy copy{
          &access.region, static_cast<std::uint32_t>(access.offset(warp, lane)),
          access.pattern.bytes, (step.batch->first_warp + warp) * kLanes + lane};
      state.copies.start(copy);
      set_tags(copy, state, tag::kInFlight);
    }
  }
}

// From now on, each counts as a store of its thread.
void RaceScreen::land(const CopiesInFlight::Copies& copies, BlockState& state) const {
  for (const CopiesInFlight::Copy& copy : copies)
    set_tags(copy, state,
             state.clock.of_warp(copy.thread / kLanes) | tag::of(writes) | copy.thread);
}

void RaceScreen::on_fence(const BatchStep& step) {
  const Op& op = *step.op;
  if ((op.async != Async::commit && op.async != Async::wait) || op.queue != AsyncQueue::copies)
    return;
  BlockState& state = blocks_[step.block().slot];
  for (const unsigned warp : BitsOf{step.warps}) {
    for (const unsigned lane : BitsOf{step.masks[warp]}) {
      const unsigned thread = (step.batch->first_warp + warp) * kLanes + lane;
      op.async == Async::commit ? state.copies.commit(thread)
                                : land(state.copies.wait(thread, op.immediate, 0), state);
    }
  }
}

}  // namespace warplab::sim
