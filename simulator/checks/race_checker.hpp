// Finds two accesses to one address, at least one a write, that nothing puts in an order.
#pragma once

#include <mutex>
#include <set>

#include "simulator/checks/copies_in_flight.hpp"
#include "simulator/checks/race_wording.hpp"

namespace warplab::sim {

class RaceChecker {
 public:
  explicit RaceChecker(const Scope& scope) : scope_(scope), order_(scope) {}

  HappensBefore& order() { return order_; }

  void start_launch();
  void on_block_end(const Block& block);
  void on_fence(const Step& step);
  void on_access(const Access& access);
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

  void visit_lane(const Access& access, History& history, unsigned lane, Stamp stamp);
  void check(Cell& cell, const Visit& visit);
  bool check_write(Cell& cell, const Visit& visit);
  void remember(Cell& cell, const Stamp& stamp, const Visit& visit);
  bool may_forget(const Stamp& earlier, const Visit& visit);
  Order order_of(const Stamp& earlier, const Visit& visit);
  Order order_in(const Cell& cell, const Stamp& earlier, const Visit& visit);
  bool conflicts(const Stamp& earlier, const Visit& visit) const;
  Time oldest_time(const Access& access) const;
  void follow_copies(const Access& access);
  void land(const CopiesInFlight::Copies& copies, const Block& block);
  static bool stores_same_value(const Visit& visit);
  void report(const Stamp& earlier, const Visit& visit, Order order);

  std::vector<Stamp>& equal_writes_at(const Cell& cell);

  struct alignas(64) Lock : std::mutex {};

  const Scope& scope_;
  HappensBefore order_;
  std::vector<CopiesInFlight> copies_;  // by slot
  std::array<Lock, 256> page_locks_;    // for the cells of global memory, in a concurrent run
  std::mutex equal_writes_lock_;
  // Unordered writes that stored the value which the cell's own write stored.
  std::unordered_map<const Cell*, std::vector<Stamp>> equal_writes_;
  std::set<std::pair<std::string, Order>> raced_;  // the variables with a finding in this launch
  std::vector<Finding> findings_;
};

}  // namespace warplab::sim
