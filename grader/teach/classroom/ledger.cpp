#include "grader/teach/classroom/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, name, platform, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandedIn, file, is_edited, doubt, kept_score, kept_max_score,
                                   kept_status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudentAttempt, download, time, upload, is_late, hours_late,
                                   least_hours_late, most_hours_late, is_unreadable, flags, work,
                                   kept_sheet)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Enrolment, student, attempts, aliases, group, regrades, new_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Override, student, exercise, score, reason, origin)

namespace {

constexpr int kStateFormat = 1;

}  // namespace

void to_json(nlohmann::json& json, const Ledger& ledger) {
  json = {{"students", ledger.students},       {"overrides", ledger.overrides},
          {"course_text", ledger.course_text}, {"course_name", ledger.course_name},
          {"exercises", ledger.exercises},     {"downloads", ledger.downloads}};
}

void from_json(const nlohmann::json& json, Ledger& ledger) {
  ledger = {json.at("students"),    json.at("overrides"), json.at("course_text"),
            json.at("course_name"), json.at("exercises"), json.at("downloads")};
}

const Enrolment* Ledger::find(const std::string& name) const {
  const auto found = std::ranges::find_if(
      students, [&](const Enrolment& one) { return one.student.name == name; });
  return found != students.end() ? &*found : nullptr;
}

fs::path state_folder(const fs::path& out) { return out / ".class"; }

// CBOR, because a path need not be valid UTF-8.
std::optional<nlohmann::json> read_state(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  auto state = nlohmann::json::from_cbor(read_file(file), true, false);
  if (!state.is_object())
    throw UsageError(
        fmt::format("{} is damaged. Restore it from a backup, or name a new folder with --out.",
                    file.string()));
  if (state.value("format", 0) > kStateFormat)
    throw UsageError(fmt::format("{} is from a newer warplab. Use that one.", file.string()));
  return state;
}

void write_state(const fs::path& file, nlohmann::json state) {
  state["format"] = kStateFormat;
  std::string bytes;
  nlohmann::json::to_cbor(state, bytes);
  write_file(file, bytes);
}

std::optional<Ledger> load_ledger(const fs::path& out) {
  const auto state = read_state(state_folder(out) / "ledger");
  return state ? std::optional(state->get<Ledger>()) : std::nullopt;
}

void save_ledger(const fs::path& out, const Ledger& ledger) {
  write_state(state_folder(out) / "ledger", ledger);
}

// A fingerprint can be forged, so a name is taken only if its text is the same.
std::string StoredFiles::add(const fs::path& file) {
  const std::string text = read_file(file);
  for (std::string name = fmt::format("{:016x}", fingerprint(text));; name += '+') {
    const fs::path taken = path_of(name);
    if (!fs::exists(taken)) waiting_[name] = file;
    if (waiting_.contains(name) && waiting_[name] == file) return name;
    if (read_file(taken) == text) return name;
  }
}

void StoredFiles::save() {
  for (const auto& [name, file] : std::exchange(waiting_, {}))
    write_file(folder_ / name, read_file(file));
}

fs::path StoredFiles::path_of(const std::string& name) const {
  if (name.empty()) return {};
  const auto waiting = waiting_.find(name);
  return waiting != waiting_.end() ? waiting->second : folder_ / name;
}

}  // namespace warplab
