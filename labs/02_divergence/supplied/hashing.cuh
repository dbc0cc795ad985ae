// Given code for this lab. The tests use their own copy, so leave it as it is.
// The hashes are toys: they are here to cost time. Each round needs the result of the one before,
// and there is no shortcut through them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// Three instructions a round: multiply and rotate.
__host__ __device__ inline uint32_t stretch(uint32_t value, uint32_t salt, unsigned rounds) {
#pragma unroll 8
  for (unsigned round = 0; round < rounds; ++round) {
    const uint32_t mixed = value * (2 * value + 1) + salt;
    value = mixed << 5 | mixed >> 27;
  }
  return value;
}

// Three other instructions a round: shift, xor and multiply.
__host__ __device__ inline uint32_t digest(uint32_t value, uint32_t salt, unsigned rounds) {
#pragma unroll 8
  for (unsigned round = 0; round < rounds; ++round) {
    value = (value ^ value >> 15) * 0x2c1b3c6dU + salt;
  }
  return value;
}

// For branch.cu and tail_warps.cu.
__host__ __device__ inline uint32_t hash_password(uint32_t password, uint32_t salt) {
  return stretch(password, salt, 256);
}
__host__ __device__ inline uint32_t hash_name(uint32_t name, uint32_t salt) {
  return digest(name, salt, 256);
}

// For slow_warp.cu. A page of the ledger starts with index records, which need more work.
constexpr int kPageRecords = 1024;
constexpr int kIndexRecords = 32;
constexpr int kProofs = 32;

__host__ __device__ inline uint32_t checksum(uint32_t record) { return stretch(record, 1, 96); }

// The proofs of one record do not depend on each other.
__host__ __device__ inline uint32_t proof(uint32_t checksum, int number) {
  return stretch(checksum, 2 + static_cast<uint32_t>(number), 96);
}

// This needs all of a record's proofs, and cannot be split.
__host__ __device__ inline uint32_t seal(uint32_t proofs) { return digest(proofs, 1, 192); }

// For scheduling.cu.
constexpr int kKeysPerJob = 256;
