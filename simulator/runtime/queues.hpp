// The work that has been asked of the card. It is done only when something waits for it, and two
// pieces that use the same memory in no fixed order are a race.
#pragma once

#include <chrono>
#include <functional>
#include <list>

#include "simulator/checks/footprint.hpp"

namespace warplab::sim {

// A piece of pinned or managed memory.
struct HostSpan {
  Region* region = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

struct Command {
  std::string name{};  // "the launch of blur"
  CallStack call{};
  std::function<void(Footprint* unless_null)> run{};
  std::vector<HostSpan> host_spans{};  // that it may use
  bool is_launch = false;
};

// A set of commands: for each chain of them, such as a stream, the number of the last one.
struct Progress : std::map<std::uint64_t, std::uint64_t> {
  void include(const Progress& other) {
    for (const auto& [chain, number] : other) (*this)[chain] = std::max((*this)[chain], number);
  }
};

class Queues {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  std::uint64_t new_chain() { return ++chains_; }

  // The command comes after `earlier`, which must include its chain so far. Returns both together.
  Progress submit(Command command, std::uint64_t chain, Progress earlier);

  // Does the work, though the host cannot count on that.
  void run(const Progress& wanted) { work(wanted, false); }
  void wait(const Progress& wanted) { work(wanted, true); }
  Progress everything() const;
  bool has_waited_for(const Progress& wanted) const;

  // The host is about to use a byte. Returns whether that is a race, and reports it if so.
  bool check_host_access(const Region& region, std::uint64_t offset, bool writes,
                         const CallStack& call);

  // Of the commands that the host has not waited for.
  std::vector<HostSpan> host_spans() const;
  const Command* last_launch() const;

  bool is_working() const { return is_working_; }

  // When a card that began each command as soon as it could would have come this far.
  Moment card_time() const { return card_time_; }

  bool finds_races = true;
  std::function<void(const Finding&)> on_race;
  std::function<void(bool starts)> on_work;

 private:
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

  struct Entry {
    Command command;
    std::uint64_t chain;
    std::uint64_t number;
    Progress progress;  // it, and all that it comes after
    Moment submitted;
    bool has_run = false;
    std::uint64_t waited_before = kNever;  // the first command that was submitted after the wait
    std::unique_ptr<Footprint> footprint{};

    bool is_in(const Progress& set) const;
    bool is_unordered_with(const Entry& other) const;
  };

  void work(const Progress& wanted, bool waits);
  void execute(Entry& entry);
  void report(const Entry& later, const Entry& earlier, const Footprint::Clash& clash) const;

  std::list<Entry> entries_;  // in the order of submission, until nothing can race with them
  std::uint64_t chains_ = 0;
  std::uint64_t submitted_ = 0;
  Moment card_time_{};
  bool is_working_ = false;
};

}  // namespace warplab::sim
