#include "simulator/checks/knowledge.hpp"

#include <algorithm>
#include <utility>

#include "simulator/isa/lanes.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint64_t key_of(Facts::Of whom, ThreadId thread) {
  const ThreadId number = whom == Facts::Of::thread ? thread
                          : whom == Facts::Of::warp ? thread / kLanes
                                                    : thread >> kThreadBits;
  return (static_cast<std::uint64_t>(whom) + 1) << 32 | number;
}

constexpr std::array<std::uint64_t, 3> keys_of(ThreadId thread) {
  return {key_of(Facts::Of::thread, thread), key_of(Facts::Of::warp, thread),
          key_of(Facts::Of::block, thread)};
}

}  // namespace

Knowledge Facts::append(const Fact& fact) {
  facts_.push_back(fact);
  return static_cast<Knowledge>(facts_.size() - 1);
}

Knowledge Facts::add(Knowledge known, Of whom, ThreadId thread, Time time) {
  const Knowledge fact = append({key_of(whom, thread), time, {known}});
  std::vector<Advance>& advances = advances_of_block_[thread >> kThreadBits];
  if (advances.empty() || advances.back().time < time) advances.push_back({time, fact});
  return fact;
}

Knowledge Facts::join(Knowledge a, Knowledge b) {
  // A spinning thread learns the same thing again and again.
  if (b == 0 || a == b || facts_[a].builds_on[1] == b) return a;
  return a == 0 ? b : append({.builds_on = {a, b}});
}

Facts::Search& Facts::search_of(Knowledge knowledge) {
  auto* search = std::ranges::find(searches_, knowledge, &Search::root);
  if (search == searches_.end()) {
    search = std::ranges::min_element(searches_, {}, &Search::last_use);
    *search = {.root = knowledge};
    search->unvisited.push(knowledge);
  }
  search->last_use = ++questions_;
  return *search;
}

bool Facts::answers_itself(const Fact& fact) const {
  const auto keys = keys_of(question_.thread);
  return question_.time < fact.time && std::ranges::find(keys, fact.who) != keys.end();
}

bool Facts::holds(Knowledge knowledge, ThreadId thread, Time time) {
  if (knowledge == 0) return false;
  const std::vector<Advance>& advances = advances_of_block_[thread >> kThreadBits];
  const auto oldest = std::ranges::upper_bound(advances, time, {}, &Advance::time);
  if (oldest == advances.end() || knowledge < oldest->fact) return false;
  if (thread != question_.thread || time != question_.time) question_ = {thread, time};
  if (question_.steps <= facts_.size()) return search_for_answer(knowledge, oldest->fact);
  std::vector<bool>& answers = question_.answers;
  if (answers.empty()) answers.push_back(false);
  while (answers.size() <= knowledge) {
    const Fact& fact = facts_[answers.size()];
    answers.push_back(answers_itself(fact) || answers[fact.builds_on[0]] ||
                      answers[fact.builds_on[1]]);
  }
  return answers[knowledge];
}

bool Facts::search_for_answer(Knowledge knowledge, Knowledge oldest) {
  Search& search = search_of(knowledge);
  for (const std::uint64_t key : keys_of(question_.thread)) {
    const auto found = search.latest.find(key);
    if (found != search.latest.end() && question_.time < found->second) return true;
  }
  while (!search.unvisited.empty() && search.unvisited.top() >= oldest) {
    const Knowledge next = search.unvisited.top();
    search.unvisited.pop();
    // A fact builds only on older ones, so its repeats come in a row.
    if (std::exchange(search.last_visited, next) == next) continue;
    ++question_.steps;
    const Fact& fact = facts_[next];
    for (const Knowledge earlier : fact.builds_on) {
      if (earlier != 0) search.unvisited.push(earlier);
    }
    if (fact.who == 0) continue;
    Time& latest = search.latest[fact.who];
    latest = std::max(latest, fact.time);
    if (answers_itself(fact)) return true;
  }
  return false;
}

}  // namespace warplab::sim
