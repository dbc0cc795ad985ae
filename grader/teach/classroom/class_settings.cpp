#include "grader/teach/classroom/class_settings.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grader/grading/score.hpp"
#include "harness/course/cards.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

constexpr int kSettingsFormat = 1;

fs::path settings_file(const fs::path& out) { return out / "class.json"; }

void store_settings(const fs::path& out, const ClassSettings& settings, SandboxKind sandbox) {
  using nlohmann::json;
  const Machine& machine = settings.machine;
  const json document{{"format", kSettingsFormat},
                      {"seed", settings.seed},
                      {"backend", machine.card ? "gpu" : "sim"},
                      {"basis", name_of(settings.basis())},
                      {"card", machine.card ? json(machine.card->name) : json()},
                      {"why_no_card", machine.why_no_card},
                      {"architecture", machine.architecture},
                      {"model", sim::format_card(machine.model)},
                      {"sandbox", name_of(sandbox)}};
  write_file(settings_file(out),
             document.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

[[noreturn]] void refuse_damaged(const fs::path& file, const std::exception& error) {
  throw UsageError(fmt::format("{} is damaged ({}). Name a new folder with --out.", file.string(),
                               error.what()));
}

[[noreturn]] void refuse_to_mix(const fs::path& out, const std::string& recorded) {
  throw UsageError(fmt::format(
      "the class in {} is being graded {}, and all of a class shares that. Keep to it, or name "
      "another folder with --out.",
      out.string(), recorded));
}

}  // namespace

void check_results_folder(const ClassOptions& options) {
  const fs::path& out = options.out;
  if (fs::exists(out) && !fs::is_directory(out)) {
    throw UsageError(fmt::format("{} is a file. Name a folder with --out.", out.string()));
  }
  for (const fs::path& input : options.inputs) {
    if (is_inside(input, out) && fs::is_directory(input) &&
        (is_inside(out, input) || is_inside(input, out / "students")))
      throw UsageError(
          "the results would land among the submissions. Name another folder with --out.");
  }
  for (const char* name : {"grades.csv", "gradebook.csv", "summary.txt", "index.html",
                           "lecture.html", "students", "feedback", "history"}) {
    // In this order, since a shard that runs beside us writes the settings first.
    if (!fs::exists(out / name) || fs::exists(settings_file(out))) continue;
    throw UsageError(
        fmt::format("{} is not from an earlier run, and would be replaced. Name a new "
                    "folder with --out.",
                    (out / name).string()));
  }
  if (options.gradebook.file.empty()) return;
  if (is_inside(options.gradebook.file, out / "gradebook.csv")) {
    throw UsageError(fmt::format("{} is where the filled gradebook goes. Name the export itself.",
                                 options.gradebook.file.string()));
  }
  fill_gradebook(options.gradebook, {});
}

void create_results_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw UsageError(fmt::format("cannot create {}: {}. Name another folder with --out.",
                                 folder.string(), error.message()));
  }
}

ClassSettings stored_settings(const fs::path& out) {
  const fs::path file = settings_file(out);
  if (!fs::exists(file)) {
    throw UsageError(fmt::format("nothing has been graded into {} yet.", out.string()));
  }
  try {
    const auto document = nlohmann::json::parse(read_file(file));
    if (document.at("format") > kSettingsFormat) {
      throw UsageError(fmt::format("{} is from a newer warplab. Use that one.", file.string()));
    }
    ClassSettings settings{
        document.at("seed"),
        {.why_no_card = document.at("why_no_card"), .architecture = document.at("architecture")}};
    if (!document.at("card").is_null()) settings.machine.card = Card{.name = document["card"]};
    if (document.contains("model")) settings.machine.model = sim::parse_card(document["model"]);
    return settings;
  } catch (const sim::BadCard& error) {
    refuse_damaged(file, error);
  } catch (const nlohmann::json::exception& error) {
    refuse_damaged(file, error);
  }
}

ClassSettings settle(const fs::path& out, const Selection& selection, SandboxKind sandbox) {
  create_results_folder(out);
  const Backend wanted = parse_backend(selection.backend);
  const FileLock first_come(out / ".lock");
  if (!fs::exists(settings_file(out))) {
    ClassSettings settings{selection.seed.value_or(fresh_seed()),
                           find_machine(wanted, selection.card)};
    store_settings(out, settings, sandbox);
    return settings;
  }

  ClassSettings settings = stored_settings(out);
  if (selection.seed.value_or(settings.seed) != settings.seed) {
    refuse_to_mix(out, fmt::format("with seed {}", settings.seed));
  }
  if (!selection.card.empty() && load_card(selection.card).name != settings.machine.model.name)
    refuse_to_mix(out, "with a model of the " + settings.machine.model.name);
  if (!settings.machine.card) {
    if (wanted == Backend::gpu) refuse_to_mix(out, "on the simulator");
    return settings;
  }
  const std::string card = settings.machine.card->name;
  if (wanted != Backend::simulator) settings.machine = find_machine(Backend::gpu, selection.card);
  if (wanted == Backend::simulator || settings.machine.card->name != card) {
    refuse_to_mix(out, "on the " + card);
  }
  return settings;
}

}  // namespace warplab
