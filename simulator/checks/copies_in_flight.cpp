#include "simulator/checks/copies_in_flight.hpp"

#include <algorithm>

#include "simulator/isa/barrier_object.hpp"

namespace warplab::sim {
namespace {

bool phase_of(const std::uint8_t* barrier) { return BarrierObject::at(barrier).parity != 0; }

}  // namespace

CopiesInFlight::Thread& CopiesInFlight::of(unsigned thread) {
  if (thread >= threads_.size()) threads_.resize(thread + 1);
  return threads_[thread];
}

void CopiesInFlight::start(Copy copy) {
  Thread& own = of(copy.thread);
  copy.group = own.groups;
  own.copies.push_back(copy);
}

void CopiesInFlight::hand_over(unsigned thread, const std::uint8_t* barrier, Time time) {
  Copies& awaited = awaited_[{barrier, phase_of(barrier)}];
  for (Copy& copy : std::exchange(of(thread).copies, {})) {
    copy.time = time;
    awaited.push_back(copy);
  }
}

CopiesInFlight::Copies CopiesInFlight::wait(unsigned thread, std::uint64_t groups_left, Time time) {
  Thread& own = of(thread);
  const auto end = std::ranges::find_if(
      own.copies, [&](const Copy& copy) { return copy.group + groups_left >= own.groups; });
  Copies arrived(own.copies.begin(), end);
  own.copies.erase(own.copies.begin(), end);
  for (Copy& copy : arrived) copy.time = time;
  return arrived;
}

CopiesInFlight::Copies CopiesInFlight::test(const std::uint8_t* barrier) {
  auto ended = awaited_.extract({barrier, !phase_of(barrier)});
  return ended ? std::move(ended.mapped()) : Copies();
}

CopiesInFlight::Copies CopiesInFlight::end_block() {
  Copies all;
  for (const Thread& thread : threads_)
    all.insert(all.end(), thread.copies.begin(), thread.copies.end());
  for (const auto& [phase, copies] : awaited_) all.insert(all.end(), copies.begin(), copies.end());
  *this = {};
  return all;
}

}  // namespace warplab::sim
