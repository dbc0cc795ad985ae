#include "harness/judge/judgement_migration.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "simulator/model/profile_json.hpp"

namespace warplab {
namespace {

using nlohmann::json;

// Earlier releases stored one of these as a number, and no list of sizes.
enum class EarlierProgress {
  requested,
  not_started,
  compile_error,
  built,
  wrong,
  simulated,
  correct,
  timed
};

// Results folders of format 1 hold some fields under earlier names, and lack some of a launch's.
void rename_fields(json& stored) {
  constexpr std::array kRenamed{std::pair{"record", "fastest"}, std::pair{"passes", "wavefronts"},
                                std::pair{"places", "block_slots"},
                                std::pair{"multiprocessors", "sms"}};
  if (!stored.is_structured()) return;
  for (json& part : stored) rename_fields(part);
  for (const auto& [earlier, present] : kRenamed) {
    if (stored.contains(earlier)) stored[present] = json(stored[earlier]);
  }
  if (stored.contains("resident_blocks")) {
    json launch = sim::LaunchProfile{};
    launch.update(stored);
    stored = std::move(launch);
  }
}

// Only the numbers of sizes were stored, so these entries have no names.
void add_sizes(json& stored, int count, const char* on_simulator, const char* on_gpu = "left-out") {
  const auto attempt = [](const char* outcome) {
    return json{{"outcome", outcome}, {"detail", ""}};
  };
  for (int i = 0; i < count; ++i) {
    stored["sizes"].push_back({{"size", {{"values", json::array()}, {"sms", 0}}},
                               {"kind", "small"},
                               {"is_found", false},
                               {"simulator", attempt(on_simulator)},
                               {"gpu", attempt(on_gpu)}});
  }
}

void list_sizes(json& stored, EarlierProgress progress) {
  const int passed = stored.value("sizes_passed", 0);
  const int tried = stored.value("sizes_tried", 0);
  if (progress == EarlierProgress::wrong && tried > 0) {
    const int right = stored.at("sizes_right");
    const int right_at_first = std::min(passed, right);
    add_sizes(stored, right_at_first, "right");
    add_sizes(stored, tried - right, "wrong");
    add_sizes(stored, right - right_at_first, "right");
  } else if (progress == EarlierProgress::wrong) {
    add_sizes(stored, passed, "right");
    add_sizes(stored, 1, "wrong");
    add_sizes(stored, 1, "after-mistake");
  } else if (progress >= EarlierProgress::correct) {
    add_sizes(stored, std::max(passed, 1), "right");
    if (!stored.value("skipped_race_check", false)) return;
    json& last = stored["sizes"].back();
    last["gpu"] = last["simulator"];
    last["simulator"] = {{"outcome", "machine-fault"},
                         {"detail", "an earlier release could not simulate it"}};
  }
}

}  // namespace

void migrate_judgement(json& stored) {
  if (!stored.at("progress").is_number()) return;
  const EarlierProgress progress = stored["progress"];
  rename_fields(stored);
  json& machine = stored.at("request").at("machine");
  if (machine.contains("card")) machine["card"]["limits"] = "";
  if (progress != EarlierProgress::timed) stored["timings"] = json::array();
  for (json& timing : stored["timings"])
    timing["is_estimate"] = stored.value("is_over_budget", false);

  const bool was_built = stored.at("library") != "" || progress > EarlierProgress::wrong;
  stored["progress"] = progress == EarlierProgress::requested       ? "requested"
                       : progress == EarlierProgress::not_started   ? "not-started"
                       : progress == EarlierProgress::compile_error ? "compile-error"
                       : was_built                                  ? "built"
                                                                    : "breaks-rules";
  if (was_built) list_sizes(stored, progress);
}

}  // namespace warplab
