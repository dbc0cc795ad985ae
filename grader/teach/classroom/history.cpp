#include "grader/teach/classroom/history.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/teach/classroom/stored_json.hpp"
#include "harness/support/text.hpp"

namespace warplab {

WARPLAB_STORED(ExerciseStanding, id, status, score, cause, advice, sample, file)
WARPLAB_STORED(Standing, number, label, student, folder, late, has_fault, score, max_score,
               exercises, concerns, lateness, adjustments, sandboxes, brief_sheet, digest)
WARPLAB_STORED(Reported, kept_states, changes, written, cells, ids_left_alone, standings, ledger)

namespace {

fs::path state_name(int state) {
  return state == 0 ? ".store/reported.json" : fmt::format("history/{}/.reported.json", state);
}

std::string shown(const Standing& standing) {
  return standing.score ? fmt::format("{}/{}", *standing.score, standing.max_score) : "ungraded";
}

}  // namespace

void save_reported(ResultsFolder& folder, int state, const Reported& reported) {
  folder.write(state_name(state), stored_text(reported, -1));
}

std::optional<Reported> History::load(int state) const {
  const fs::path file = folder_->find(state_name(state));
  if (!fs::exists(file)) return std::nullopt;
  return read_stored_file(
      file, [](const std::string& text) { return Json::parse(text).get<Reported>(); });
}

bool History::was_edited(const std::string& file) const {
  return fs::exists(folder_->find(file)) &&
         (!last_.written.contains(file) ||
          std::ranges::count(last_.written.at(file), fingerprint(read_file(folder_->find(file)))) ==
              0);
}

std::optional<int> History::state_that_had(
    int student, const std::map<std::string, std::optional<double>>& scores) {
  for (int state = last_.kept_states; state > 0; --state) {
    if (!earlier_standings_.contains(state))
      earlier_standings_[state] = load(state).value_or(Reported{}).standings;
    const auto then = std::ranges::find(earlier_standings_[state], student, &Standing::number);
    if (then == earlier_standings_[state].end()) continue;
    for (const auto& [heading, score] : scores_by_heading(*then)) {
      if (scores.contains(heading) && scores.at(heading) == score) return state;
    }
  }
  return std::nullopt;
}

Ledger History::earlier_ledger(int state) const {
  if (was_edited(kGradesFile))
    throw UsageError(
        "grades.csv has been edited. Run once without --restore, so that the edit is kept in "
        "history/.");
  if (const auto earlier = state > 0 ? load(state) : std::nullopt) return earlier->ledger;
  throw UsageError(
      fmt::format("there is no state to restore with the number {}. Name a folder of {}.", state,
                  (folder_->root() / "history").string()));
}

std::string History::describe_changes(const std::vector<Standing>& standings) const {
  std::map<std::string, std::vector<std::string>> lists;
  std::map<int, const Standing*> before;
  for (const Standing& standing : last_.standings) before[standing.number] = &standing;
  for (const Standing& now : standings) {
    const auto found = before.extract(now.number);
    if (!found) {
      lists["New"].push_back(fmt::format("{}: {}", now.label, shown(now)));
      continue;
    }
    const Standing& old = *found.mapped();
    std::vector<std::string> changed;
    for (const ExerciseStanding& exercise : now.exercises) {
      const auto was = std::ranges::find(old.exercises, exercise.id, &ExerciseStanding::id);
      if (was == old.exercises.end() || was->score != exercise.score)
        changed.push_back(exercise.id);
    }
    if (shown(old) == shown(now) && changed.empty()) continue;
    const bool is_lower =
        old.score && (!now.score || *now.score * old.max_score < *old.score * now.max_score - 1e-9);
    lists[is_lower ? "Lowered" : "Otherwise changed"].push_back(
        shown(old) != shown(now)
            ? fmt::format("{}: {} is now {}", now.label, shown(old), shown(now))
            : fmt::format("{}: still {}, but {} changed", now.label, shown(old),
                          fmt::join(changed, " and ")));
  }
  for (const auto& [number, old] : before)
    lists["Dropped"].push_back(fmt::format("{}: was {}", old->label, shown(*old)));
  std::string text;
  for (const auto& [title, lines] : lists)
    text += fmt::format("  {}\n    {}\n", title, fmt::join(lines, "\n    "));
  return text;
}

// The state is saved before the files are replaced, so a run that is killed resumes to the same
// state.
void History::publish(Reported next, const std::map<std::string, std::string>& files) {
  const std::string changes = last_.standings.empty() ? "" : describe_changes(next.standings);
  const auto loses_edit = [&](const char* name) {
    return files.contains(name) && was_edited(name) &&
           read_file(folder_->find(name)) != files.at(name);
  };
  next.kept_states = last_.kept_states;
  next.changes = last_.changes;
  if (!changes.empty() || loses_edit(kGradesFile) || loses_edit("gradebook.csv")) {
    const int state = ++next.kept_states;
    for (const char* file : {kGradesFile, "gradebook.csv", "summary.txt"}) {
      if (fs::exists(folder_->find(file)))
        folder_->write(state_name(state).replace_filename(file), read_file(folder_->find(file)));
    }
    save_reported(*folder_, state, last_);
    next.changes = fmt::format(
        "\nThe latest changes. history/{0} has the files from before, and --restore {0} goes "
        "back\n{1}",
        state, changes.empty() ? "  No score changed.\n" : changes);
    if (loses_edit("gradebook.csv") && last_.written.contains("gradebook.csv"))
      next.changes +=
          "  Your edit of gradebook.csv is only in that folder now. To keep a grade, use "
          "--overrides.\n";
  }
  next.written = last_.written;
  bool replaces_file = false;
  for (const auto& [name, bytes] : files) {
    next.written[name] = {fingerprint(bytes)};
    if (!fs::exists(folder_->find(name)) || read_file(folder_->find(name)) == bytes) continue;
    next.written[name].push_back(fingerprint(read_file(folder_->find(name))));
    replaces_file = true;
  }
  last_ = std::move(next);
  save_reported(*folder_, 0, last_);
  for (const auto& [name, bytes] : files) {
    folder_->write(name, bytes);
    last_.written[name].resize(1);
  }
  if (replaces_file) save_reported(*folder_, 0, last_);
}

}  // namespace warplab
