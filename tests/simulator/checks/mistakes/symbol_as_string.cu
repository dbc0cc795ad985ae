// expect: api-error
// The constant is named by a string, as old tutorials do, so the copy fails unnoticed.
#include "case.cuh"

__constant__ int weight;
__global__ void scale(int* v) { v[threadIdx.x] *= weight; }

int main() {
  int three = 3;
  if (kFixed)
    cudaMemcpyToSymbol(weight, &three, sizeof three);
  else
    cudaMemcpyToSymbol("weight", &three, sizeof three);  // <-
  int* v = filled(32, 1);
  scale<<<1, 32>>>(v);
  return verdict(v, 3);
}
