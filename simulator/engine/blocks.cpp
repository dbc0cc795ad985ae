#include "simulator/engine/blocks.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {
namespace {

constexpr std::uint32_t kRecursionBytes = 4096;

// What registers and a block's own memory hold before they are written. It stands out in a result,
// and does not depend on which block ran there before.
constexpr std::uint8_t kJunk = 0xcd;

std::uint64_t stack_bytes(const Launch& launch) {
  std::uint32_t of_callees = 0;
  for (const std::uint32_t callee : launch.kernel.callees) {
    of_callees += launch.program.functions[callee].local_bytes;
  }
  return launch.kernel.local_bytes + (of_callees == 0 ? 0 : of_callees + kRecursionBytes);
}

std::uint64_t value_of(const Argument& argument, const Region& parameters) {
  std::uint64_t value = 0;
  std::memcpy(&value, parameters.data + argument.offset, argument.type.bytes);
  if (!argument.type.is_signed()) return value;
  const unsigned spare_bits = 64 - 8 * argument.type.bytes;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << spare_bits) >> spare_bits);
}

void fill_with_junk(const std::unique_ptr<Region>& region) {
  if (region) std::memset(region->data, kJunk, region->bytes);
}

}  // namespace

void RegisterFile::grow_to(std::size_t count, unsigned warps) {
  if (count <= registers_.size()) return;
  // Odd, so that the registers' first rows do not all fall into a few sets of the host's cache.
  const std::size_t stride = warps | 1;
  std::vector<Row>& rows = storage_.emplace_back((count - registers_.size()) * stride);
  for (std::size_t first = 0; first < rows.size(); first += stride)
    registers_.push_back({&rows[first]});
}

BlockMaker::BlockMaker(const Launch& launch, const Observers& observers)
    : launch_(launch), observers_(observers) {
  // Nothing writes to these: the decoder makes no output of a constant.
  for (const Row& row : launch.program.constants) constants_.push_back({const_cast<Row*>(&row)});
  launch_values_.reserve(
      kLaunchRows + 2 * (launch.kernel.arguments.size() + launch.program.shared_places.size()));
  const auto set = [&](std::uint32_t row, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) {
      constants_[row].rows = &launch_values_.emplace_back();
      constants_[row++].set_everywhere(static_cast<std::uint32_t>(value));
    }
  };
  set(block_shape_x, {launch.block.x, launch.block.y, launch.block.z});
  set(grid_shape_x, {launch.grid.x, launch.grid.y, launch.grid.z});
  set(dynamic_shared_size, {launch.dynamic_shared_bytes});
  set(grid_workspace_low, {launch.grid_workspace, launch.grid_workspace >> 32});
  const Dim3 cluster = launch.cluster.value_or(Dim3{});
  set(cluster_shape_x,
      {cluster.x, cluster.y, cluster.z, cluster.count(), launch.cluster ? 1U : 0U});
  for (const SharedPlace& place : launch.program.shared_places) {
    const std::uint64_t address = launch.shared.address_of(place.variable) + place.offset;
    set(place.row, {address, address >> 32});
  }
  for (const Argument& argument : launch.kernel.arguments) {
    const std::uint64_t value = value_of(argument, launch.parameters);
    set(argument.row, {value, value >> 32});
  }
}

void BlockMaker::equip(Batch& batch) const {
  batch.own.grow_to(first_transfer + (launch_.kernel.callees.empty() ? 0 : kTransferRows),
                    batch.warps);
  batch.frames.grow_to(launch_.kernel.homes, batch.warps);
  for (unsigned warp = 0; warp < batch.warps; ++warp) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const unsigned thread = (batch.first_warp + warp) * kLanes + lane;
      if (thread < launch_.block.count()) batch.lanes[warp] |= lane_bit(lane);
      const Dim3 position = launch_.block.position_of(thread);
      batch.own[thread_index_x].rows[warp][lane] = position.x;
      batch.own[thread_index_x + 1].rows[warp][lane] = position.y;
      batch.own[thread_index_x + 2].rows[warp][lane] = position.z;
    }
    batch.own[warp_index].rows[warp].fill(batch.first_warp + warp);
  }
  for (std::uint32_t row = thread_index_x; row <= warp_index; ++row) {
    const Row* const rows = batch.own[row].rows;
    batch.own[row].varies = std::equal(rows + 1, rows + batch.warps, rows) ? 0 : ~0U;
  }
  if (const std::uint64_t bytes = stack_bytes(launch_); bytes > 0) {
    batch.local =
        std::make_unique<Region>("its local arrays", Space::local, bytes * kLanes * batch.warps);
    batch.local->stack_bytes = bytes;
  }
}

std::unique_ptr<Cluster> BlockMaker::make(unsigned place) {
  auto cluster = std::make_unique<Cluster>();
  for (unsigned rank = 0; rank < launch_.cluster_size(); ++rank)
    cluster->blocks.emplace_back(make_block(place * launch_.cluster_size() + rank, rank))->cluster =
        cluster.get();
  return cluster;
}

std::unique_ptr<Block> BlockMaker::make_block(unsigned slot, unsigned rank) {
  auto block = std::make_unique<Block>();
  block->rank = rank;
  block->launch = &launch_;
  block->constants = constants_.data();
  block->slot = slot;
  const unsigned warps = launch_.warps_per_block();
  block->batches.resize((warps + kBatchWarps - 1) / kBatchWarps);
  for (unsigned warp = 0; warp < warps; ++warp) {
    Batch& batch = block->batches[warp / kBatchWarps];
    block->warps.push_back({block.get(), &batch, warp});
    if (warp % kBatchWarps != 0) continue;
    batch.block = block.get();
    batch.first_warp = warp;
    batch.warps = std::min(kBatchWarps, warps - warp);
    equip(batch);
    batch.own[cluster_rank].set_everywhere(rank);
  }
  block->shared.resize(launch_.program.shared_variables.size());
  for (const std::uint32_t index : launch_.kernel.shared_variables) {
    const SharedVariable& variable = launch_.program.shared_variables[index];
    if (variable.kind == SharedVariable::Kind::dynamic && index != kDynamicShared) continue;
    block->shared[index] = std::make_unique<Region>(
        variable.name, Space::shared,
        index == kDynamicShared ? launch_.dynamic_shared_bytes : variable.bytes);
    block->shared[index]->address = launch_.shared.address_of(index);
    block->shared[index]->rank = rank;
    block->shared[index]->variable = index;
    block->shared[index]->starts_written = index == kReservedShared;
  }
  return block;
}

void BlockMaker::start(Cluster& cluster, std::uint64_t index) const {
  cluster.live_threads = static_cast<unsigned>(launch_.block.count() * cluster.blocks.size());
  cluster.phase = cluster.expired_waits = 0;
  cluster.instructions = cluster.instructions_at_last_end = 0;
  cluster.has_spun = false;
  for (const std::unique_ptr<Block>& block : cluster.blocks)
    start(*block, index * cluster.blocks.size() + block->rank);
}

void BlockMaker::start(Block& block, std::uint64_t index) const {
  block.index = index;
  block.live_threads = static_cast<unsigned>(launch_.block.count());
  block.arrived = {};
  for (const std::uint32_t variable : launch_.kernel.shared_variables)
    fill_with_junk(block.shared[variable]);

  const Dim3 position = launch_.position_of_block(index);
  const auto kernel =
      static_cast<std::uint32_t>(&launch_.kernel - launch_.program.functions.data());
  for (Batch& batch : block.batches) {
    batch.alive = batch.lanes;
    batch.arrived_in_cluster = {};
    batch.has_signalled = false;
    batch.paths.assign(1, {.masks = batch.lanes, .pc = launch_.kernel.entry, .frame = {kernel}});
    batch.instructions = batch.last_polled = batch.polls = batch.idle_polls = batch.watched_warps =
        0;
    batch.suspended.reset();
    batch.own[block_index_x].set_everywhere(position.x);
    batch.own[block_index_x + 1].set_everywhere(position.y);
    batch.own[block_index_x + 2].set_everywhere(position.z);
    batch.own[sm_index].set_everywhere(index % launch_.shown_sms);
    for (const std::uint32_t home : launch_.kernel.unset_homes)
      batch.frames[home].set_everywhere(kJunk * 0x01010101U);
    fill_with_junk(batch.local);
  }

  block.observers.clear();
  block.is_checked = false;
  for (Observer* observer : observers_) {
    if (observer->on_block_start(block)) block.observers.push_back(observer);
  }
}

}  // namespace warplab::sim
