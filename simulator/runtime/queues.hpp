// The work that has been asked of the card. It is done only when something waits for it, and two
// pieces that use the same memory in no fixed order are a race. Each gets its time on the modelled
// clock.
#pragma once

#include <functional>
#include <list>

#include "simulator/checks/footprint.hpp"
#include "simulator/model/engines.hpp"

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
  bool is_host_function = false;
  bool may_start_early = false;  // before the launch ahead of it has ended
  Cost cost{};                   // a launch learns its own as it runs; see Queues::running_cost
  std::uint64_t stream = 0;
  bool is_in_graph = false;
  std::shared_ptr<double> moment{};  // of an event: gets the time at which the command ends
};

// A set of commands: for each chain of them, such as a stream, the number of the last one.
struct Progress : std::map<std::uint64_t, std::uint64_t> {
  void include(const Progress& other) {
    for (const auto& [chain, number] : other) (*this)[chain] = std::max((*this)[chain], number);
  }
};

class Queues {
 public:
  std::uint64_t new_chain() { return ++chains_; }

  // The command comes after `earlier`, which must include its chain so far. Returns both together.
  // `asked_for` is `earlier` without what only the default stream's rules have added.
  Progress submit(Command command, std::uint64_t chain, Progress earlier,
                  const Progress& asked_for);

  // Does the work, though the host cannot count on that.
  void run(const Progress& wanted) { work(wanted, false); }

  // The host's clock moves on to the end of the work.
  void wait(const Progress& wanted) { work(wanted, true); }

  // When the work ends on the modelled clock, as far as it has been done.
  double end_of(const Progress& wanted) const;
  Progress everything() const;
  bool has_waited_for(const Progress& wanted) const;

  // The host is about to use a byte. Returns whether that is a race, and reports it if so.
  bool check_host_access(const Region& region, std::uint64_t offset, bool writes,
                         const CallStack& call);

  // Of the commands that the host has not waited for.
  std::vector<HostSpan> host_spans() const;
  const Command* last_launch() const;

  // There must be no work. The clock starts at 0 again, and the GPU is busy until that time.
  void restart_clock(double busy_until);

  bool is_working() const { return is_working_; }

  bool finds_races = true;
  Cost running_cost;           // of the command that is running, which may change it
  double graph_saving_ns = 0;  // of each launch
  std::function<void(TimelineEntry)> on_timed;
  std::function<void(const Finding&)> on_race;
  std::function<void(bool starts)> on_work;

 private:
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

  struct Entry {
    Command command;
    std::uint64_t chain;
    std::uint64_t number;
    Progress progress;   // it, and all that it comes after
    Progress asked_for;  // only if there is a timeline
    double submitted_at;
    double ends_at = 0;
    bool has_run = false;
    std::uint64_t waited_before = kNever;  // the first command that was submitted after the wait
    std::unique_ptr<Footprint> footprint{};

    bool is_in(const Progress& set) const;
    bool is_unordered_with(const Entry& other) const;
  };

  void work(const Progress& wanted, bool waits);
  void execute(Entry& entry);
  void place_in_time(Entry& entry);
  const Entry* neighbour_in_chain(const Entry& entry, bool is_after) const;
  void report(const Entry& later, const Entry& earlier, const Footprint::Clash& clash,
              std::string_view why) const;

  std::list<Entry> entries_;  // in the order of submission, until nothing can race with them
  std::uint64_t chains_ = 0;
  std::uint64_t submitted_ = 0;
  Engines engines_;
  double busy_until_ = 0;
  bool is_working_ = false;
};

}  // namespace warplab::sim
