// One source, compiled for each kind of vector instructions, and picked when the program runs. So
// one build is fast on every machine of a cluster.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace warplab::sim {

// The baseline is NEON on Arm, and SSE on x86.
enum class Vectors : std::uint8_t { baseline, avx2, avx512 };

// Set to "baseline" or "avx2", it rules out the wider kinds.
inline constexpr const char* kVectorsVariable = "WARPLAB_SIM_VECTORS";

inline Vectors widest_vectors() {
#ifdef __x86_64__
  __builtin_cpu_init();  // static initialisers may ask before the C library has
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool has_avx512 = __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl");
    return has_avx512 ? Vectors::avx512 : Vectors::avx2;
  }
#endif
  return Vectors::baseline;
}

inline Vectors allowed_vectors() {
  const char* given = std::getenv(kVectorsVariable);
  const std::string_view name = given != nullptr ? given : "";
  return name == "baseline" ? Vectors::baseline : name == "avx2" ? Vectors::avx2 : Vectors::avx512;
}

inline Vectors host_vectors() {
  static const Vectors vectors = std::min(widest_vectors(), allowed_vectors());
  return vectors;
}

namespace detail {

template <auto kFunction, class Result, class... Arguments>
[[gnu::flatten]] Result with_baseline(Arguments... arguments) {
  return kFunction(arguments...);
}

#ifdef __x86_64__
template <auto kFunction, class Result, class... Arguments>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] Result with_avx2(Arguments... arguments) {
  return kFunction(arguments...);
}

template <auto kFunction, class Result, class... Arguments>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]] Result
with_avx512(Arguments... arguments) {
  return kFunction(arguments...);
}
#endif

template <auto kBaseline, auto kAvx2, auto kAvx512, class Result, class... Arguments>
auto pick(Result (* /*function*/)(Arguments...)) -> Result (*)(Arguments...) {
#ifdef __x86_64__
  if (host_vectors() == Vectors::avx512) return with_avx512<kAvx512, Result, Arguments...>;
  if (host_vectors() == Vectors::avx2) return with_avx2<kAvx2, Result, Arguments...>;
#endif
  return with_baseline<kBaseline, Result, Arguments...>;
}

template <class Work>
auto call(const Work& work) {
  return work();
}

}  // namespace detail

// The function, with all that it calls inlined into it, for this machine's vectors. Code that
// spells out its vectors gives a version for each width: 4, 8 and 16 words.
template <auto kBaseline, auto kAvx2 = kBaseline, auto kAvx512 = kAvx2>
auto vectorised() {
  return detail::pick<kBaseline, kAvx2, kAvx512>(kBaseline);
}

// Calls a lambda in that way.
template <class Work>
auto call_vectorised(const Work& work) {
  return vectorised<detail::call<Work>>()(work);
}

}  // namespace warplab::sim
