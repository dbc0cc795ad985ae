#include "simulator/isa/decoders.hpp"
#include "simulator/isa/lanewise.hpp"

namespace warplab::sim {
namespace {

// The count of the batch's own instructions, which makes runs repeatable.
void read_clock(const Op& /*op*/, const Issue& issue, Register* out) {
  out[0].set_everywhere(static_cast<u32>(issue.clock));
  out[1].set_everywhere(static_cast<u32>(issue.clock >> 32));
}

std::optional<RegisterRef> with_axis(const std::string& name) {
  static const std::map<std::string, RegisterRef, std::less<>> of_x{
      {"%tid", {thread_index_x, Bank::batch}},
      {"%ctaid", {block_index_x, Bank::batch}},
      {"%ntid", {block_shape_x, Bank::constants}},
      {"%nctaid", {grid_shape_x, Bank::constants}},
      {"%cluster_nctaid", {cluster_shape_x, Bank::constants}}};
  const auto found = of_x.find(name.substr(0, name.find('.')));
  const std::size_t axis = std::string_view("xyz").find(name.back());
  if (found == of_x.end() || axis > 2) return std::nullopt;
  return RegisterRef{found->second.row + static_cast<u32>(axis), found->second.bank};
}

std::optional<RegisterRef> from_cluster_shape(Emitter& e, const std::string& name) {
  const std::string stem = name.substr(0, name.find('.'));
  if (stem != "%clusterid" && stem != "%nclusterid" && stem != "%cluster_ctaid")
    return std::nullopt;
  const std::string axis = name.substr(stem.size());
  const auto blocks = with_axis((stem == "%nclusterid" ? "%nctaid" : "%ctaid") + axis);
  const auto in_cluster = with_axis("%cluster_nctaid" + axis);
  if (!blocks || !in_cluster) return std::nullopt;
  return e.computed(stem == "%cluster_ctaid" ? lane_by_lane([](u32 a, u32 b) { return a % b; })
                                             : lane_by_lane([](u32 a, u32 b) { return a / b; }),
                    kWord, {*blocks, *in_cluster});
}

std::optional<RegisterRef> by_lane(Emitter& e, const std::string& name) {
  static const std::map<std::string, u32 (*)(u32), std::less<>> functions{
      {"%laneid", [](u32 lane) { return lane; }},
      {"%lanemask_eq", [](u32 lane) { return lane_bit(lane); }},
      {"%lanemask_lt", [](u32 lane) { return lane_bit(lane) - 1; }},
      {"%lanemask_le", [](u32 lane) { return 2 * lane_bit(lane) - 1; }},
      {"%lanemask_ge", [](u32 lane) { return 0 - lane_bit(lane); }},
      {"%lanemask_gt", [](u32 lane) { return 0 - 2 * lane_bit(lane); }}};
  const auto found = functions.find(name);
  if (found == functions.end()) return std::nullopt;
  Row row;
  for (u32 lane = 0; lane < kLanes; ++lane) row[lane] = found->second(lane);
  // By way of the frame, since the engine takes a constant to be the same in every lane.
  return e.computed(copy_of(false), kWord, {e.constant_row(row)});
}

}  // namespace

std::optional<RegisterRef> read_special_register(Emitter& e, const std::string& name) {
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
    return e.computed(read_clock, kDoubleWord, {});
  if (name == "%envreg1" || name == "%envreg2") {
    e.function().reads_grid_workspace = true;
    return RegisterRef{name == "%envreg1" ? grid_workspace_high : grid_workspace_low,
                       Bank::constants};
  }
  if (name == "%reserved_smem_offset_1") return e.shared_place(kReservedShared);
  if (name == "%cluster_ctarank") return RegisterRef{cluster_rank, Bank::batch};
  if (name == "%cluster_nctarank") return RegisterRef{cluster_size, Bank::constants};
  if (name == "%is_explicit_cluster") return RegisterRef{is_cluster_launch, Bank::constants};
  if (const auto derived = from_cluster_shape(e, name)) return derived;
  if (name == "%warpid") return RegisterRef{warp_index, Bank::batch};
  if (name == "%smid") return RegisterRef{sm_index, Bank::batch};
  if (name == "%nsmid") return e.constant(e.sm_count());
  if (name == "%dynamic_smem_size") return RegisterRef{dynamic_shared_size, Bank::constants};
  return name.find('.') != std::string::npos ? with_axis(name) : by_lane(e, name);
}

}  // namespace warplab::sim
