#include "simulator/runtime/queues.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "simulator/runtime/host_clock.hpp"

namespace warplab::sim {
namespace {

// As on a card, the host then waits for the oldest.
constexpr std::size_t kMostCommands = 512;

// Beyond these, it is worth dropping the chains that are done.
constexpr std::size_t kFewChains = 8;

constexpr std::string_view kUnordered =
    "They are in different streams, or in different branches of a graph. Put them in one, or order "
    "them with cudaEventRecord and cudaStreamWaitEvent.";
constexpr std::string_view kStartedEarly =
    "The later launch may start early, so it must call cudaGridDependencySynchronize before it "
    "uses "
    "that memory.";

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

Progress Queues::submit(Command command, std::uint64_t chain, Progress earlier,
                        const Progress& asked_for) {
  if (entries_.size() >= kMostCommands)
    wait(Progress(std::next(entries_.begin(), kMostCommands / 2)->progress));
  if (entries_.size() >= kMostCommands) wait(everything());
  if (earlier.size() > kFewChains) {
    const Progress unwaited = everything();
    std::erase_if(earlier, [&](const auto& last) { return !unwaited.contains(last.first); });
  }
  earlier[chain] = ++submitted_;
  entries_.push_back({std::move(command), chain, submitted_, earlier,
                      on_timed ? asked_for : Progress(), host_clock::now()});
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
  // Earlier work of other streams takes its turn on the engines, so a program that is timed needs
  // it done too. A host function may block, so such work ends there.
  bool takes_others = on_timed || host_clock::was_read();
  const std::uint64_t last = std::ranges::max(wanted | std::views::values);
  for (Entry& entry : entries_) {
    if (entry.has_run) continue;
    takes_others = takes_others && entry.number < last &&
                   (entry.is_in(wanted) || !entry.command.is_host_function);
    if (takes_others || entry.is_in(wanted)) execute(entry);
  }
  if (waits) host_clock::advance_to(end_of(wanted));
  const auto first_left = std::ranges::find(entries_, false, &Entry::has_run);
  const std::uint64_t next = first_left == entries_.end() ? submitted_ + 1 : first_left->number;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.waited_before <= next; });
}

void Queues::restart_clock(double busy_until) {
  host_clock::restart();
  engines_ = {};
  busy_until_ = busy_until;
}

double Queues::end_of(const Progress& wanted) const {
  double end = 0;
  for (const Entry& entry : entries_) {
    if (entry.ends_at > end && entry.is_in(wanted)) end = entry.ends_at;
  }
  return end;
}

void Queues::place_in_time(Entry& entry) {
  const Command& command = entry.command;
  if (command.is_launch && command.is_in_graph)
    running_cost.nanoseconds = std::max(running_cost.nanoseconds - graph_saving_ns, 0.0);
  const double asked_at = std::max(entry.submitted_at, busy_until_);
  const double ready = std::max(asked_at, end_of(entry.progress));
  const Engines::Span span = engines_.place(running_cost, ready, entries_.front().submitted_at);
  if (on_timed && running_cost.engine != Engine::host) {
    const double lost = ready - std::max(asked_at, end_of(entry.asked_for));
    on_timed({command.name, running_cost.engine, command.stream, span.start, span.end,
              lost > 0 ? Obstacle::default_stream : Obstacle::none, lost, command.call,
              entry.submitted_at});
  }
  entry.ends_at = span.end;
  if (command.moment) *command.moment = span.end;
}

const Queues::Entry* Queues::neighbour_in_chain(const Entry& entry, bool is_after) const {
  const Entry* before = nullptr;
  for (const Entry& other : entries_) {
    if (other.chain != entry.chain) continue;
    if (other.number > entry.number) return is_after ? &other : before;
    if (other.number < entry.number) before = &other;
  }
  return is_after ? nullptr : before;
}

void Queues::execute(Entry& entry) {
  entry.has_run = true;
  const Command& command = entry.command;
  const auto is_unordered = [&](const Entry& other) { return entry.is_unordered_with(other); };
  const Entry* const next = command.is_launch ? neighbour_in_chain(entry, true) : nullptr;
  if (finds_races && (entry.waited_before == kNever || command.may_start_early ||
                      (next != nullptr && next->command.may_start_early) ||
                      std::ranges::any_of(entries_, is_unordered)))
    entry.footprint = std::make_unique<Footprint>(command.may_start_early);
  running_cost = command.cost;
  command.run(entry.footprint.get());
  place_in_time(entry);
  if (!entry.footprint) return;
  if (const Entry* ahead = command.may_start_early ? neighbour_in_chain(entry, false) : nullptr;
      ahead != nullptr && ahead->command.is_launch && ahead->footprint &&
      entry.number < ahead->waited_before) {
    if (const auto clash = entry.footprint->early_part()->clash_with(*ahead->footprint))
      return report(entry, *ahead, *clash, kStartedEarly);
  }
  for (const Entry& other : entries_) {
    if (!other.footprint || !is_unordered(other)) continue;
    const auto [earlier, later] =
        std::minmax({&other, &std::as_const(entry)},
                    [](const Entry* a, const Entry* b) { return a->number < b->number; });
    if (const auto clash = later->footprint->clash_with(*earlier->footprint))
      return report(*later, *earlier, *clash, kUnordered);
  }
}

void Queues::report(const Entry& later, const Entry& earlier, const Footprint::Clash& clash,
                    std::string_view why) const {
  on_race({.kind = FindingKind::race,
           .message = fmt::format(
               "{} {} byte {} of {}, and {}{} {} it, with nothing to say which goes first. {}",
               later.command.name, verb_of(clash.own), clash.offset, clash.region->name,
               earlier.command.name, kOtherCall, verb_of(clash.other), why),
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
