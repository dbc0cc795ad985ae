#include <nlohmann/json.hpp>

#include "harness/judge/benchmark.hpp"

namespace warplab {

NLOHMANN_JSON_SERIALIZE_ENUM(Part, {{Part::rung, "rung"},
                                    {Part::reference, "reference"},
                                    {Part::hopper_rung, "hopper"},
                                    {Part::peer, "peer"},
                                    {Part::limit, "limit"}})

void to_json(nlohmann::json& json, const Figure& figure) {
  // The timer counts in steps of 32 ns, so further digits would be noise.
  const auto rounded = [](double microseconds) { return std::round(100 * microseconds) / 100; };
  json = {{"name", figure.name},
          {"part", figure.part},
          {"is_record", figure.is_fastest},
          {"us", rounded(figure.microseconds.median)},
          {"us_low", rounded(figure.microseconds.low)},
          {"us_high", rounded(figure.microseconds.high)},
          {"samples", figure.samples}};
}

void from_json(const nlohmann::json& json, Figure& figure) {
  figure = {json.at("name"),
            json.at("part"),
            json.at("is_record"),
            {json.at("us"), json.at("us_low"), json.at("us_high")},
            json.at("samples")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchmarkCase, size, has_all_rungs, bytes, product, figures)

void to_json(nlohmann::json& json, const Benchmark& benchmark) {
  json = {{"id", benchmark.exercise}, {"cases", benchmark.cases}, {"notes", benchmark.notes}};
}

void from_json(const nlohmann::json& json, Benchmark& benchmark) {
  benchmark = {json.at("id"), json.at("cases"), json.at("notes")};
}

}  // namespace warplab
