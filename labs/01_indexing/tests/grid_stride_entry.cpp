#include <array>

#include "../supplied/cipher.cuh"
#include "harness/worker/entry.hpp"

// To host code, a kernel is a function whose address names it to the runtime.
void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher, size_t n);
Launch choose_launch(size_t n);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  auto* passphrase = given.buffer<uint32_t>("passphrase");
  auto* plain = given.buffer<uint32_t>("plain");
  auto* cipher = given.buffer<uint32_t>("cipher");
  size_t n = given.number("n");
  const Launch launch = given.numbers.contains("blocks") ? Launch{given.number<unsigned>("blocks"),
                                                                  given.number<unsigned>("threads")}
                                                         : choose_launch(n);
  if (launch.blocks == 0) return 0;
  std::array<void*, 4> arguments{&passphrase, &plain, &cipher, &n};
  return cudaLaunchKernel(reinterpret_cast<const void*>(encrypt_words), launch.blocks,
                          launch.threads, arguments.data(), 0, nullptr);
}
