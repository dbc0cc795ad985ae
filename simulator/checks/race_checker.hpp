// Finds two accesses to one address, at least one a write, that nothing puts in an order.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "simulator/checks/async_proxy.hpp"
#include "simulator/checks/copies_in_flight.hpp"

namespace warplab::sim {

class RaceChecker {
 public:
  explicit RaceChecker(const Scope& scope) : scope_(scope), order_(scope) {}

  HappensBefore& order() { return order_; }

  void start_launch();
  void on_block_start(const Block& block);
  void on_block_end(const Block& block);
  void on_fence(const Step& step);

  // Only the `checked` lanes can race. The others' accesses still put threads in an order.
  void on_access(const Access& access, Mask checked);
  void on_bulk_access(const BulkAccess& access);

  bool has_left_memory_out() const { return has_left_memory_out_ || has_too_many_equal_writes(); }

  // For an access in which no lane is checked.
  void on_cleared_access(const BatchAccess& access);

  // Whether the region has all the findings that this launch can give it.
  bool is_done_with(const Region& region, const Launch& launch) const {
    if (region.space == Space::global && has_too_many_equal_writes()) return true;
    return !raced_.empty() && raced_.contains({region.name, Order::none}) &&
           (!launch.kernel.releases || raced_.contains({region.name, Order::by_custom}));
  }

  void finish_launch(std::vector<Finding>& findings);

 private:
  // The accesses to one word or byte that a later one could race with.
  struct Cell {
    Stamp write;
    std::array<Stamp, 2> others;  // reads, and atomics that are not ordered with `write`
    bool is_split;                // a word whose bytes have cells of their own
    bool has_equal_writes;        // see equal_writes_
  };

  struct History;

  History& history_of(Region& region) const;
  bool has_room_for(Region& region, std::uint64_t offset);
  std::optional<AsyncProxy>& proxy_of(const Block& block) {
    return proxies_[scope_.cluster_of(block.slot)];
  }
  void visit_bytes(History& history, Visit visit, std::uint64_t count);
  void check_against_ordinary(const BulkAccess& access, const Stamp& stamp);
  void check_for_async(const Stamp& earlier, const Visit& visit);
  Stamp stamp_of_lane(const Access& access, unsigned lane, Stamp stamp);
  void check(Cell& cell, const Visit& visit);
  bool check_write(Cell& cell, const Visit& visit);
  void remember(Cell& cell, const Stamp& stamp, const Visit& visit);
  bool may_forget(const Stamp& earlier, const Visit& visit);
  Order order_of(const Stamp& earlier, const Visit& visit);
  Order order_in(const Cell& cell, const Stamp& earlier, const Visit& visit);
  bool conflicts(const Stamp& earlier, const Visit& visit) const;
  Time oldest_time(const Step& step, const Region& region) const;
  void follow_copies(const Access& access);
  void land(const CopiesInFlight::Copies& copies, const Block& block);
  static bool stores_same_value(const Visit& visit);
  void report(const Stamp& earlier, const Visit& visit, Order order);
  void report(std::optional<Finding> race);

  std::vector<Stamp>& equal_writes_at(const Cell& cell);
  bool has_too_many_equal_writes() const {
    return equally_written_bytes_ > scope_.most_suspected_bytes;
  }

  const Scope& scope_;
  HappensBefore order_;
  std::vector<CopiesInFlight> copies_;              // by slot
  std::vector<std::optional<AsyncProxy>> proxies_;  // by cluster, if the kernel needs one
  std::mutex equal_writes_lock_;
  // Unordered writes that stored the value which the cell's own write stored.
  std::unordered_map<const Cell*, std::vector<Stamp>> equal_writes_;
  std::set<std::pair<std::string, Order>> raced_;  // the variables with a finding in this launch
  std::vector<Finding> findings_;
  std::vector<Region*> limited_;  // these four are for Scope::most_suspected_bytes
  std::uint64_t taken_bytes_ = 0;
  std::atomic<std::uint64_t> equally_written_bytes_ = 0;
  bool has_left_memory_out_ = false;
};

}  // namespace warplab::sim
