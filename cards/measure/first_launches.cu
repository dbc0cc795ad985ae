// A file with as little device code as a course's program has. Its first launch loads it onto the
// card.
#include "first_launches.cuh"

template <int kValue>
__global__ void store(int* place) {
  if (place != nullptr) *place = kValue;
}

void launch_first_kernel() { store<1><<<1, 32>>>(nullptr); }
void launch_second_kernel() { store<2><<<1, 32>>>(nullptr); }
