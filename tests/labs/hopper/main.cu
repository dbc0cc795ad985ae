// Calls tensor() on small whole numbers, whose sums are exact, and compares every cell.
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

#include "../../../cards/measure/checked.cuh"

void tensor(const half* a, const half* b, float* c, int m, int n, int k);

int value_at(unsigned i) { return static_cast<int>(i * 2654435761U >> 29) - 4; }

std::vector<half> matrix_of(int count) {
  std::vector<half> values(count);
  for (int i = 0; i < count; ++i) values[i] = value_at(i);
  return values;
}

int wrong_cells(int m, int n, int k) {
  const DeviceArray<half> a(matrix_of(m * k));
  const DeviceArray<half> b(matrix_of(n * k));
  const DeviceArray<float> c(m * n);
  tensor(a.data(), b.data(), c.data(), m, n, k);
  const std::vector<float> cells = c.read();
  int wrong = 0;
  for (int i = 0; i < m * n; ++i) {
    int sum = 0;
    for (int s = 0; s < k; ++s) sum += value_at(i / n * k + s) * value_at(i % n * k + s);
    wrong += cells[i] != sum;
  }
  std::printf("%d x %d x %d: %d wrong cells\n", m, n, k, wrong);
  return wrong;
}

int main() {
  // The second goes round the stages, and in the third some clusters make two parts of c.
  return wrong_cells(16, 16, 16) + wrong_cells(304, 272, 592) + wrong_cells(2320, 2064, 80) != 0;
}
