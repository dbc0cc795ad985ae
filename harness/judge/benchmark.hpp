// Times an exercise's whole ladder on a card, beside its peers and the card's limit.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/compile/exercise_library.hpp"
#include "harness/job/job.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

// A peer is a library's solution. A limit does only the least that any solution must.
enum class Part { rung, reference, hopper_rung, peer, limit };

struct Entrant {
  Part part = Part::rung;
  std::filesystem::path file{};  // empty for the limit that is a plain copy of the job's bytes
};

struct Figure {
  std::string name{};
  Part part = Part::rung;
  bool is_fastest = false;
  Estimate microseconds{};
  int samples = 0;
};

struct BenchmarkCase {
  std::string size{};
  bool has_all_rungs = false;  // otherwise only the fastest, those for Hopper, peers and limits
  double bytes = 0;            // read and written, each once
  double product = 0;          // of the size's numbers
  std::vector<Figure> figures{};
};

struct Benchmark {
  std::string exercise{};
  std::vector<BenchmarkCase> cases{};
  std::vector<std::string> notes{};
};

std::vector<Entrant> entrants_of(const Exercise& exercise);

// Peers and limits may break the rules for students, and include the headers beside the ladders.
BuiltLibrary build_entrant(const Exercise& exercise, const Entrant& entrant, int architecture);

// Throws MachineFault if any output is wrong.
Benchmark run_benchmark(const Exercise& exercise, const JobRecipe& recipe, const Request& request);

void to_json(nlohmann::json& json, const Benchmark& benchmark);
void from_json(const nlohmann::json& json, Benchmark& benchmark);

}  // namespace warplab
