// expect: passed
// Each thread transposes 4 x 4 elements in its registers, and moves them 16 bytes at a time.
// Neighbouring blocks write neighbouring parts of the output.
constexpr int kTile = 64;
constexpr int kSide = kTile / 4;  // in threads, and in float4s

// `kIsWhole` says that each row starts at a multiple of 16 bytes.
template <bool kIsWhole>
__device__ float4 load4(const float* matrix, int rows, int columns, int row, int column) {
  if (row >= rows || column >= columns) return {};
  const float* at = matrix + row * columns + column;
  if (kIsWhole) return *reinterpret_cast<const float4*>(at);
  const int left = columns - column;
  return {at[0], left > 1 ? at[1] : 0, left > 2 ? at[2] : 0, left > 3 ? at[3] : 0};
}

template <bool kIsWhole>
__device__ void store4(float* matrix, int rows, int columns, int row, int column, float4 four) {
  if (row >= rows || column >= columns) return;
  float* at = matrix + row * columns + column;
  if (kIsWhole) return __stwb(reinterpret_cast<float4*>(at), four);
  const float values[] = {four.x, four.y, four.z, four.w};
  for (int i = 0; i < 4; ++i) {
    if (column + i < columns) at[i] = values[i];
  }
}

template <bool kIsWhole>
__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  __shared__ float4 tile[kTile][kSide];  // already transposed, and swizzled
  const int top = blockIdx.x * kTile;
  const int left = blockIdx.y * kTile;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  float4 r[4];
  for (int i = 0; i < 4; ++i)
    r[i] = load4<kIsWhole>(in, rows, columns, top + 4 * y + i, left + 4 * x);
  tile[4 * x + 0][y ^ x] = {r[0].x, r[1].x, r[2].x, r[3].x};
  tile[4 * x + 1][y ^ x] = {r[0].y, r[1].y, r[2].y, r[3].y};
  tile[4 * x + 2][y ^ x] = {r[0].z, r[1].z, r[2].z, r[3].z};
  tile[4 * x + 3][y ^ x] = {r[0].w, r[1].w, r[2].w, r[3].w};
  __syncthreads();

  for (int i = 0; i < 4; ++i) {
    const int row = i * kSide + y;
    store4<kIsWhole>(out, columns, rows, left + row, top + 4 * x, tile[row][x ^ row / 4]);
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((rows + kTile - 1) / kTile, (columns + kTile - 1) / kTile);
  const auto kernel =
      rows % 4 == 0 && columns % 4 == 0 ? transpose_kernel<true> : transpose_kernel<false>;
  kernel<<<grid, dim3(kSide, kSide)>>>(in, out, rows, columns);
}
