#include "grader/teach/classroom/student_sheets.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grader/report/html/sheet_page.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/sheet.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::array kSheetFiles{"sheet.txt", "sheet.html", "result.json"};

nlohmann::json stored_score(std::optional<double> score) {
  return score ? nlohmann::json(*score) : nlohmann::json();
}

std::optional<double> score_from(const nlohmann::json& stored) {
  return stored.is_null() ? std::nullopt : std::optional(stored.get<double>());
}

nlohmann::json stored_form(const WrittenSheet& sheet) {
  const Standing& s = sheet.standing;
  nlohmann::json exercises;
  for (const ExerciseStanding& e : s.exercises)
    exercises.push_back({e.id, e.status, stored_score(e.score), e.cause, e.advice, e.sample});
  return {s.student.name, s.student.platform,    s.student.id, s.folder,        s.is_late,
          s.has_fault,    stored_score(s.score), s.max_score,  exercises,       s.concerns,
          s.lateness,     s.adjustments,         sheet.brief,  sheet.sandboxes, sheet.is_final};
}

// The digest covers this program, so the form never has to suit another release.
WrittenSheet sheet_from(const nlohmann::json& s) {
  std::vector<ExerciseStanding> exercises;
  for (const nlohmann::json& e : s[8])
    exercises.push_back({e[0], e[1], score_from(e[2]), e[3], e[4], e[5]});
  return {
      {{s[0], s[1], s[2]}, s[3], s[4], s[5], score_from(s[6]), s[7], exercises, s[9], s[10], s[11]},
      s[12],
      s[13],
      s[14]};
}

}  // namespace

StudentSheets::StudentSheets(const ClassState& state, const fs::path& out)
    : state_(state),
      out_(out),
      shared_inputs_(state.ledger.course_text),
      published_(load_published_run()) {
  shared_inputs_ += fmt::format("{:x}", fingerprint(read_file("/proc/self/exe")));
  for (const Exercise& exercise : state.exercises)
    shared_inputs_ += exercise.id() + read_file(exercise.lab_folder / "lab.yaml");
  shared_inputs_ = fmt::format("{:x}", fingerprint(shared_inputs_));
}

std::uint64_t StudentSheets::digest_of(const Marking& marking) const {
  return fingerprint(shared_inputs_ + marking.describe_inputs());
}

std::optional<WrittenSheet> StudentSheets::find(const Marking& marking,
                                                const std::string& folder) const {
  const fs::path note = state_folder(out_) / "sheets" / folder;
  if (!fs::exists(note)) return std::nullopt;
  const auto stored = nlohmann::json::from_cbor(read_file(note), true, false);
  if (!stored.is_object() || stored.value("digest", std::uint64_t{0}) != digest_of(marking) ||
      !fs::exists(out_ / "students" / folder / kSheetFiles[0]))
    return std::nullopt;
  return sheet_from(stored.at("sheet"));
}

WrittenSheet StudentSheets::write(const Marking& marking, const std::string& folder) const {
  const std::uint64_t digest = digest_of(marking);
  const Marks marks = marking.mark();
  const Report& report = marks.report;
  WrittenSheet sheet{.standing = marks.standing, .is_final = true};
  sheet.standing.folder = folder;
  for (const Result& result : report.results) {
    if (result.judgement.progress != Progress::requested)
      sheet.sandboxes.emplace_back(name_of(result.judgement.request.sandbox.kind));
    sheet.is_final =
        sheet.is_final && result.judgement.fault.empty() &&
        (is_final(result.exercise, result.judgement) || result.judgement.is_over_budget());
  }

  const fs::path note = state_folder(out_) / "sheets" / folder;
  const fs::path place = out_ / "students" / folder;
  fs::remove(note);
  remove_drafts(place);
  const std::string& name = sheet.standing.student.name;
  if (marks.kept_sheet.empty()) {
    std::string opening = name + '\n';
    for (const std::string& flag : marks.flags) opening += "Note: " + flag + '\n';
    sheet.brief = render_sheet(report, false);
    write_file(place / kSheetFiles[0],
               printable(opening) + '\n' + render_sheet(report, false, Detail::full));
    write_file(place / kSheetFiles[1], render_sheet_page(report, name, published_));
    write_file(place / kSheetFiles[2], render_json(report));
  } else {
    std::string text = read_file(state_.files.path_of(marks.kept_sheet));
    for (const std::string& adjustment : report.adjustments) text += printable(adjustment) + '\n';
    if (!report.adjustments.empty())
      text += fmt::format("Final score: {}/{}\n", report.score(), report.max_score());
    write_file(place / kSheetFiles[0], text);
  }
  write_state(note, {{"digest", digest}, {"sheet", stored_form(sheet)}});
  return sheet;
}

std::vector<std::string> folders_of(const Ledger& ledger) {
  FolderNames names;
  std::vector<std::string> folders;
  folders.reserve(ledger.students.size());
  for (const Enrolment& one : ledger.students) folders.push_back(names.take(one.student.name));
  return folders;
}

}  // namespace warplab
