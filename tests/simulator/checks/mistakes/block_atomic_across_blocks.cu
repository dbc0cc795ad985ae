// expect: race
// An atomic of block scope is used on a word that every block updates. The twin keeps it for a word
// that belongs to one block.
#include "case.cuh"

__global__ void count(int* per_block, int* total) {
  atomicAdd_block(&per_block[blockIdx.x], 1);
  if (kFixed)
    atomicAdd(total, 1);
  else
    atomicAdd_block(total, 1);  // <-
}

int main() {
  int* total = filled(1, 0);
  count<<<8, 64>>>(filled(8, 0), total);
  return verdict(total, 512);
}
