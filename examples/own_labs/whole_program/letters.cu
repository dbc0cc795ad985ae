constexpr int kLetters = 26;

// Each block counts in shared memory, and adds its counts to the totals once.
__global__ void count(const char* text, int length, int* totals) {
  __shared__ int counts[kLetters];
  if (threadIdx.x < kLetters) counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[text[i] - 'a'], 1);
  __syncthreads();
  if (threadIdx.x < kLetters) atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

void count_letters(const char* text, int length, int* counts) {
  char* device_text;
  int* totals;
  cudaMalloc(&device_text, length);
  cudaMalloc(&totals, kLetters * sizeof(int));
  cudaMemcpy(device_text, text, length, cudaMemcpyHostToDevice);
  cudaMemset(totals, 0, kLetters * sizeof(int));
  count<<<1024, 256>>>(device_text, length, totals);
  cudaMemcpy(counts, totals, kLetters * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_text);
  cudaFree(totals);
}
