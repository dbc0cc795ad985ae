// Races, and the legal programs that look like them.
#include "cases.cuh"

__global__ void last_block(const int* in, int* parts, unsigned* done, int* total, int fences) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = in[blockIdx.x];
    if (fences > 0) __threadfence();
    is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    if (fences > 1) __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x == 1 && fences > 0) *done = 0;
  for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x)
    atomicAdd(total, parts[i]);  // <- no_fence no_readers_fence
}

bool hand_over(int fences) {
  const Ints in(repeated(300, 2)), parts(repeated(300, 0)), total({0});
  const DeviceArray<unsigned> done({0});
  last_block<<<300, 64>>>(in.data(), parts.data(), done.data(), total.data(), fences);
  return total.read()[0] == 600;
}
CASE(last_block, silent) { return hand_over(2); }
CASE(no_readers_fence, warning) { return hand_over(1); }
CASE(no_fence, race) { return hand_over(0); }

// Every lane takes the lock, so a spinning lane must let its siblings run.
__global__ void locked_add(int* lock, int* total, bool is_block_fence) {
  while (atomicCAS(lock, 0, 1) != 0) {  // <- lock_with_block_fence
  }
  __threadfence();
  *total += 1;
  is_block_fence ? __threadfence_block() : __threadfence();
  atomicExch(lock, 0);
}
CASE(spin_lock, silent) {
  const Ints lock({0}), total({0});
  locked_add<<<3, 64>>>(lock.data(), total.data(), false);
  return total.read()[0] == 192;
}
CASE(lock_with_block_fence, race) {
  const Ints lock({0}), total({0});
  locked_add<<<2, 1>>>(lock.data(), total.data(), true);
  return true;
}

// Only the block that happens to get the lock first lacks the fence, and nobody came before it.
__global__ void add_for_block(int* lock, int* totals, int unfenced_block) {
  while (threadIdx.x == 0 && atomicExch(lock, 1) != 0) {  // <- first_holder_unfenced
  }
  __syncthreads();
  if (blockIdx.x != unfenced_block) __threadfence();
  totals[threadIdx.x] += 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) *static_cast<volatile int*>(lock) = 0;
}
bool adds_for_blocks(int unfenced_block) {
  const Ints lock(1), totals(64);
  add_for_block<<<3, 64>>>(lock.data(), totals.data(), unfenced_block);
  return totals.read()[63] == 3;
}
CASE(lock_of_a_block, silent) { return adds_for_blocks(-1); }
CASE(first_holder_unfenced, race) { return adds_for_blocks(0); }

__global__ void fence_then_lockstep(int* out) {
  __shared__ volatile int s[64];
  s[threadIdx.x] = s[32 + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  for (int step = 16; step > 0; step /= 2)
    s[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + step];  // <- early_fence
  *out = 0;
}
CASE(early_fence, race) {
  fence_then_lockstep<<<1, 32>>>(Ints(1).data());
  return true;
}

__global__ void sum_active_lanes(int* v) {
  const int own = v[threadIdx.x];
  v[threadIdx.x] = own + __shfl_xor_sync(__activemask(), own, 1);  // <- mask_from_activemask
}
CASE(mask_from_activemask, warning) {
  const Ints v(repeated(32, 1));
  sum_active_lanes<<<1, 32>>>(v.data());
  return v.read()[0] == 2;
}

// All 40 blocks must be resident at once.
__global__ void grid_barrier(int* values, int* arrived, int* out) {
  values[blockIdx.x] = blockIdx.x;
  __threadfence();
  atomicAdd(arrived, 1);
  while (*(volatile int*)arrived < gridDim.x) {
  }
  __threadfence();
  out[blockIdx.x] = values[gridDim.x - 1 - blockIdx.x];
}
CASE(grid_barrier, silent) {
  const Ints values(repeated(40, 0)), arrived({0}), out(repeated(40, 0));
  grid_barrier<<<40, 1>>>(values.data(), arrived.data(), out.data());
  return out.read()[0] == 39;
}

__global__ void raise_flag(int* flag, int step) {
  *flag = 7 + step * threadIdx.x;  // <- different_values
}
CASE(same_value, silent) {
  const Ints flag({0});
  raise_flag<<<3, 64>>>(flag.data(), 0);
  return flag.read()[0] == 7;
}
CASE(different_values, race) {
  const Ints flag({0});
  raise_flag<<<1, 2>>>(flag.data(), 1);
  return true;
}

__global__ void own_bytes(char* bytes, int shift) {
  bytes[threadIdx.x] = bytes[threadIdx.x + shift] + 1;  // <- neighbours_byte
}
CASE(bytes_of_one_word, silent) {
  const DeviceArray<char> bytes(std::vector<char>(65, 1));
  own_bytes<<<1, 64>>>(bytes.data(), 0);
  return bytes.read()[63] == 2;
}
CASE(neighbours_byte, race) {
  const DeviceArray<char> bytes(std::vector<char>(65, 1));
  own_bytes<<<1, 64>>>(bytes.data(), 1);
  return true;
}

__global__ void half_warps(int* out, int partner) {
  __shared__ int s[32];
  s[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = s[threadIdx.x ^ partner];  // <- other_half_warp
}
CASE(own_half_warp, silent) {
  const Ints out(repeated(32, 0));
  half_warps<<<1, 32>>>(out.data(), 8);
  return out.read()[16] == 24;
}
CASE(other_half_warp, race) {
  const Ints out(repeated(32, 0));
  half_warps<<<1, 32>>>(out.data(), 16);
  return true;
}

__global__ void tiles(const int* in, int* out, bool waits) {
  __shared__ int s[64];
  int sum = 0;
  for (int tile = 0; tile < 3; ++tile) {
    s[threadIdx.x] = in[64 * tile + threadIdx.x];  // <- tile_overwritten
    __syncthreads();
    sum += s[63 - threadIdx.x];  // <- tile_overwritten
    if (waits) __syncthreads();
  }
  out[threadIdx.x] = sum;
}
bool run_tiles(bool waits) {
  const Ints in(repeated(192, 1)), out(repeated(64, 0));
  tiles<<<1, 64>>>(in.data(), out.data(), waits);
  return out.read()[0] == 3;
}
CASE(tiles, silent) { return run_tiles(true); }
CASE(tile_overwritten, race) { return run_tiles(false); }

__global__ void count_then_read(int* count, int* out) {
  atomicAdd(count, 1);                  // <- read_during_atomics
  if (threadIdx.x == 0) *out = *count;  // <- read_during_atomics
}
CASE(read_during_atomics, race) {
  const Ints count({0}), out({0});
  count_then_read<<<1, 64>>>(count.data(), out.data());
  return true;
}

__global__ void multiply(int* product) {
  for (int seen = *product, old; (old = atomicCAS(product, seen, seen * 3 % 1000)) != seen;)
    seen = old;
}
CASE(compare_and_swap_loop, silent) {
  const Ints product({1});
  multiply<<<2, 3>>>(product.data());
  return product.read()[0] == 729;
}

__global__ void early_return(int* v, int n) {
  __shared__ int s[96];
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  v[threadIdx.x] = s[n - 1 - threadIdx.x];
}
CASE(return_before_barrier, silent) {
  const Ints v(repeated(40, 0));
  early_return<<<1, 96>>>(v.data(), 40);
  return v.read()[0] == 39;
}

template <bool kReturns>
__global__ void shrinking_tree(int* v) {
  __shared__ int s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (kReturns && threadIdx.x >= half) return;
    if (threadIdx.x < half) {
      s[threadIdx.x] += s[threadIdx.x + half];
      __syncthreads();  // <- barrier_skipped_in_loop
    }
  }
  if (threadIdx.x == 0) *v = s[0];
}
CASE(return_in_loop, silent) {
  const Ints v(repeated(128, 1));
  shrinking_tree<true><<<1, 128>>>(v.data());
  return v.read()[0] == 128;
}
CASE(barrier_skipped_in_loop, barrier_divergence) {
  const Ints v(repeated(128, 1));
  shrinking_tree<false><<<1, 128>>>(v.data());
  return true;
}

__global__ void shuffle_in_branch(int* v) {
  int value = v[threadIdx.x];
  if (threadIdx.x < 16) value = __shfl_xor_sync(~0U, value, 1);  // <- shuffle_in_branch
  __syncthreads();
  v[threadIdx.x] = value;
}
CASE(shuffle_in_branch, warp_mask) {
  const Ints v(repeated(32, 0));
  shuffle_in_branch<<<1, 32>>>(v.data());
  return true;
}

__global__ void wait_for_ever(int* flag) {
  while (atomicAdd(flag, 0) == 0) {  // <- flag_never_set
  }
}
CASE(flag_never_set, hang) {
  const Ints flag({0});
  wait_for_ever<<<1, 1>>>(flag.data());
  return true;
}
