#include "harness/judge/judgement.hpp"

#include <array>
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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sandbox, kind, hidden, compile_seconds, call_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, exercise, source, seed, machine, is_course_file,
                                   skips_simulator, sandbox, library_folder, is_replay)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, median, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, size, yours, reference, naive, ratio, samples,
                                   unexplained, fastest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, yours, reference, naive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, request, progress, source, library, findings, output,
                                   sizes_passed, skipped_race_check, is_over_budget, basis, timings,
                                   profiles, model_doubt, notes, fault, sizes_tried, sizes_right)

namespace {

// Results folders of format 1 hold some fields under earlier names, and lack some of a launch's.
void bring_up_to_date(json& stored) {
  constexpr std::array kRenamed{std::pair{"record", "fastest"}, std::pair{"passes", "wavefronts"},
                                std::pair{"places", "block_slots"},
                                std::pair{"multiprocessors", "sms"}};
  if (!stored.is_structured()) return;
  for (json& part : stored) bring_up_to_date(part);
  for (const auto& [earlier, present] : kRenamed) {
    if (stored.contains(earlier)) stored[present] = json(stored[earlier]);
  }
  if (stored.contains("resident_blocks")) {
    json launch = sim::LaunchProfile{};
    launch.update(stored);
    stored = std::move(launch);
  }
}

}  // namespace

std::uint64_t fresh_seed() { return std::random_device()() % 1'000'000; }

// CBOR, because a path or a compiler's message need not be valid UTF-8.
Judgement load_judgement(const fs::path& file) {
  json stored = Judgement{};  // for the fields that an earlier release did not have
  stored.merge_patch(json::from_cbor(read_file(file)));
  bring_up_to_date(stored);
  return stored;
}

void save_judgement(const fs::path& file, const Judgement& judgement) {
  std::string bytes;
  json::to_cbor(judgement, bytes);
  write_file(file, bytes);
}

}  // namespace warplab
