#include "simulator/runtime/queues.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::sim {
namespace {

// As on a card, the host then waits for the oldest.
constexpr std::size_t kMostCommands = 512;

// Beyond these, it is worth dropping the chains that are done.
constexpr std::size_t kFewChains = 8;

constexpr std::array kVerbs{"reads", "writes", "updates"};

const char* verb_of(Footprint::Use use) { return kVerbs[static_cast<std::size_t>(use)]; }

}  // namespace

bool Queues::Entry::is_in(const Progress& set) const {
  const auto found = set.find(chain);
  return found != set.end() && found->second >= number;
}

bool Queues::Entry::is_unordered_with(const Entry& other) const {
  if (other.number > number) return other.is_unordered_with(*this);
  return other.chain != chain && number < other.waited_before && !other.is_in(progress);
}

Progress Queues::submit(Command command, std::uint64_t chain, Progress earlier) {
  if (entries_.size() >= kMostCommands)
    wait(Progress(std::next(entries_.begin(), kMostCommands / 2)->progress));
  if (entries_.size() >= kMostCommands) wait(everything());
  if (earlier.size() > kFewChains) {
    const Progress unwaited = everything();
    std::erase_if(earlier, [&](const auto& last) { return !unwaited.contains(last.first); });
  }
  earlier[chain] = ++submitted_;
  entries_.push_back(
      {std::move(command), chain, submitted_, earlier, std::chrono::steady_clock::now()});
  return earlier;
}

Progress Queues::everything() const {
  Progress all;
  for (const Entry& entry : entries_) {
    if (entry.waited_before == kNever) all[entry.chain] = entry.number;
  }
  return all;
}

bool Queues::has_waited_for(const Progress& wanted) const {
  return std::ranges::none_of(entries_, [&](const Entry& entry) {
    return entry.waited_before == kNever && entry.is_in(wanted);
  });
}

void Queues::work(const Progress& wanted, bool waits) {
  if (std::ranges::none_of(entries_, [&](const Entry& entry) {
        return entry.is_in(wanted) && (waits ? entry.waited_before == kNever : !entry.has_run);
      }))
    return;
  for (Entry& entry : entries_) {
    if (waits && entry.is_in(wanted))
      entry.waited_before = std::min(entry.waited_before, submitted_ + 1);
  }
  is_working_ = true;
  on_work(true);
  const auto finish = [](Queues* queues) {
    queues->is_working_ = false;
    queues->on_work(false);
  };
  const std::unique_ptr<Queues, decltype(finish)> finisher(this);
  for (Entry& entry : entries_) {
    if (!entry.has_run && entry.is_in(wanted)) execute(entry);
  }
  const auto first_left = std::ranges::find(entries_, false, &Entry::has_run);
  const std::uint64_t next = first_left == entries_.end() ? submitted_ + 1 : first_left->number;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.waited_before <= next; });
}

void Queues::execute(Entry& entry) {
  entry.has_run = true;
  const auto is_unordered = [&](const Entry& other) { return entry.is_unordered_with(other); };
  if (finds_races && (entry.waited_before == kNever || std::ranges::any_of(entries_, is_unordered)))
    entry.footprint = std::make_unique<Footprint>();
  card_time_ = std::max(card_time_, entry.submitted);
  const Moment start = std::chrono::steady_clock::now();
  entry.command.run(entry.footprint.get());
  card_time_ += std::chrono::steady_clock::now() - start;
  if (!entry.footprint) return;
  for (const Entry& other : entries_) {
    if (!other.footprint || !is_unordered(other)) continue;
    const auto [earlier, later] =
        std::minmax({&other, &std::as_const(entry)},
                    [](const Entry* a, const Entry* b) { return a->number < b->number; });
    if (const auto clash = later->footprint->clash_with(*earlier->footprint))
      return report(*later, *earlier, *clash);
  }
}

void Queues::report(const Entry& later, const Entry& earlier, const Footprint::Clash& clash) const {
  on_race(
      {.kind = FindingKind::race,
       .message = fmt::format(
           "{} {} byte {} of {}, and {}{} {} it, with nothing to say which goes first. They are "
           "in different streams, or in different branches of a graph. Put them in one, or order "
           "them with cudaEventRecord and cudaStreamWaitEvent.",
           later.command.name, verb_of(clash.own), clash.offset, clash.region->name,
           earlier.command.name, kOtherCall, verb_of(clash.other)),
       .subject = clash.region->name,
       .call = later.command.call,
       .other_call = earlier.command.call});
}

bool Queues::check_host_access(const Region& region, std::uint64_t offset, bool writes,
                               const CallStack& call) {
  run(everything());
  for (const Entry& entry : entries_) {
    if (entry.waited_before != kNever || !entry.footprint) continue;
    const auto use = entry.footprint->clash_with(
        region, offset, writes ? Footprint::Use::writes : Footprint::Use::reads);
    if (!use) continue;
    on_race({.kind = FindingKind::race,
             .message = fmt::format(
                 "the host {} byte {} of {}, but has not waited for {}{}, which {} it. That call "
                 "returns before its work is done: call cudaDeviceSynchronize, or wait for its "
                 "stream, first.",
                 writes ? "writes" : "uses", offset, region.name, entry.command.name, kOtherCall,
                 verb_of(*use)),
             .subject = region.name,
             .call = call,
             .other_call = entry.command.call});
    return true;
  }
  return false;
}

std::vector<HostSpan> Queues::host_spans() const {
  std::vector<HostSpan> spans;
  for (const Entry& entry : entries_) {
    if (entry.waited_before == kNever)
      spans.insert(spans.end(), entry.command.host_spans.begin(), entry.command.host_spans.end());
  }
  return spans;
}

const Command* Queues::last_launch() const {
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [](const Entry& entry) {
    return entry.command.is_launch && entry.waited_before == kNever;
  });
  return found == entries_.rend() ? nullptr : &found->command;
}

}  // namespace warplab::sim
