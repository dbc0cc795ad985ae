// One run of `grader bench`, and what its tables and charts read from it.
#pragma once

#include <optional>

#include "harness/judge/benchmark.hpp"

namespace warplab {

struct BenchRun {
  std::string card{};
  std::string toolkit{};
  std::uint64_t seed = 0;
  std::vector<Benchmark> exercises{};
};

// solutions/README.md documents the fields.
std::string render_bench_json(const BenchRun& run);

// Throws UsageError.
BenchRun read_bench_json(const std::filesystem::path& file);

// The run that the course's pages show.
std::filesystem::path published_bench_file(const std::filesystem::path& course);

// Null if the run lacks that exercise.
const Benchmark* find_benchmark(const BenchRun& run, const Exercise& exercise);

// Of several limits, the slowest is the one that binds.
const Figure& limit_of(const BenchmarkCase& timed);

const Figure* fastest_peer_of(const BenchmarkCase& timed);
const Figure* fastest_for_hopper_of(const BenchmarkCase& timed);

// 1 for a figure that is as fast as the limit.
double share_of_limit(const Figure& figure, const BenchmarkCase& timed);

// The solutions from slow to fast, then the peers, then the limit that binds.
std::vector<Figure> in_chart_order(const BenchmarkCase& timed);

// "5_float4 (fastest)"
std::string label_of(const Figure& figure);

// Large powers of two as such: "n = 2^26".
std::string short_size(const std::string& size);

}  // namespace warplab
