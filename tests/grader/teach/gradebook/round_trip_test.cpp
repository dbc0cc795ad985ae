// Writes a random export twice, without the grades and with them. Filling one must give the other.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "harness/support/encoding.hpp"
#include "tests/grader/teach/gradebook/exports.hpp"

namespace warplab {
namespace {

class RandomExport {
 public:
  explicit RandomExport(unsigned seed) : random_(seed) {
    if (pick(2) == 0) add_row({"Grades of the autumn term"});
    const bool is_canvas = pick(2) == 0;
    if (is_canvas) foreign_columns_ = {3, 5};
    const std::string maximum = fmt::format("50{}00", mark_);
    if (is_canvas) {
      add_row({"Student", "ID", "Section", "Notes", "Lab 3 (71)", "Final Score"});
      add_row({"    Points Possible", "", "", "", maximum, "(read only)"});
    } else {
      add_row({"Identifiant", "Nom complet", "Statut", "Groupe", "Note", "Note maximale"});
    }
    for (int id = 1, count = 1 + pick(8); id <= count; ++id) {
      const std::string name = fmt::format("Étudiant, {}", static_cast<char>('a' + id));
      std::vector<std::string> cells{name, std::to_string(id), noise(), noise(), "", noise()};
      if (!is_canvas)
        cells = {fmt::format("Participant{}", id), name, noise(), noise(), "", maximum};
      const int score = pick(101);
      const int fate = pick(4);
      if (fate == 0) grades.push_back(scored(name, std::nullopt));
      if (fate == 1) grades.push_back(scored(name, score));
      if (fate == 2) {
        grades.push_back(scored(name, score, is_canvas ? Platform::canvas : Platform::moodle,
                                std::to_string(id)));
      }
      const std::string half = score % 2 == 0 ? "" : std::string{mark_, '5'};
      add_row(cells, fate == 1 || fate == 2 ? std::to_string(score / 2) + half : "");
    }
    std::ranges::shuffle(grades, random_);
    const bool has_mark = encoding_ != "WINDOWS-1252" && pick(2) == 0;
    const std::size_t cut = pick(2) * line_end_.size();
    for (std::string* text : {&before, &unfilled, &after}) {
      text->resize(text->size() - cut);
      if (has_mark) text->insert(0, "\ufeff");
      *text = recode(*text, "UTF-8", encoding_.c_str()).value();
    }
  }

  std::string before, unfilled, after;  // the last two as uploads, without the foreign columns
  std::vector<Grade> grades;

 private:
  int pick(std::size_t count) { return static_cast<int>(random_() % count); }

  std::string one_of(const std::vector<std::string>& choices) {
    return choices[pick(choices.size())];
  }

  std::string noise() {
    std::string text = "z";
    for (int i = pick(6); i > 0; --i)
      text += one_of({",", ";", "\t", "\"", "\n", "\r\n", " ", "€", "ß", "=1"});
    return text;
  }

  std::string quoted(const std::string& cell) const {
    const bool must = cell.find_first_of(separator_ + "\"\r\n") != std::string::npos;
    return must || quotes_all_ ? '"' + replace_all(cell, "\"", "\"\"") + '"' : cell;
  }

  void add_row(const std::vector<std::string>& cells, const std::string& grade = "") {
    constexpr std::size_t kGradeColumn = 4;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string start = i > 0 ? separator_ : "";
      before += start + quoted(cells[i]);
      if (foreign_columns_.contains(i)) continue;
      unfilled += start + quoted(cells[i]);
      after += start + quoted(i == kGradeColumn && !grade.empty() ? grade : cells[i]);
    }
    for (std::string* text : {&before, &unfilled, &after}) *text += line_end_;
  }

  std::set<std::size_t> foreign_columns_;
  std::mt19937 random_;
  std::string separator_ = one_of({",", ";", "\t"});
  std::string line_end_ = one_of({"\n", "\r\n", "\r"});
  std::string encoding_ = one_of({"UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"});
  char mark_ = pick(2) == 0 ? '.' : ',';
  bool quotes_all_ = pick(2) == 0;
};

TEST(GradebookRoundTrip, ChangesTheGradesDropsForeignColumnsAndKeepsEveryOtherByte) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const RandomExport sample(seed);
    ASSERT_EQ(filled(sample.before, {}).bytes, sample.unfilled);
    ASSERT_EQ(filled(sample.before, sample.grades).bytes, sample.after);
    ASSERT_EQ(filled(sample.after, sample.grades).bytes, sample.after);
  }
}

TEST(GradebookRoundTrip, KeepsOrRefusesADamagedFile) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = RandomExport(seed).unfilled;
    for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    bytes.resize(bytes.size() - random() % 20);
    try {
      // A damaged heading can make its column a foreign one.
      const FilledGradebook result = filled(bytes, {});
      ASSERT_TRUE(result.bytes == bytes || !result.revision.dropped_columns.empty()) << seed;
    } catch (const UsageError& error) {
      ASSERT_TRUE(has_text(error.what(), "export.csv: ")) << seed;
    }
  }
}

}  // namespace
}  // namespace warplab
