#include "grader/teach/classroom/migration.hpp"

#include <fmt/format.h>

#include <array>

#include "grader/teach/classroom/assignment.hpp"
#include "grader/teach/classroom/history.hpp"
#include "grader/teach/classroom/judgements.hpp"
#include "grader/teach/classroom/stored_json.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/profile_json.hpp"

namespace warplab {
namespace {

using nlohmann::json;

constexpr const char* kOldState = "before-migration";

// Earlier releases stored how far the grading came as a number, and had no list of sizes.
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

// The first release has some fields under earlier names, and lacks some fields of a launch.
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

// Null if there is no such file.
json read_cbor(const fs::path& file) {
  if (!fs::exists(file)) return {};
  return read_stored_file(file, [](const std::string& bytes) { return json::from_cbor(bytes); });
}

json read_result(const fs::path& student_folder) {
  const fs::path file = student_folder / "result.json";
  const json result = fs::exists(file) ? json::parse(read_file(file), nullptr, false) : json();
  return result.contains("exercises") ? result : json{{"exercises", json::array()}};
}

// An earlier judgement says how many sizes were right, and which were timed, but not which tests
// ran. It stands for today's unless lab.yaml now lists more sizes, or times other ones. The first
// release counted only the small sizes.
bool lacks_sizes(const Judgement& judgement, bool counts_large_sizes, const Exercise& exercise) {
  const std::size_t large = exercise.card_sizes.size() - exercise.ranges.awkward_sizes().size();
  const std::size_t skipped = std::ranges::count_if(judgement.notes, [](const std::string& note) {
    return note.starts_with("Not run, for lack");
  });
  const auto describe = [](const TimedCase& timed) { return timed.size.describe(); };
  return judgement.sizes.size() + skipped <
             exercise.simulator_sizes.size() + (counts_large_sizes ? large : 0) ||
         !std::ranges::equal(judgement.timings, exercise.timed, {}, &Timing::size, describe);
}

// The pass marks stand only in the students' reports.
std::vector<PassMarks> earlier_pass_marks(const fs::path& out, const Exercise& exercise,
                                          const Judgement& timed) {
  std::vector<PassMarks> marks;
  for (const Timing& timing : timed.timings) {
    const TimedCase& today = exercise.timed[std::min(marks.size(), exercise.timed.size() - 1)];
    marks.push_back({timing.size, today.pass, today.zero});
  }
  for (const fs::path& student : sorted_entries(out / "students")) {
    const json result = read_result(student);
    for (const json& one : result["exercises"]) {
      if (one.at("id") != exercise.id() || one.value("timings", json()).size() != marks.size())
        continue;
      for (std::size_t i = 0; i < marks.size(); ++i) {
        if (one["timings"][i].value("shows_lesson", true))
          marks[i].pass = one["timings"][i].at("pass_ratio");
      }
      return marks;
    }
  }
  return marks;
}

// A file has several judgements if lab.yaml was edited. This is the folder of the n-th older one.
std::string older_folder(const std::string& newest, int n) {
  return n == 0 ? newest : fmt::format("{}+older{}", newest, n);
}

// Returns the folder of each exercise's judgements.
std::map<std::string, std::string> migrate_judgements(ResultsFolder& folder) {
  const fs::path records = folder.root() / ".records";
  const std::string compilers =
      describe_compilers(fs::exists(records / "tools") ? read_file(records / "tools") : "");
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::path& file : sorted_entries(records))
    newest_first.emplace(fs::last_write_time(file), file);

  std::map<std::string, std::string> folders;
  for (const Exercise& exercise :
       select_exercises(load_course(installation().course), {.includes_electives = true})) {
    const auto for_each_judgement = [&](const auto& goes_on_after) {
      for (const auto& [time, file] : newest_first) {
        if (!file.filename().string().starts_with(exercise.lab + '-' + exercise.name + '-') ||
            file.extension() == ".part")
          continue;
        std::optional<Judgement> judgement;
        try {
          judgement = migrated_judgement(read_file(file));
        } catch (const json::exception&) {
          continue;  // a damaged judgement counts as missing
        }
        if (!goes_on_after(file, *judgement)) return;
      }
    };
    Conditions conditions = conditions_of(exercise, compilers);
    std::string name = folder_for(exercise, conditions);
    conditions.tests.clear();
    conditions.sizes.clear();
    for_each_judgement([&](const fs::path& file, const Judgement& judgement) {
      if (!judgement.is_timed() || judgement.timings[0].is_estimate) return true;
      conditions.timed = earlier_pass_marks(folder.root(), exercise, judgement);
      if (lacks_sizes(judgement, read_cbor(file).contains("is_over_budget"), exercise) ||
          !std::ranges::equal(conditions.timed, exercise.timed, {}, &PassMarks::pass,
                              &TimedCase::pass))
        name = folder_for(exercise, conditions);
      return false;
    });
    std::map<fs::path, int> saved;
    for_each_judgement([&](const fs::path& file, const Judgement& judgement) {
      const std::string key = file.filename();
      // A file that was no text is not in its judgement, but its name is.
      HandedIn work{.file = judgement.source.empty()
                                ? fs::path(judgement.request.source).filename().string()
                                : folder.store_text(judgement.source),
                    .judged_in = name + key.substr(std::min(key.find('+'), key.size()))};
      const bool fits =
          !judgement.is_timed() || judgement.timings.size() == conditions.timed.size();
      if (fits && !work.file.empty()) {
        work.judged_in = older_folder(work.judged_in, saved[judgement_name(work)]++);
        save_judgement(folder, work, conditions, judgement);
      }
      folders[exercise.id()] = name;
      return true;
    });
  }
  return folders;
}

RecordedScore recorded_score(double score, double max_score, const std::string& status) {
  RecordedScore recorded{score, max_score};
  if (!status.empty()) read_stored(Json(status), recorded.status);
  return recorded;
}

StudentAttempt migrated_attempt(const json& old, int regrades, const Ledger& ledger) {
  StudentAttempt attempt{.download = printable(old.at("download").get<std::string>()),
                         .time = old.at("time"),
                         .upload = old.at("upload"),
                         .is_late = old.at("is_late"),
                         .is_unreadable = old.at("is_unreadable"),
                         .flags = old.at("flags"),
                         .recorded_sheet = old.at("kept_sheet")};
  for (const char* hours : {"least_hours_late", "most_hours_late", "hours_late"}) {
    if (old.at(hours) >= 0) attempt.statuses.push_back({.hours_late = old[hours].get<double>()});
  }
  for (const auto& [id, one] : old.at("work").items()) {
    HandedIn& work = attempt.work[id] = {one.at("file"), one.at("is_edited"), one.at("doubt")};
    if (!work.file.empty() && ledger.judging_in.contains(id))
      work.judged_in = folder_of_regrade(ledger.judging_in.at(id), regrades);
    if (one.at("kept_score") < 0) continue;
    work.recorded =
        recorded_score(one["kept_score"], one.at("kept_max_score"), one.at("kept_status"));
    work.is_edited = work.recorded->score > 0;
  }
  return attempt;
}

class Migration {
 public:
  explicit Migration(ResultsFolder& folder)
      : folder_(folder), judging_in_(migrate_judgements(folder)) {}

  // A student has one number in all of the folder's states.
  int number_of(const std::string& label) {
    return numbers_.emplace(label, numbers_.size() + 1).first->second;
  }

  Ledger ledger_of(const json& old) {
    Ledger ledger{.course_name = printable(old.at("course_name").get<std::string>()),
                  .course_text = old.at("course_text"),
                  .judging_in = judging_in_,
                  .downloads = old.at("downloads")};
    for (const json& one : old.at("students")) {
      const json& student = one.at("student");
      const std::string label = student.at("name");
      Enrolment& enrolment = ledger.students.emplace_back(
          Enrolment{number_of(label),
                    label,
                    {one.at("new_name") == "" ? label : one["new_name"].get<std::string>(),
                     student.at("platform"), student.at("id")},
                    one.at("aliases")});
      if (one.at("group") != "") enrolment.group = number_of(one["group"]);
      regrades_ = std::max(regrades_, one.at("regrades").get<int>());
      for (const json& attempt : one.at("attempts")) {
        enrolment.attempts.push_back(migrated_attempt(attempt, one["regrades"], ledger));
        enrolment.attempts.back().number = static_cast<int>(enrolment.attempts.size());
      }
    }
    std::ranges::sort(ledger.students, {}, &Enrolment::number);
    for (const json& one : old.at("overrides"))
      ledger.student(number_of(one.at("student")))
          .overrides.push_back({one.at("exercise"), one.at("score"), one.at("reason"),
                                printable(one.at("origin").get<std::string>())});
    assign(ledger, old.at("exercises"));
    return ledger;
  }

  // The first release kept no link from a student to their files. Its result.json has the scores
  // that it gave, whatever a person has done to grades.csv since.
  Reported first_release() {
    Reported reported{.ledger = {.judging_in = judging_in_}};
    std::set<std::string> ids;
    FolderNames names;
    for (GradesRow& row : read_grades_csv(folder_.root() / kGradesFile)) {
      const std::string label = row.cell("student");
      const fs::path place = folder_.root() / "students" / names.take(label);
      const json result = read_result(place);
      StudentAttempt attempt{
          .number = 1,
          .is_late = !row.cell("late").empty(),
          .is_unreadable = row.cell("status") != "graded",
          .recorded_sheet = folder_.store_text(
              fs::exists(place / "sheet.txt") ? read_file(place / "sheet.txt") : label + '\n')};
      if (!row.cell("needs_a_look").empty()) attempt.flags = {row.cell("needs_a_look")};
      if (result.contains("score"))
        row.cells["score"] = attempt.is_unreadable ? "" : result["score"].dump();
      for (auto& [id, cell] : row.cells) {
        if (id.find('/') == std::string::npos) continue;
        ids.insert(id);
        json own = json::object();
        for (const json& one : result["exercises"]) own = one.at("id") == id ? one : own;
        if (!own.empty()) cell = own.at("fault").is_null() ? own.at("score").dump() : "";
        if (const auto score = gradebook::parse_number(cell))
          attempt.work[id] = {.is_edited = *score > 0,
                              .recorded = recorded_score(*score, own.value("max_score", 0.0),
                                                         own.value("status", ""))};
      }
      if (attempt.work.empty()) row.cells["score"] = "";  // so any total is a person's
      reported.standings.push_back(standing_in(row));
      reported.ledger.students.push_back({.number = number_of(label),
                                          .label = label,
                                          .student = {label, Platform::none, row.cell("id")},
                                          .attempts = {attempt}});
    }
    assign(reported.ledger, ids);
    return reported;
  }

  Reported second_release(const json& ledger, const fs::path& grades) {
    Reported reported{.ledger = ledger_of(ledger)};
    for (const Enrolment& one : reported.ledger.students)
      numbers_.emplace(as_read_back(one.label), one.number);
    for (const GradesRow& row :
         fs::exists(grades) ? read_grades_csv(grades) : std::vector<GradesRow>())
      reported.standings.push_back(standing_in(row));
    match_judgements(reported.ledger, reported.standings);
    return reported;
  }

  // Of a file's several judgements, the one counts that gives the score which was reported.
  void match_judgements(Ledger& ledger, const std::vector<Standing>& standings) const {
    for (Exercise exercise : assignment_in(ledger).exercises) {
      for (const Standing& standing : standings) {
        const auto student =
            std::ranges::find(ledger.students, standing.number, &Enrolment::number);
        if (student == ledger.students.end()) continue;
        for (StudentAttempt& attempt : student->attempts) {
          if (!attempt.work.contains(exercise.id())) continue;
          HandedIn& work = attempt.work[exercise.id()];
          const auto nth = [&](int n) {
            return HandedIn{.file = work.file, .judged_in = older_folder(work.judged_in, n)};
          };
          if (work.file.empty() || !fs::exists(folder_.find(judgement_name(nth(1))))) continue;
          for (int n = 0; const auto judgement = find_judgement(folder_, nth(n), exercise); ++n) {
            if (score(exercise, *judgement).score != scores_by_heading(standing)[exercise.id()])
              continue;
            work.judged_in = nth(n).judged_in;
            break;
          }
        }
      }
    }
  }

  Ledger empty() const { return {.judging_in = judging_in_}; }

  Ledger with_counts(Ledger ledger) const {
    ledger.regrades = regrades_;
    ledger.last_number = static_cast<int>(numbers_.size());
    return ledger;
  }

 private:
  Standing standing_in(const GradesRow& row) {
    Standing standing{.number = number_of(row.cell("student")),
                      .label = row.cell("student"),
                      .score = gradebook::parse_number(row.cell("score")),
                      .max_score = gradebook::parse_number(row.cell("max_score")).value_or(0)};
    for (const auto& [id, cell] : row.cells) {
      if (id.find('/') != std::string::npos)
        standing.exercises.push_back({.id = id, .score = gradebook::parse_number(cell)});
    }
    if (!row.cell("adjustments").empty()) standing.adjustments = {row.cell("adjustments")};
    return standing;
  }

  static void assign(Ledger& ledger, const std::set<std::string>& ids) {
    std::vector<std::string> notes;
    update_assignment(ledger, {.includes_electives = true}, {}, notes);
    std::erase_if(ledger.assignment, [&](const Assigned& one) { return !ids.contains(one.id); });
  }

  ResultsFolder& folder_;
  std::map<std::string, std::string> judging_in_;
  std::map<std::string, int> numbers_;
  int regrades_ = 0;
};

}  // namespace

Judgement migrated_judgement(const std::string& bytes) {
  json stored = json::from_cbor(encode_judgement({}));  // for the fields that it did not have
  stored.merge_patch(json::from_cbor(bytes));
  migrate_judgement(stored);
  std::string migrated;
  json::to_cbor(stored, migrated);
  return decode_judgement(migrated);
}

Ledger migrate(ResultsFolder& folder, std::vector<std::string>& notes) {
  const fs::path& out = folder.root();
  notes.push_back(fmt::format(
      "This folder was from an earlier warplab, and {}/ has it as it was. Its results come "
      "from the tests of that time. To hold everyone to today's, run with --regrade.",
      kOldState));
  for (const fs::path& file : sorted_entries(out / ".class/files"))
    folder.write(ResultsFolder::kTexts + file.filename().string(), read_file(file));
  Migration migration(folder);
  const json stored = read_cbor(out / ".class/ledger");
  if (stored.is_null()) {
    const Reported reported = fs::exists(out / kGradesFile) ? migration.first_release()
                                                            : Reported{.ledger = migration.empty()};
    save_reported(folder, 0, reported);
    return migration.with_counts(reported.ledger);
  }
  Ledger ledger = migration.ledger_of(stored);
  const json last = read_cbor(out / ".class/reported");
  if (last.contains("ledger")) {
    const TemporaryFolder scratch;
    if (last.at("grades") != "")
      write_file(scratch.path() / kGradesFile, last["grades"].get<std::string>());
    Reported reported = migration.second_release(last["ledger"], scratch.path() / kGradesFile);
    reported.kept_states = last.at("number");
    reported.changes = last.at("changes");
    reported.written = last.at("ours");
    for (const auto& [name, cell] : last.at("cells").items())
      reported.cells[name] = {cell.at("ours"), cell.at("replaced_in"), cell.at("persons")};
    migration.match_judgements(ledger, reported.standings);
    save_reported(folder, 0, reported);
    for (int state = 1; state <= reported.kept_states; ++state) {
      const fs::path place = out / "history" / std::to_string(state);
      if (const json earlier = read_cbor(place / ".ledger"); !earlier.is_null())
        save_reported(folder, state, migration.second_release(earlier, place / kGradesFile));
    }
  }
  return migration.with_counts(std::move(ledger));
}

void keep_state_before_migration(const fs::path& out) {
  if (fs::exists(out / kOldState / kClassFile)) return;
  std::vector<fs::path> names;
  for (auto entry = fs::recursive_directory_iterator(out); entry != fs::end(entry); ++entry) {
    const fs::path name = entry->path().lexically_relative(out);
    if (name == kOldState || name == ".store") entry.disable_recursion_pending();
    if (entry->is_regular_file() && name != kClassFile && name != ".class-lock")
      names.push_back(name);
  }
  names.emplace_back(kClassFile);  // last, since it shows that the copy is whole
  for (const fs::path& name : names) {
    write_file(out / kOldState / name, read_file(out / name),
               name.string().starts_with("students") ? Flush::later : Flush::now);
    fs::last_write_time(out / kOldState / name, fs::last_write_time(out / name));
  }
}

void remove_migrated_state(const fs::path& out) {
  for (const char* name : {".class", ".records", ".lock"}) fs::remove_all(out / name);
  for (const fs::path& state : sorted_entries(out / "history")) fs::remove(state / ".ledger");
}

}  // namespace warplab
