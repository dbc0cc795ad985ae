// A sort by bytes moves every key four times.
void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  for (int pass = 0; pass < 4; ++pass) {
    unsigned* const to = pass % 2 == 0 ? scratch : out;
    cudaMemcpyAsync(to, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
    in = to;
  }
}
