// cuRAND's host API. Only distributions and repetition are checked, so the cases hold on a card
// too.
#include <curand.h>

#include <cmath>

#include "cases.cuh"

constexpr size_t kCount = 20000;

curandGenerator_t seeded(unsigned long long seed) {
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetPseudoRandomGeneratorSeed(generator, seed);
  return generator;
}

std::vector<unsigned> words_of(curandGenerator_t generator, size_t count) {
  const DeviceArray<unsigned> words(count);
  curandGenerate(generator, words.data(), count);
  return words.read();
}

template <class T>
bool has_moments(const std::vector<T>& values, double mean, double deviation) {
  double sum = 0, squares = 0;
  for (const double value : values) {
    sum += value - mean;
    squares += (value - mean) * (value - mean);
  }
  return std::abs(sum / kCount) < 0.04 * deviation &&
         std::abs(std::sqrt(squares / kCount) - deviation) < 0.04 * deviation;
}

template <class T, class Uniform, class Normal>
bool has_distributions(Uniform uniform, Normal normal, Normal log_normal) {
  const curandGenerator_t generator = seeded(1);
  const DeviceArray<T> flat(kCount), bell(kCount), skewed(kCount);
  if (uniform(generator, flat.data(), kCount) != 0 ||
      normal(generator, bell.data(), kCount, 5, 2) != 0 ||
      log_normal(generator, skewed.data(), kCount, 1, 0.5) != 0)
    return false;
  std::vector<T> logarithms = skewed.read();
  for (T& value : logarithms) value = std::log(value);
  const std::vector<T> values = flat.read();
  return std::all_of(values.begin(), values.end(),
                     [](T value) { return value > 0 && value <= 1; }) &&
         has_moments(values, 0.5, std::sqrt(1.0 / 12)) && has_moments(bell.read(), 5, 2) &&
         has_moments(logarithms, 1, 0.5) && curandDestroyGenerator(generator) == 0;
}

CASE(floats, silent) {
  return has_distributions<float>(curandGenerateUniform, curandGenerateNormal,
                                  curandGenerateLogNormal);
}

CASE(doubles, silent) {
  return has_distributions<double>(curandGenerateUniformDouble, curandGenerateNormalDouble,
                                   curandGenerateLogNormalDouble);
}

CASE(seeds_and_offsets, silent) {
  const curandGenerator_t generator = seeded(7), later = seeded(7);
  const std::vector<unsigned> first = words_of(generator, 8), second = words_of(generator, 8);
  curandSetGeneratorOffset(later, 8);
  return first == words_of(seeded(7), 8) && first != words_of(seeded(8), 8) && first != second &&
         second == words_of(later, 8);
}

CASE(on_host, silent) {
  curandGenerator_t generator = nullptr;
  std::vector<unsigned> words(8);
  return curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT) == 0 &&
         curandSetPseudoRandomGeneratorSeed(generator, 7) == 0 &&
         curandGenerate(generator, words.data(), 8) == 0 && words == words_of(seeded(7), 8);
}

CASE(other_stream, race) {
  const curandGenerator_t generator = seeded(1);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  curandSetStream(generator, stream);
  const DeviceArray<unsigned> words(8);
  curandGenerate(generator, words.data(), 8);  // <- other_stream
  cudaMemsetAsync(words.data(), 0, 4);         // <- other_stream
  return cudaDeviceSynchronize() == cudaSuccess;
}

CASE(odd_count, api_error) {
  const DeviceArray<float> values(3);
  return curandGenerateNormal(seeded(1), values.data(), 3, 0, 1) != 0;  // <- odd_count
}

CASE(host_output, api_error) {
  float values[4];
  return curandGenerateUniform(seeded(1), values, 4) != 0;  // <- host_output
}

CASE(too_many, api_error) {
  const DeviceArray<float> values(4);
  return curandGenerateUniform(seeded(1), values.data(), 16) != 0;  // <- too_many
}

CASE(quasirandom, unsupported) {
  curandGenerator_t generator = nullptr;
  return curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32) != 0;  // <- quasirandom
}
