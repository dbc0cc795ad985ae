#include "harness/judge/judgement.hpp"

#include <random>

#include "harness/support/files.hpp"
#include "harness/worker/messages.hpp"

namespace warplab {

using nlohmann::json;

void to_json(json& to, const Machine& machine) {
  to = {{"why_no_card", machine.why_no_card},
        {"architecture", machine.architecture},
        {"model", sim::format_card(machine.model)}};
  if (machine.card) to["card"] = *machine.card;
}

void from_json(const json& from, Machine& machine) {
  machine = {.why_no_card = from.at("why_no_card"),
             .architecture = from.at("architecture"),
             .model = sim::parse_card(from.at("model"))};
  if (from.contains("card")) machine.card = from["card"].get<Card>();
}

NLOHMANN_JSON_SERIALIZE_ENUM(Progress, {{Progress::requested, "requested"},
                                        {Progress::not_started, "not-started"},
                                        {Progress::compile_error, "compile-error"},
                                        {Progress::breaks_rules, "breaks-rules"},
                                        {Progress::built, "built"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {{Outcome::pending, "pending"},
                                       {Outcome::right, "right"},
                                       {Outcome::wrong, "wrong"},
                                       {Outcome::after_mistake, "after-mistake"},
                                       {Outcome::given_up, "given-up"},
                                       {Outcome::over_budget, "over-budget"},
                                       {Outcome::unsupported, "unsupported"},
                                       {Outcome::machine_fault, "machine-fault"},
                                       {Outcome::left_out, "left-out"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SizeKind, {{SizeKind::small, "small"},
                                        {SizeKind::large, "large"},
                                        {SizeKind::timed, "timed"}})

void to_json(json& to, const Attempt& attempt) {
  to = {{"outcome", attempt.outcome}, {"detail", attempt.detail}};
  if (attempt.has_checked_every_block) to["has_checked_every_block"] = true;
}

void from_json(const json& from, Attempt& attempt) {
  attempt = {from.at("outcome"), from.at("detail"), from.contains("has_checked_every_block")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeResult, size, kind, is_found, simulator, gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sandbox, kind, hidden, compile_seconds, call_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, exercise, source, seed, machine, is_course_file,
                                   skips_simulator, sandbox, library_folder, is_replay, is_patient)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, median, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, size, yours, reference, naive, ratio, samples,
                                   unexplained, fastest, is_estimate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, yours, reference, naive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, request, progress, source, library, findings, output,
                                   sizes, basis, timings, profiles, notes, fault)

std::uint64_t fresh_seed() { return std::random_device()() % 1'000'000; }

// CBOR, because a path or a compiler's message need not be valid UTF-8.
std::string encode_judgement(const Judgement& judgement) {
  std::string bytes;
  json::to_cbor(judgement, bytes);
  return bytes;
}

Judgement decode_judgement(std::string_view bytes) { return json::from_cbor(bytes); }

Judgement load_judgement(const fs::path& file) { return decode_judgement(read_file(file)); }

void save_judgement(const fs::path& file, const Judgement& judgement) {
  write_file(file, encode_judgement(judgement));
}

}  // namespace warplab
