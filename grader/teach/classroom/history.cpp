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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellHistory, ours, replaced_in, persons)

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
                                                    {"status", exercise.value("status", "")},
                                                    {"is_graded", exercise.at("fault").is_null()}};
  }
  return results;
}

// The headings of the scores in which two rows differ.
std::vector<std::string> differences(const GradesRow& old, const GradesRow& now) {
  std::vector<std::string> headings;
  for (const auto& [heading, cell] : now.cells) {
    if ((is_exercise(heading) || heading.ends_with("score")) &&
        number_in(old, heading) != number_in(now, heading))
      headings.push_back(heading);
  }
  return headings;
}

std::size_t distance(const Rows& old, const Rows& now) {
  std::size_t cells = 0;
  for (const auto& [name, row] : now)
    cells += differences(old.contains(name) ? old.at(name) : GradesRow{}, row).size();
  return cells +
         std::ranges::count_if(old, [&](const auto& row) { return !now.contains(row.first); });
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
    const std::vector<std::string> changed = differences(old, now->second);
    if (changed.empty()) continue;
    const bool is_lower =
        was && (!is || *is * number_in(old, "max_score").value_or(0) <
                           *was * number_in(now->second, "max_score").value_or(0) - 1e-9);
    lists[is_lower ? "Lowered" : "Otherwise changed"].push_back(
        shown(old) != shown(now->second)
            ? fmt::format("{}: {} is now {}", name, shown(old), shown(now->second))
            : fmt::format("{}: still {}, but {} changed", name, shown(old),
                          fmt::join(changed, " and ")));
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
                result.contains(heading) ? result[heading].at("max_score").get<double>() : 0,
            .kept_status = result.contains(heading) ? result[heading].value("status", "") : ""};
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

// A spreadsheet that was open during a run would turn all the old scores into overrides.
void History::refuse_older_copy(const Rows& edited) const {
  for (int number = number_; number > 0; --number) {
    const fs::path older = folder_of(number) / "grades.csv";
    if (!fs::exists(older) ||
        distance(parse_grades_csv(read_file(older)), edited) >= distance(rows_, edited))
      continue;
    throw UsageError(
        fmt::format("{} has been saved from an older copy, like {}. Move it away, so that it is "
                    "written anew, and give your grades with --overrides.",
                    (out_ / "grades.csv").string(), older.string()));
  }
}

void History::adopt_edits(Ledger& ledger) const {
  if (!was_edited("grades.csv")) return;
  std::map<std::string, std::string> names;  // by how they read back
  for (const Enrolment& one : ledger.students) {
    for (const auto& [read, row] : parse_grades_csv("student,\n" + csv_cell(one.student.name)))
      names[read] = one.student.name;
  }
  const Rows edited = parse_grades_csv(read_file(out_ / "grades.csv"));
  refuse_older_copy(edited);
  for (const auto& [name, row] : edited) {
    const std::string place = fmt::format("{}:{}", (out_ / "grades.csv").string(), row.line);
    if (!rows_.contains(name) || !names.contains(name)) {
      throw UsageError(
          fmt::format("{}: '{}' is no student of this class. If a spreadsheet changed the name, "
                      "put it back. Otherwise take the row out, and use --overrides.",
                      place, name));
    }
    for (const auto& [heading, cell] : row.cells) {
      const std::optional<double> score = number_in(row, heading);
      if (heading != "score" && !is_exercise(heading)) continue;
      const double most = number_in(rows_.at(name), "max_score").value_or(0);
      if (score && score == number_in(rows_.at(name), heading)) continue;
      if (!cell.empty() && (!score || *score < 0 || *score > most)) {
        throw UsageError(fmt::format(
            "{}: '{}' was written by hand. Write a number from 0 to {}, or empty the cell.", place,
            cell, most));
      }
      const Override edit{names[name], heading == "score" ? "" : heading,
                          rounded_points(score.value_or(0)), kEditReason, "grades.csv"};
      std::erase_if(ledger.overrides, [&](const Override& one) {
        return one.origin == edit.origin && one.student == edit.student &&
               one.exercise == edit.exercise;
      });
      if (!score) continue;
      ledger.overrides.push_back(edit);
    }
  }
}

Ledger History::earlier_ledger(int number) const {
  if (was_edited("grades.csv"))
    throw UsageError(
        "grades.csv has been edited. Run once without --restore, so that the edit is kept in "
        "history/.");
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
  const auto loses_edit = [&](const char* name) {
    return files.contains(name) && was_edited(name) && read_file(out_ / name) != files[name];
  };
  if (!changes.empty() || loses_edit("grades.csv") || loses_edit("gradebook.csv")) {
    const bool had_gradebook_edit = loses_edit("gradebook.csv") && ours_.contains("gradebook.csv");
    keep_state();
    changes_ = fmt::format(
        "\nThe latest changes. history/{0} has the files from before, and --restore {0} goes "
        "back\n{1}",
        number_, changes.empty() ? "  No score changed.\n" : changes);
    if (had_gradebook_edit)
      changes_ +=
          "  Your edit of gradebook.csv is only in that folder now. To keep a grade, use "
          "--overrides.\n";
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
