// expect: uninitialized-read
// One field of a struct is never set. Copying a struct's padding, by contrast, is no mistake.
#include "case.cuh"

struct Item {
  double weight;
  int id;
};

__global__ void make(Item* items) {
  items[threadIdx.x].weight = 1.5;
  if (kFixed) items[threadIdx.x].id = 7;
}

__global__ void reverse(const Item* from, Item* to) { to[31 - threadIdx.x] = from[threadIdx.x]; }

__global__ void first_id(const Item* items, int* out) { *out = items[0].id; }  // <-

int main() {
  Item* items = nullptr;
  cudaMalloc(&items, 64 * sizeof(Item));
  int* out = filled(1, 0);
  make<<<1, 32>>>(items);
  reverse<<<1, 32>>>(items, items + 32);
  first_id<<<1, 1>>>(items + 32, out);
  return verdict(out, 7);
}
