#include "grader/teach/classroom/history.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellHistory, ours, replaced_in)

namespace {

using Rows = std::map<std::string, GradesRow>;

constexpr const char* kEditReason = "Changed by hand in grades.csv.";

bool is_exercise(const std::string& heading) { return heading.find('/') != std::string::npos; }

std::string cell_of(const GradesRow& row, const std::string& heading) {
  const auto cell = row.cells.find(heading);
  return cell != row.cells.end() ? cell->second : "";
}

std::optional<double> number_in(const GradesRow& row, const std::string& heading) {
  return gradebook::parse_number(cell_of(row, heading));
}

// That release's result.json has what it gave, whatever a person has done to grades.csv since.
std::map<std::string, nlohmann::json> earlier_results(const fs::path& out, const Rows& rows) {
  std::map<std::string, nlohmann::json> results;
  FolderNames folders;
  for (const auto& [name, row] : rows) {
    const fs::path folder = out / "students" / folders.take(name);
    if (!fs::exists(folder / "result.json")) continue;
    const auto result = nlohmann::json::parse(read_file(folder / "result.json"), nullptr, false);
    if (!result.contains("exercises")) continue;
    nlohmann::json& kept = results[name];
    kept["sheet"] = (folder / "sheet.txt").string();
    kept["score"] = {{"score", result.at("score")}};
    for (const auto& exercise : result["exercises"])
      kept[exercise.at("id").get<std::string>()] = {{"score", exercise.at("score")},
                                                    {"max_score", exercise.at("max_score")},
                                                    {"is_graded", exercise.at("fault").is_null()}};
  }
  return results;
}

std::string describe_changes(const Rows& before, const Rows& after) {
  std::map<std::string, std::vector<std::string>> lists;
  const auto shown = [](const GradesRow& row) {
    return number_in(row, "score") ? cell_of(row, "score") + '/' + cell_of(row, "max_score")
                                   : "ungraded";
  };
  for (const auto& [name, old] : before) {
    const auto now = after.find(name);
    if (now == after.end()) {
      lists["Dropped"].push_back(fmt::format("{}: was {}", name, shown(old)));
      continue;
    }
    const auto was = number_in(old, "score");
    const auto is = number_in(now->second, "score");
    const auto differs = [&](const auto& cell) {
      return (is_exercise(cell.first) || cell.first.ends_with("score")) &&
             number_in(old, cell.first) != number_in(now->second, cell.first);
    };
    if (std::ranges::none_of(now->second.cells, differs)) continue;
    const bool is_lower =
        was && (!is || *is < *was ||
                *is * number_in(old, "max_score").value_or(0) <
                    *was * number_in(now->second, "max_score").value_or(0) - 1e-9);
    lists[is_lower ? "Lowered" : "Otherwise changed"].push_back(
        fmt::format("{}: {} is now {}", name, shown(old), shown(now->second)));
  }
  for (const auto& [name, now] : after) {
    if (!before.contains(name)) lists["New"].push_back(fmt::format("{}: {}", name, shown(now)));
  }
  std::string text;
  for (const auto& [title, lines] : lists)
    text += fmt::format("  {}\n    {}\n", title, fmt::join(lines, "\n    "));
  return text;
}

}  // namespace

History::History(fs::path out) : out_(std::move(out)) {
  if (const auto state = read_state(state_folder(out_) / "reported")) {
    number_ = state->at("number");
    if (state->contains("ledger")) ledger_ = state->at("ledger").get<Ledger>();
    grades_ = state->at("grades");
    changes_ = state->at("changes");
    cells_ = state->at("cells");
    ours_ = state->at("ours");
    rows_ = parse_grades_csv(grades_);
  } else if (fs::exists(out_ / "grades.csv")) {
    rows_ = parse_grades_csv(read_file(out_ / "grades.csv"));
    for (const auto& [name, result] : earlier_results(out_, rows_)) {
      for (auto& [heading, cell] : rows_[name].cells) {
        if (!result.contains(heading)) continue;
        const bool is_graded = heading == "score" ? cell_of(rows_[name], "status") == "graded"
                                                  : result[heading].at("is_graded").get<bool>();
        cell = is_graded && !cell.empty() ? result[heading].at("score").dump() : "";
      }
    }
  }
}

Ledger History::ledger_of_earlier_release(StoredFiles& files, const fs::path& scratch) const {
  Ledger ledger;
  const auto results = earlier_results(out_, rows_);
  for (const auto& [name, row] : rows_) {
    const nlohmann::json result =
        results.contains(name) ? results.at(name) : nlohmann::json::object();
    const fs::path sheet = scratch / fmt::format("sheet{}", ledger.students.size());
    write_file(sheet, fs::exists(result.value("sheet", "")) ? read_file(result.value("sheet", ""))
                                                            : name + '\n');
    StudentAttempt attempt{.is_late = !cell_of(row, "late").empty(),
                           .is_unreadable = !number_in(row, "score"),
                           .kept_sheet = files.add(sheet)};
    if (const std::string concern = cell_of(row, "needs_a_look"); !concern.empty())
      attempt.flags = {concern};
    for (const auto& [heading, cell] : row.cells) {
      if (!is_exercise(heading)) continue;
      if (std::ranges::count(ledger.exercises, heading) == 0) ledger.exercises.push_back(heading);
      if (const std::optional<double> score = number_in(row, heading)) {
        attempt.work[heading] = {
            .kept_score = *score,
            .kept_max_score =
                result.contains(heading) ? result[heading].at("max_score").get<double>() : 0};
      }
    }
    ledger.students.push_back(
        {.student = {name, Platform::none, cell_of(row, "id")}, .attempts = {attempt}});
  }
  return ledger;
}

void History::note_earlier_release(const Ledger& ledger) {
  ledger_ = ledger;
  const auto quoted = [](const std::string& cell) {
    return '"' + replace_all(cell, "\"", "\"\"") + "\",";
  };
  for (const auto& [name, row] : rows_) {
    if (grades_.empty()) {
      for (const auto& [heading, cell] : row.cells) grades_ += quoted(heading);
    }
    grades_ += '\n';
    for (const auto& [heading, cell] : row.cells) grades_ += quoted(cell);
  }
  save();
}

bool History::was_edited(const char* file) const {
  return fs::exists(out_ / file) &&
         (!ours_.contains(file) ||
          std::ranges::count(ours_.at(file), fingerprint(read_file(out_ / file))) == 0);
}

void History::adopt_edits(Ledger& ledger) const {
  if (!was_edited("grades.csv")) return;
  std::map<std::string, std::string> names;  // by how they read back
  for (const Enrolment& one : ledger.students) {
    for (const auto& [read, row] : parse_grades_csv("student,\n" + csv_cell(one.student.name)))
      names[read] = one.student.name;
  }
  for (const auto& [name, row] : parse_grades_csv(read_file(out_ / "grades.csv"))) {
    const std::string place = fmt::format("{}:{}", (out_ / "grades.csv").string(), row.line);
    if (!rows_.contains(name) || !names.contains(name)) {
      throw UsageError(fmt::format(
          "{}: '{}' was added by hand. Take that row out, and give the grade with --overrides.",
          place, name));
    }
    for (const auto& [heading, cell] : row.cells) {
      if ((heading != "score" && !is_exercise(heading)) || cell.empty()) continue;
      const std::optional<double> score = number_in(row, heading);
      if (!score || *score < 0)
        throw UsageError(fmt::format(
            "{}: '{}' was written by hand, and is no score. Write a number, or empty the cell.",
            place, cell));
      if (score == number_in(rows_.at(name), heading)) continue;
      const Override edit{names[name], heading == "score" ? "" : heading, rounded_points(*score),
                          kEditReason, "grades.csv"};
      std::erase(ledger.overrides, edit);
      ledger.overrides.push_back(edit);
    }
  }
}

Ledger History::earlier_ledger(int number) const {
  if (const auto state = read_state(folder_of(number) / ".ledger")) return state->get<Ledger>();
  throw UsageError(fmt::format("{} holds no state to restore. Name the number of a folder in {}.",
                               folder_of(number).string(), (out_ / "history").string()));
}

std::optional<double> History::last_share_of(const std::string& student) const {
  const auto row = rows_.find(student);
  if (row == rows_.end()) return std::nullopt;
  const auto score = number_in(row->second, "score");
  const double most = number_in(row->second, "max_score").value_or(0);
  return score && most > 0 ? std::optional(*score / most) : std::nullopt;
}

void History::keep_state() {
  const fs::path folder = folder_of(++number_);
  for (const char* file : {"grades.csv", "gradebook.csv", "summary.txt"}) {
    if (fs::exists(out_ / file)) write_file(folder / file, read_file(out_ / file));
  }
  if (ledger_) write_state(folder / ".ledger", *ledger_);
}

void History::save() const {
  nlohmann::json state{{"number", number_},
                       {"grades", grades_},
                       {"changes", changes_},
                       {"cells", cells_},
                       {"ours", ours_}};
  if (ledger_) state["ledger"] = *ledger_;
  write_state(state_folder(out_) / "reported", std::move(state));
}

// Saving comes before the files are replaced, so a run that is killed resumes to the same state.
std::string History::publish(const Ledger& ledger, const std::string& grades,
                             const std::optional<FilledGradebook>& gradebook) {
  std::map<std::string, std::string> files{{"grades.csv", grades}};
  if (gradebook) files["gradebook.csv"] = gradebook->bytes;
  const std::string changes =
      rows_.empty() ? "" : describe_changes(rows_, parse_grades_csv(grades));
  const bool has_edit = std::ranges::any_of(files, [&](const auto& file) {
    return was_edited(file.first.c_str()) && read_file(out_ / file.first) != file.second;
  });
  if (!changes.empty() || has_edit) {
    keep_state();
    changes_ = fmt::format(
        "\nChanges since history/{0}, which --restore {0} brings back\n{1}", number_,
        changes.empty() ? "  No score has changed. That folder has your files as they were.\n"
                        : changes);
  }
  ledger_ = ledger;
  grades_ = grades;
  if (gradebook) cells_ = gradebook->histories;
  for (const auto& [name, bytes] : files) {
    ours_[name] = {fingerprint(bytes)};
    if (fs::exists(out_ / name)) ours_[name].push_back(fingerprint(read_file(out_ / name)));
  }
  save();
  for (const auto& [name, bytes] : files) {
    write_file(out_ / name, bytes);
    ours_[name].resize(1);
  }
  save();
  return changes_;
}

}  // namespace warplab
