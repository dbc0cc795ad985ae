// cuRAND's host API. Its numbers have the right distributions and repeat with the seed, but are not
// NVIDIA's. The types are those of cuRAND's binary interface, since not every toolkit has its
// header.
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numbers>

#include "simulator/runtime/copies.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

enum class RandomStatus : int {
  success = 0,
  not_initialized = 101,
  type_error = 103,
  out_of_range = 104,
  length_not_multiple = 105,
  launch_failure = 201,
  preexisting_failure = 202,
};

// The values of curandRngType_t and curandOrdering_t.
constexpr std::array kPseudorandomTypes{100, 101, 121, 141, 142, 161};
constexpr int kFirstQuasirandomType = 200;
constexpr int kLastQuasirandomType = 204;
constexpr int kFirstOrdering = 100;
constexpr int kLastOrdering = 104;

// The finishing step of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Each number is a function of its place, so an offset costs nothing.
struct RandomSequence {
  std::uint64_t key = 0;

  std::uint64_t bits(std::uint64_t place) const {
    return scrambled(key + (place + 1) * 0x9e3779b97f4a7c15);
  }

  // Above 0, and at most 1.
  template <class T>
  T uniform(std::uint64_t place) const {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    return static_cast<T>((bits(place) >> (64 - kDigits)) + 1) /
           static_cast<T>(std::uint64_t{1} << kDigits);
  }

  // By Box and Muller's method, which makes two numbers from two.
  double normal(std::uint64_t place) const {
    const std::uint64_t first = place - place % 2;
    const double angle = 2 * std::numbers::pi * uniform<double>(first + 1);
    return std::sqrt(-2 * std::log(uniform<double>(first))) *
           (place == first ? std::sin(angle) : std::cos(angle));
  }
};

struct Generator {
  static constexpr const char* kName = "generator";
  static constexpr cudaError_t kError = cudaErrorInvalidResourceHandle;

  int type = 0;
  bool is_on_host = false;
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;
  std::uint64_t used = 0;  // since the seed or the offset was set
  cudaStream_t stream = nullptr;

  RandomSequence sequence() const {
    return {scrambled(scrambled(seed) + static_cast<std::uint64_t>(type))};
  }
};

Handles<Generator>& generators() { return Handles<Generator>::all(); }

// An argument that the body refuses gives the status `if_invalid`.
RandomStatus random_call(const char* name, RandomStatus if_invalid,
                         const std::function<void()>& body) {
  const ApiLock lock;
  if (has_failed()) return RandomStatus::preexisting_failure;
  const cudaError_t error = catch_errors(name, body);
  return error == cudaSuccess             ? RandomStatus::success
         : error == Generator::kError     ? RandomStatus::not_initialized
         : error == cudaErrorInvalidValue ? if_invalid
                                          : RandomStatus::launch_failure;
}

RandomStatus with_generator(const char* call, const void* handle,
                            const std::function<void(Generator&)>& body) {
  return random_call(call, RandomStatus::out_of_range, [&] { body(generators()[handle]); });
}

RandomStatus create_generator(const char* call, void** handle, int type, bool is_on_host) {
  return random_call(call, RandomStatus::type_error, [&] {
    if (type >= kFirstQuasirandomType && type <= kLastQuasirandomType)
      throw Unsupported("cuRAND's quasirandom generators");
    require(std::ranges::count(kPseudorandomTypes, type) != 0, "that is no curandRngType_t.");
    generators().create(handle, {.type = type, .is_on_host = is_on_host});
  });
}

// draw(a sequence, a place in it) gives one number.
template <class T, class Draw>
RandomStatus generate_numbers(const char* call, const void* handle, T* output, std::size_t count,
                              Draw draw) {
  Generator before;
  const auto fill = [=](const Generator& from, void* to) {
    const RandomSequence sequence = from.sequence();
    for (std::size_t i = 0; i < count; ++i) {
      const auto value = static_cast<T>(draw(sequence, from.offset + from.used + i));
      std::memcpy(static_cast<char*>(to) + i * sizeof value, &value, sizeof value);
    }
  };
  const RandomStatus status = random_call(call, RandomStatus::launch_failure, [&] {
    Generator& generator = generators()[handle];
    before = generator;
    if (count == 0) return;
    require(count <= SIZE_MAX / sizeof(T), "its count is too large. Was it negative?");
    const std::size_t bytes = count * sizeof(T);
    const Location at = locate(output, bytes);
    if (generator.is_on_host) {
      require(
          !at.is_on_device(),
          "its output is in device memory, but the generator is from curandCreateGeneratorHost.");
    } else {
      require(at.region != nullptr,
              "its output is in the host's memory. Pass a device pointer, or use "
              "curandCreateGeneratorHost.");
      Command command = command_for(call, [=](Footprint* footprint) {
        // The memory may have been freed since.
        catch_errors(call, [&] {
          const Location to = locate(output, bytes);
          runtime().note_host_write(*to.region, to.offset, bytes);
          if (footprint != nullptr)
            footprint->add(*to.region, to.offset, bytes, Footprint::Use::writes);
          fill(before, to.data);
        });
      });
      command.cost = cost_on_device(runtime().card(), bytes);
      if (!at.is_on_device()) command.host_spans.push_back({at.region, at.offset, bytes});
      submit(generator.stream, std::move(command), cudaGraphNodeTypeKernel);
    }
    generator.used += count;
  });
  // Outside the runtime, so that these writes are checked as the host's own.
  if (status == RandomStatus::success && before.is_on_host) fill(before, output);
  return status;
}

template <class T>
RandomStatus generate_uniform(const char* call, const void* handle, T* output, std::size_t count) {
  return generate_numbers(
      call, handle, output, count,
      [](RandomSequence sequence, std::uint64_t place) { return sequence.uniform<T>(place); });
}

enum class Bell : std::uint8_t { normal, log_normal };

template <class T>
RandomStatus generate_bell(const char* call, Bell bell, const void* handle, T* output,
                           std::size_t count, double mean, double deviation) {
  const RandomStatus status = random_call(call, RandomStatus::length_not_multiple, [&] {
    generators()[handle];
    require(count % 2 == 0,
            fmt::format("it makes numbers in pairs, so their count must be even, but it is {}.",
                        count));
  });
  if (status != RandomStatus::success) return status;
  return generate_numbers(call, handle, output, count,
                          [=](RandomSequence sequence, std::uint64_t place) {
                            const double value = mean + deviation * sequence.normal(place);
                            return bell == Bell::log_normal ? std::exp(value) : value;
                          });
}

}  // namespace

extern "C" {

int curandCreateGenerator(void** handle, int type) {
  return static_cast<int>(create_generator(__func__, handle, type, false));
}

int curandCreateGeneratorHost(void** handle, int type) {
  return static_cast<int>(create_generator(__func__, handle, type, true));
}

int curandDestroyGenerator(void* handle) {
  return static_cast<int>(with_generator(__func__, handle, [&](const Generator& generator) {
    // It frees the generator's state on the device, which waits as cudaFree does.
    if (!generator.is_on_host) wait_for_device();
    generators().destroy(handle);
  }));
}

int curandSetPseudoRandomGeneratorSeed(void* handle, unsigned long long seed) {
  return static_cast<int>(with_generator(__func__, handle, [&](Generator& generator) {
    generator.seed = seed;
    generator.used = 0;
  }));
}

int curandSetGeneratorOffset(void* handle, unsigned long long offset) {
  return static_cast<int>(with_generator(__func__, handle, [&](Generator& generator) {
    generator.offset = offset;
    generator.used = 0;
  }));
}

int curandSetGeneratorOrdering(void* handle, int ordering) {
  return static_cast<int>(with_generator(__func__, handle, [&](Generator& generator) {
    require(ordering >= kFirstOrdering && ordering <= kLastOrdering,
            "that is no ordering of a pseudorandom generator.");
    generator.used = 0;
  }));
}

int curandSetStream(void* handle, cudaStream_t stream) {
  return static_cast<int>(
      with_generator(__func__, handle, [&](Generator& generator) { generator.stream = stream; }));
}

int curandGenerateSeeds(void* handle) {
  return static_cast<int>(with_generator(__func__, handle, [](const Generator&) {}));
}

int curandGenerate(void* handle, unsigned* output, std::size_t count) {
  return static_cast<int>(generate_numbers(
      __func__, handle, output, count,
      [](RandomSequence sequence, std::uint64_t place) { return sequence.bits(place) >> 32; }));
}

int curandGenerateUniform(void* handle, float* output, std::size_t count) {
  return static_cast<int>(generate_uniform(__func__, handle, output, count));
}

int curandGenerateUniformDouble(void* handle, double* output, std::size_t count) {
  return static_cast<int>(generate_uniform(__func__, handle, output, count));
}

int curandGenerateNormal(void* handle, float* output, std::size_t count, float mean,
                         float deviation) {
  return static_cast<int>(
      generate_bell(__func__, Bell::normal, handle, output, count, mean, deviation));
}

int curandGenerateNormalDouble(void* handle, double* output, std::size_t count, double mean,
                               double deviation) {
  return static_cast<int>(
      generate_bell(__func__, Bell::normal, handle, output, count, mean, deviation));
}

int curandGenerateLogNormal(void* handle, float* output, std::size_t count, float mean,
                            float deviation) {
  return static_cast<int>(
      generate_bell(__func__, Bell::log_normal, handle, output, count, mean, deviation));
}

int curandGenerateLogNormalDouble(void* handle, double* output, std::size_t count, double mean,
                                  double deviation) {
  return static_cast<int>(
      generate_bell(__func__, Bell::log_normal, handle, output, count, mean, deviation));
}

}  // extern "C"

}  // namespace warplab::sim
