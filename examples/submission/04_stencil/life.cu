// student_a, lab 4 ex 1
// Got rid of the tables. Checked it with a glider on an 8x8 board.
#include <cstdint>

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;

  int count = 0;
  for (int i = -1; i <= 1; i++) {
    for (int j = -1; j <= 1; j++) {
      if (i == 0 && j == 0) continue;
      int r = row + i;
      int c = col + j;
      if (r >= 0 && r < rows && c >= 0 && c < cols) count += now[r * cols + c];
    }
  }

  bool alive = now[row * cols + col] == 1;
  next[row * cols + col] = (count == 3 || (alive && count == 2)) ? 1 : 0;
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  int rows = width;
  int cols = height;
  if (rows == 0 || cols == 0) return;
  dim3 threads(32, 8);
  dim3 blocks((cols + 31) / 32, (rows + 7) / 8);
  life_kernel<<<blocks, threads>>>(now, next, rows, cols);
}
