// Kernels that move a byte or a short for each thread, each with a twin that moves 16 bytes.
#include "../../corpus/corpus.cuh"

template <class T>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(T);
  T at[kSize];
};

__global__ void invert_bytes(const std::uint8_t* in, std::uint8_t* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = ~in[i];  // <-
}

__global__ void invert_packs(const uint4* in, uint4* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const uint4 v = in[i];
  out[i] = {~v.x, ~v.y, ~v.z, ~v.w};
}

__global__ void mix_samples(const short* a, const short* b, short* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (a[i] + b[i]) >> 1;  // <-
}

__global__ void mix_packs(const Pack<short>* a, const Pack<short>* b, Pack<short>* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Pack<short> p = a[i];
  const Pack<short> q = b[i];
  Pack<short> mixed;
  for (int k = 0; k < Pack<short>::kSize; ++k) mixed.at[k] = (p.at[k] + q.at[k]) >> 1;
  out[i] = mixed;
}

__global__ void clear_bytes(std::uint8_t* mask, std::uint8_t value) {
  mask[blockIdx.x * blockDim.x + threadIdx.x] = value;  // <-
}

__global__ void clear_packs(uint4* mask, std::uint8_t value) {
  const unsigned word = value * 0x01010101U;
  mask[blockIdx.x * blockDim.x + threadIdx.x] = {word, word, word, word};
}

__global__ void find_byte(const std::uint8_t* text, int* last, std::uint8_t wanted, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (text[i] == wanted) atomicMax(last, i);  // <-
  }
}

__global__ void find_in_packs(const Pack<std::uint8_t>* text, int* last, std::uint8_t wanted,
                              int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 16; i += gridDim.x * blockDim.x) {
    const Pack<std::uint8_t> pack = text[i];
    int found = -1;
    for (int k = 0; k < 16; ++k) {
      if (pack.at[k] == wanted) found = k;
    }
    if (found >= 0) atomicMax(last, 16 * i + found);
  }
}

template <class T>
T* as(const DeviceArray<std::uint8_t>& bytes) {
  return reinterpret_cast<T*>(bytes.data());
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kBytes = 1 << 25;
  const auto a = filled<std::uint8_t>(
      kBytes, [](size_t i) { return i % 1000003 == 0 ? '\n' : 'a' + scrambled(i) % 26; });
  const auto b = random_below<std::uint8_t>(256, kBytes, 1);
  const DeviceArray<std::uint8_t> out(kBytes);
  const DeviceArray<int> last(1);

  cases.run("invert/slow", [&] { invert_bytes<<<kBytes / 256, 256>>>(b.data(), out.data()); });
  cases.run("invert/remedy",
            [&] { invert_packs<<<kBytes / 16 / 256, 256>>>(as<uint4>(b), as<uint4>(out)); });
  cases.run("mix/slow", [&] {
    mix_samples<<<kBytes / 2 / 256, 256>>>(as<short>(a), as<short>(b), as<short>(out));
  });
  cases.run("mix/remedy", [&] {
    mix_packs<<<kBytes / 16 / 256, 256>>>(as<Pack<short>>(a), as<Pack<short>>(b),
                                          as<Pack<short>>(out));
  });
  cases.run("clear/slow", [&] { clear_bytes<<<kBytes / 1024, 1024>>>(out.data(), 1); });
  cases.run("clear/remedy", [&] { clear_packs<<<kBytes / 16 / 1024, 1024>>>(as<uint4>(out), 1); });
  cases.run("search/slow", [&] { find_byte<<<1056, 256>>>(a.data(), last.data(), '\n', kBytes); });
  cases.run("search/remedy", [&] {
    find_in_packs<<<1056, 256>>>(as<Pack<std::uint8_t>>(a), last.data(), '\n', kBytes);
  });
}
