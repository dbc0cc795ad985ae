#include "simulator/core/card.hpp"
#include "simulator/decode/emitter.hpp"
#include "simulator/decode/lanewise.hpp"

namespace warplab::sim {
namespace {

// The op's immediate picks x, y or z.
u32 axis(const Step& step, const Dim3& of) {
  return std::array{of.x, of.y, of.z}[step.op->immediate];
}

template <class Function>
Handler per_lane(Function /*function*/) {
  return [](const Step& step) {
    Row row;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      row[lane] = static_cast<u32>(Function{}(step, lane));
    assign(*step.rows(step.op->out[0]), row, step.mask);
  };
}

const std::map<std::string, Handler, std::less<>>& registers() {
  using S = const Step&;
  static const std::map<std::string, Handler, std::less<>> table{
      {"%tid",
       per_lane([](S s, unsigned lane) { return s.warp->thread_index[s.op->immediate][lane]; })},
      {"%ntid", per_lane([](S s, unsigned) { return axis(s, s.launch().block); })},
      {"%ctaid", per_lane([](S s, unsigned) { return axis(s, s.warp->block->position); })},
      {"%nctaid", per_lane([](S s, unsigned) { return axis(s, s.launch().grid); })},
      {"%laneid", per_lane([](S, unsigned lane) { return lane; })},
      {"%warpid", per_lane([](S s, unsigned) { return s.warp->index; })},
      {"%lanemask_eq", per_lane([](S, unsigned lane) { return lane_bit(lane); })},
      {"%lanemask_lt", per_lane([](S, unsigned lane) { return lane_bit(lane) - 1; })},
      {"%lanemask_le", per_lane([](S, unsigned lane) { return 2 * lane_bit(lane) - 1; })},
      {"%lanemask_ge", per_lane([](S, unsigned lane) { return 0 - lane_bit(lane); })},
      {"%lanemask_gt", per_lane([](S, unsigned lane) { return 0 - 2 * lane_bit(lane); })},
      {"%smid",
       per_lane([](S s, unsigned) { return s.warp->block->place % card::kMultiprocessors; })},
      {"%nsmid", per_lane([](S, unsigned) { return card::kMultiprocessors; })},
      {"%dynamic_smem_size",
       per_lane([](S s, unsigned) { return s.launch().dynamic_shared_bytes; })},
  };
  return table;
}

// A warp's clock is the count of its own steps, which makes runs repeatable.
void read_clock(const Step& step) {
  for (const unsigned lane : LanesOf{step.mask}) step.set(step.op->out[0], lane, step.warp->steps);
}

}  // namespace

std::optional<Slot> read_special_register(Emitter& e, const std::string& name) {
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer") {
    return e.computed(read_clock, kDoubleWord, {});
  }
  const std::size_t dot = name.find('.');
  const auto found = registers().find(name.substr(0, dot));
  const std::size_t index =
      dot == std::string::npos ? 0 : std::string_view("xyz").find(name.back());
  if (found == registers().end() || index > 2) return std::nullopt;
  const Slot value = e.computed(found->second, kWord, {});
  e.ops().back().immediate = index;
  return value;
}

}  // namespace warplab::sim
