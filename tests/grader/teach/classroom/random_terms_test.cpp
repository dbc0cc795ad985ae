// Plays random terms through `grader class`, and compares every grade with a plain model of the
// rules.
#include <random>

#include "tests/grader/teach/classroom/term.hpp"

namespace warplab {
namespace {

// The assignment is add and grid_stride. Each has `correct` points for being right, and 2 for
// speed.
const std::array<std::string, 2> kExercises{"add", "grid_stride"};
constexpr std::size_t kTotal = 2;  // in place of an exercise
constexpr int kStudents = 4;

enum class Quality { missing, broken, slow, fast };

struct ModelStudent {
  std::array<Quality, 2> files{};
  bool is_late = false;
  std::vector<std::tuple<std::string, std::size_t, double>> overrides{};  // origin, exercise, score
};

struct ModelClass {
  std::map<std::string, ModelStudent> students{};
  int correct = 3;
  int percent_off = 10;

  std::string course_file() const {
    return fmt::format(
        "exercises: [add, grid_stride]\nlate: {{percent_per_day: {1}}}\npoints:\n"
        "  add: {{correct: {0}, fast: 2}}\n  grid_stride: {{correct: {0}, fast: 2}}\n",
        correct, percent_off);
  }

  // Those of the exercises, and then the total.
  std::array<double, 3> cells_of(const ModelStudent& student) const {
    std::array<double, 3> cells{};
    for (std::size_t i = 0; i <= kTotal; ++i) {
      if (i == kTotal) {
        cells[i] =
            rounded_points((cells[0] + cells[1]) * (student.is_late ? 1 - percent_off / 100.0 : 1));
      } else if (student.files[i] >= Quality::slow) {
        cells[i] = correct + (student.files[i] == Quality::fast ? 2 : 0);
      }
      for (const auto& [origin, exercise, score] : student.overrides) {
        if (exercise == i) cells[i] = score;
      }
    }
    return cells;
  }

  std::string grades() const {
    std::string text;
    for (const auto& [name, student] : students) {
      const auto cells = cells_of(student);
      text += fmt::format("{} {} {} {}/{}\n", name, cells[0], cells[1], cells[2], 2 * correct + 4);
    }
    return text;
  }
};

class RandomTerm : public Term, public testing::WithParamInterface<unsigned> {
 protected:
  int pick(std::size_t count) { return static_cast<int>(random_() % count); }

  std::string any_student() {
    return std::next(model.students.begin(), pick(model.students.size()))->first;
  }

  Words hand_in() {
    const std::string download = fmt::format("download{}", ++uploads_);
    const std::map<std::string, ModelStudent> before = model.students;
    std::string name;
    for (int id = pick(kStudents); id < kStudents; id += 1 + pick(kStudents)) {
      name = fmt::format("student{:c}", 'a' + id);
      ModelStudent& student = model.students[name];
      student.is_late = pick(3) == 0;
      const std::size_t first = pick(2);
      for (std::size_t i = first; i < (pick(2) == 0 ? first + 1 : kTotal); ++i) {
        const std::map<Quality, std::string> texts =
            i == 0 ? std::map<Quality, std::string>{{Quality::broken, broken},
                                                    {Quality::slow, slow_add},
                                                    {Quality::fast, right_add}}
                   : std::map<Quality, std::string>{
                         {Quality::broken, broken},
                         {Quality::fast, of_course("labs/01_indexing/reference/grid_stride.cu")}};
        const auto& [quality, text] = *std::next(texts.begin(), pick(texts.size()));
        student.files.at(i) = quality;
        put(fmt::format("{}/{}{}_{}_{}_{}.cu", download, name, student.is_late ? "_LATE" : "",
                        101 + id, 9000 + ++uploads_, kExercises.at(i)),
            text);
      }
    }
    if (before.empty() || pick(4) != 0) return {download};
    const ModelStudent taken = model.students[name];
    model.students = before;
    model.students[name] = taken;
    return {download, "--student", name};
  }

  Words give_overrides() {
    const std::string file = fmt::format("overrides{}.csv", pick(2));
    for (auto& [name, student] : model.students)
      std::erase_if(student.overrides, [&](const auto& one) { return std::get<0>(one) == file; });
    const std::string name = any_student();
    const std::size_t exercise = pick(3);
    const double score = pick(7) / 2.0;
    model.students[name].overrides.emplace_back(file, exercise, score);
    put(file, fmt::format("student,exercise,score,reason\n{},{},{},Request {}\n", name,
                          exercise == kTotal ? "" : kExercises.at(exercise), score, ++uploads_));
    return {"--overrides", file};
  }

  // No two edits give one score, so that the file never looks like an older copy.
  Words edit_grades() {
    const std::string name = any_student();
    const std::size_t exercise = pick(3);
    const double score = rounded_points(0.01 + 0.07 * ++edits_);
    model.students[name].overrides.emplace_back("grades.csv", exercise, score);
    std::string text = "student,score,max_score,lab01/add,lab01/grid_stride\n";
    for (GradesRow& row : read_grades_csv(folder.path() / "r/grades.csv")) {
      if (row.cell("student") == name)
        row.cells[exercise == kTotal ? "score" : "lab01/" + kExercises.at(exercise)] =
            fmt::to_string(score);
      text +=
          fmt::format("{},{},{},{},{}\n", row.cell("student"), row.cell("score"),
                      row.cell("max_score"), row.cell("lab01/add"), row.cell("lab01/grid_stride"));
    }
    put("r/grades.csv", text);
    return {};
  }

  Words change_course() {
    model.correct = 1 + pick(5);
    model.percent_off = 10 * (1 + pick(3));
    put("term.yaml", model.course_file());
    return {"--course", "term.yaml"};
  }

  Words restore() {
    if (kept_.empty()) return {};
    const int state = pick(kept_.size());
    model = kept_[state];
    return {"--restore", std::to_string(state + 1)};
  }

  Words any_command() {
    switch (pick(10)) {
      case 0:
        return give_overrides();
      case 1:
        return edit_grades();
      case 2:
        return change_course();
      case 3:
        return {"--student", any_student()};
      case 4:
        return {"--regrade"};
      case 5:
      case 6:
        return restore();
      default:
        return hand_in();
    }
  }

  std::string reported_grades() const {
    std::string text;
    for (const GradesRow& row : read_grades_csv(folder.path() / "r/grades.csv"))
      text += fmt::format("{} {} {} {}/{}\n", row.cell("student"), row.cell("lab01/add"),
                          row.cell("lab01/grid_stride"), row.cell("score"), row.cell("max_score"));
    return text;
  }

  // A run that changes a grade must keep the state before.
  void expect_published(const ModelClass& expected) {
    ASSERT_EQ(reported_grades(), expected.grades());
    const std::size_t states = sorted_entries(folder.path() / "r/history").size();
    EXPECT_TRUE(states > kept_.size() || published.students.empty() ||
                published.grades() == expected.grades());
    if (states > kept_.size()) kept_.push_back(published);
    ASSERT_EQ(states, kept_.size());
    published = expected;
  }

  ModelClass model;
  ModelClass published;

 private:
  std::mt19937 random_{GetParam()};
  std::vector<ModelClass> kept_;
  int uploads_ = 0;
  int edits_ = 0;
};

TEST_P(RandomTerm, NoCommandChangesAGradeThatItWasNotAskedTo) {
  const Words course = change_course();
  grade({hand_in().at(0), "--out", "r", course[0], course[1]});
  expect_published(model);
  for (int step = 0; step < 40 && !HasFailure(); ++step) {
    Words words = any_command();
    if (pick(3) == 0) words.insert(words.end(), {"--exercise", kExercises.at(pick(2))});
    SCOPED_TRACE(fmt::format("step {}: {}", step, testing::PrintToString(words)));
    words.insert(words.end(), {"--out", "r"});
    if (pick(5) == 0) {
      Words dry = words;
      dry.emplace_back("--dry-run");
      const auto files = files_in("r");
      EXPECT_EQ(has_text(grade(dry), "No score would change") ? published.grades() : model.grades(),
                model.grades());
      EXPECT_EQ(files_in("r"), files);
    }
    if (pick(3) == 0) {
      // A run that is killed has taken all of its input, or none.
      run(command(words), Seconds{0.002 * (1 + pick(60))});
      grade({"--out", "r"});
      expect_published(reported_grades() == model.grades() ? model : published);
    }
    grade(words);
    expect_published(model);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomTerm, testing::Values(1, 2, 3));

}  // namespace
}  // namespace warplab
