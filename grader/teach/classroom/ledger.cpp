#include "grader/teach/classroom/ledger.hpp"

#include <fmt/format.h>

#include "grader/teach/classroom/stored_json.hpp"

namespace warplab {

Enrolment& Ledger::student(int number) {
  const auto found = std::ranges::lower_bound(students, number, {}, &Enrolment::number);
  if (found != students.end() && found->number == number) return *found;
  throw UsageError(
      fmt::format("{} has lost student number {}. Restore it from a backup.", kClassFile, number));
}

ClassFile load_class_file(const ResultsFolder& folder) {
  const fs::path file = folder.find(kClassFile);
  return read_stored_file(file, [&](const std::string& text) {
    const Json json = Json::parse(text);
    if (json.at("format") > kFolderFormat)
      throw UsageError(fmt::format("{} is from a newer warplab. Use that one.", file.string()));
    ClassFile stored{
        json["format"],
        {json.at("seed"),
         {.why_no_card = json.at("why_no_card"), .architecture = json.at("architecture")}}};
    Machine& machine = stored.settings.machine;
    if (!json.at("card").is_null()) machine.card = Card{.name = json["card"]};
    if (json.contains("model")) machine.model = sim::parse_card(json["model"]);
    read_stored(json.at("sandbox"), stored.settings.sandbox);
    if (stored.format == kFolderFormat) json.at("ledger").get_to(stored.ledger);
    return stored;
  });
}

void save_class_file(ResultsFolder& folder, const ClassSettings& settings, const Ledger& ledger) {
  const Machine& machine = settings.machine;
  Json json{{"format", kFolderFormat},
            {"seed", settings.seed},
            {"backend", machine.card ? "gpu" : "sim"},
            {"basis", machine.card ? "measured" : "modelled"},
            {"card", machine.card ? Json(machine.card->name) : Json()},
            {"why_no_card", machine.why_no_card},
            {"architecture", machine.architecture},
            {"model", sim::format_card(machine.model)},
            {"sandbox", name_of(settings.sandbox)}};
  json["ledger"] = ledger;
  folder.write(kClassFile, stored_text(json));
}

}  // namespace warplab
