#include "simulator/isa/homes.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "simulator/isa/liveness.hpp"

namespace warplab::sim {
namespace {

// Rows that must stay side by side, and the stretch of code in which any of them is live. An
// operation at pc reads at 2 pc and writes at 2 pc + 1.
struct Unit {
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;
  std::uint32_t from = ~0U;
  std::uint32_t until = 0;
};

template <class Visit>
void for_each_register(std::span<Op> code, const Visit& visit) {
  for (Op& op : code) {
    for (RegisterRefs* refs : {&op.in, &op.out}) std::for_each(refs->begin(), refs->end(), visit);
    if (op.is_guarded) visit(op.guard);
  }
}

std::vector<Unit> find_units(std::span<Op> code, const Function& function,
                             const Liveness& liveness) {
  std::vector<bool> joins_next(function.rows);
  for_each_register(code, [&](const RegisterRef& ref) {
    if (ref.bank == Bank::frame && ref.is_wide) joins_next[ref.row] = true;
  });
  std::vector<Unit> units;
  std::vector<std::size_t> unit_of;
  for (std::uint32_t row = 0; row < function.rows; ++row) {
    if (row == 0 || !joins_next[row - 1]) units.push_back({row});
    ++units.back().rows;
    unit_of.push_back(units.size() - 1);
  }
  const auto extend = [&](std::uint32_t row, std::uint32_t time) {
    Unit& unit = units[unit_of[row]];
    unit.from = std::min(unit.from, time);
    unit.until = std::max(unit.until, time);
  };
  for (const Liveness::Segment& segment : liveness.segments) {
    for (const std::uint32_t row : segment.live_in) extend(row, 2 * segment.first);
    for (const std::uint32_t row : liveness.live_out(segment)) extend(row, 2 * segment.last + 1);
  }
  for (std::uint32_t pc = 0; pc < code.size(); ++pc) {
    const Op& op = code[pc];
    // Only arithmetic has read all of a lane's inputs before it writes.
    const std::uint32_t read = op.kind == Kind::compute ? 2 * pc : 2 * pc + 1;
    for_each_row_read(op, [&](std::uint32_t row) { extend(row, read); });
    for_each_row(op.out, [&](std::uint32_t row) { extend(row, 2 * pc + 1); });
  }
  std::erase_if(units, [](const Unit& unit) { return unit.from > unit.until; });
  return units;
}

// A linear scan. The home that came free last is taken first, since it is still in the cache.
std::vector<std::uint32_t> place_units(std::vector<Unit> units, Function& function) {
  std::stable_sort(units.begin(), units.end(),
                   [](const Unit& a, const Unit& b) { return a.from < b.from; });
  std::vector<std::uint32_t> homes(function.rows);
  std::multimap<std::uint32_t, const Unit*> taken;           // by their ends
  std::map<std::uint32_t, std::vector<std::uint32_t>> free;  // by their sizes
  for (const Unit& unit : units) {
    for (; !taken.empty() && taken.begin()->first < unit.from; taken.erase(taken.begin())) {
      const Unit& ended = *taken.begin()->second;
      free[ended.rows].push_back(homes[ended.first_row]);
    }
    std::vector<std::uint32_t>& fitting = free[unit.rows];
    if (fitting.empty()) {
      fitting.push_back(function.homes);
      function.homes += unit.rows;
    }
    for (std::uint32_t i = 0; i < unit.rows; ++i) homes[unit.first_row + i] = fitting.back() + i;
    fitting.pop_back();
    taken.emplace(unit.until, &unit);
  }
  return homes;
}

void note_live_homes(std::span<Op> code, const Function& function, const Liveness& liveness,
                     const std::vector<std::uint32_t>& homes) {
  const auto bit_of = [&](std::uint32_t row) { return home_bit(homes[row]); };
  // Lanes in different functions use the same homes for different values.
  const bool has_calls = !function.is_kernel || !function.callees.empty();
  for (const Liveness::Segment& segment : liveness.segments) {
    // Lanes wait at a segment's start, or at the barrier or the like that ends it.
    for (const std::uint32_t row : segment.live_in) code[segment.first].live |= bit_of(row);
    Op& last = code[segment.last];
    for (const std::uint32_t row : liveness.live_out(segment)) last.live |= bit_of(row);
    for_each_row_read(last, [&](std::uint32_t row) { last.live |= bit_of(row); });
  }
  for (Op& op : code) {
    for_each_row(op.out, [&](std::uint32_t row) { op.written |= bit_of(row); });
    if (has_calls) op.written = kEveryHome;
    if (op.kind != Kind::compute || op.is_guarded) op.written |= kNotArithmetic;
    if (has_calls && (op.kind != Kind::exit || op.is_guarded)) op.live = kEveryHome;
  }
}

}  // namespace

void assign_homes(std::vector<Op>& ops, Function& function) {
  const std::span<Op> code(ops.data() + function.entry, ops.data() + function.end);
  const Liveness liveness(code, function.entry);
  const std::vector<std::uint32_t> homes =
      place_units(find_units(code, function, liveness), function);
  for_each_register(code, [&](RegisterRef& ref) {
    if (ref.bank == Bank::frame) ref.home = homes[ref.row];
  });
  for (std::size_t pc = code.size(); pc-- > 0;) {
    Op& op = code[pc];
    for (std::size_t i = 0; i < std::min(op.in.size(), op.sources.size()); ++i)
      op.sources[i] = op.in[i].packed();
    if (!op.out.empty()) op.result = op.out[0].packed();
    op.is_plain_word_load = op.kind == Kind::load && op.ordering == Ordering::plain &&
                            !op.is_guarded && op.access_bytes() == 4 && op.elements == 1;
    if (op.is_needless) op.execute = [](const Op&, const Issue&, Register*) {};
    if (!op.ends_segment() && code[pc + 1].is_needless && code[pc + 1].to_next < UINT8_MAX)
      op.to_next += code[pc + 1].to_next;
  }
  note_live_homes(code, function, liveness, homes);
  for (const std::uint32_t row : liveness.segments.front().live_in) {
    function.unset_homes.push_back(homes[row]);
    if (!std::ranges::binary_search(function.temporaries, row))
      function.unset_registers.push_back(homes[row]);
  }
}

}  // namespace warplab::sim
