// Grids and tiles that synchronise, asynchronous copies, and the C++ library's atomics.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "cases.cuh"

namespace cg = cooperative_groups;

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i) values[i] = i;
  return values;
}

__global__ void rotate(int* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(grid.thread_rank() + 64) % grid.size()];
    grid.sync();  // <- grid_sync_in_ordinary_launch
    values[grid.thread_rank()] = next;
    grid.sync();
  }
}
CASE(grid_sync, silent) {
  const Ints values(counting(640));
  int* pointer = values.data();
  int rounds = 3;
  void* arguments[] = {&pointer, &rounds};
  check(cudaLaunchCooperativeKernel(rotate, 10, 64, arguments));
  return values.read()[0] == 192;
}
CASE(grid_sync_in_ordinary_launch, bad_launch) {
  rotate<<<10, 64>>>(Ints(640).data(), 1);
  return true;
}

__global__ void sum_tiles(int* values) {
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  const int sum = cg::reduce(tile, values[threadIdx.x ^ 64], cg::plus<int>());
  tile.sync();
  values[threadIdx.x] = tile.shfl(sum + threadIdx.x, 100);
}
CASE(wide_tiles, silent) {
  const Ints values(counting(256));
  sum_tiles<<<1, 256>>>(values.data());
  return values.read()[0] == 127 * 64 + 100;
}

constexpr int kTile = 64;
constexpr int kTiles = 5;

// Each of these adds up the tiles, reversed.
bool sums_tiles(void (*kernel)(const int*, int*, int), int variant) {
  const Ints in(counting(kTiles * kTile)), out(kTile);
  kernel<<<2, kTile>>>(in.data(), out.data(), variant);
  return out.read()[0] == kTiles * (kTile - 1) + kTile * kTiles * (kTiles - 1) / 2;
}

__global__ void by_groups(const int* in, int* out, int is_one_behind) {
  __shared__ int tiles[2][kTile];
  const int t = threadIdx.x;
  int sum = 0;
  for (int next = 0; next <= kTiles; ++next) {
    if (next < kTiles) __pipeline_memcpy_async(&tiles[next % 2][t], &in[next * kTile + t], 4);
    __pipeline_commit();
    if (next == 0) continue;
    is_one_behind != 0 ? __pipeline_wait_prior(2) : __pipeline_wait_prior(1);
    __syncthreads();
    sum += tiles[(next - 1) % 2][kTile - 1 - t];  // <- wait_one_group_behind
    __syncthreads();
  }
  out[t] = sum;
}
CASE(double_buffer, silent) { return sums_tiles(by_groups, 0); }
CASE(wait_one_group_behind, race) { return sums_tiles(by_groups, 1); }

__global__ void by_barrier(const int* in, int* out, int skips_barrier) {
  __shared__ alignas(16) int tile[kTile];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&arrived, kTile);
  block.sync();
  int sum = 0;
  for (int i = 0; i < kTiles; ++i) {
    cuda::memcpy_async(block, tile, in + i * kTile, cuda::aligned_size_t<16>(sizeof tile), arrived);
    skips_barrier != 0 ? block.sync() : arrived.arrive_and_wait();
    sum += tile[kTile - 1 - threadIdx.x];  // <- barrier_object_skipped
    arrived.arrive_and_wait();
  }
  out[threadIdx.x] = sum;
}
CASE(barrier_object, silent) { return sums_tiles(by_barrier, 0); }
CASE(barrier_object_skipped, race) { return sums_tiles(by_barrier, 1); }

__global__ void by_pipeline(const int* in, int* out, int /*variant*/) {
  __shared__ int tiles[2][kTile];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int used = 0, fetched = 0; used < kTiles; ++used) {
    for (; fetched < min(used + 2, kTiles); ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * kTile, 4 * kTile, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += tiles[used % 2][kTile - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}
CASE(block_pipeline, silent) { return sums_tiles(by_pipeline, 0); }

__global__ void by_group_copy(const int* in, int* out, int /*variant*/) {
  __shared__ int tile[kTile];
  const cg::thread_block block = cg::this_thread_block();
  int sum = 0;
  for (int i = 0; i < kTiles; ++i) {
    cg::memcpy_async(block, tile, in + i * kTile, sizeof tile);
    cg::wait(block);
    sum += tile[kTile - 1 - threadIdx.x];
    block.sync();
  }
  out[threadIdx.x] = sum;
}
CASE(group_copy, silent) { return sums_tiles(by_group_copy, 0); }

// The words are the data, the flag and the result.
template <cuda::thread_scope kScope>
__global__ void pass_message(int* words, cuda::memory_order giving, cuda::memory_order taking) {
  const cuda::atomic_ref<int, kScope> flag(words[1]);
  if (blockIdx.x == 0) {
    words[0] = 42;
    flag.store(1, giving);  // <- flag_of_block_scope
  } else {
    while (flag.load(taking) == 0) {  // <- flag_of_block_scope
    }
    words[2] = words[0];  // <- relaxed_store relaxed_load
  }
}
bool passes(cuda::memory_order giving, cuda::memory_order taking) {
  const Ints words(3);
  pass_message<cuda::thread_scope_device><<<2, 1>>>(words.data(), giving, taking);
  return words.read()[2] == 42;
}
CASE(release_and_acquire, silent) {
  return passes(cuda::memory_order_release, cuda::memory_order_acquire);
}
CASE(sequentially_consistent, silent) {
  return passes(cuda::memory_order_seq_cst, cuda::memory_order_seq_cst);
}
CASE(relaxed_store, race) { return passes(cuda::memory_order_relaxed, cuda::memory_order_acquire); }
CASE(relaxed_load, race) { return passes(cuda::memory_order_release, cuda::memory_order_relaxed); }
CASE(flag_of_block_scope, race) {
  pass_message<cuda::thread_scope_block>
      <<<2, 1>>>(Ints(3).data(), cuda::memory_order_release, cuda::memory_order_acquire);
  return true;
}

// Only the first eight rows of the left matrix are written.
__global__ void multiply_padded(float* out, int used_row, int shift) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) half left[16 * 16 + 8], right[16 * 16];
  __shared__ alignas(32) float product[16 * 16];
  for (int i = threadIdx.x; i < 16 * 16; i += blockDim.x) {
    if (i < 8 * 16) left[i] = 1;
    right[i] = 2;
  }
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  load_matrix_sync(a, left + shift, 16);  // <- padding_used matrix_misaligned off_by_16 half_a_warp
  load_matrix_sync(b, right, 16);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(product, sums, 16, mem_row_major);
  if (threadIdx.x < 16) out[threadIdx.x] = product[16 * used_row + threadIdx.x];
}
bool multiplies(int threads, int used_row, int shift) {
  const DeviceArray<float> out(16);
  multiply_padded<<<1, threads>>>(out.data(), used_row, shift);
  return out.read()[15] == 32;
}
CASE(padding_unused, silent) { return multiplies(32, 7, 0); }
CASE(padding_used, uninitialized_read) { return multiplies(32, 8, 0); }
CASE(matrix_misaligned, misaligned) { return multiplies(32, 0, 2); }
CASE(off_by_16, misaligned) { return multiplies(32, 0, 8); }
CASE(half_a_warp, warp_mask) { return multiplies(16, 0, 0); }
