#include "grader/teach/gradebook/gradebook.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "grader/teach/gradebook/column_choice.hpp"
#include "grader/teach/gradebook/column_filler.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/encoding.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab::gradebook {
namespace {

constexpr std::uintmax_t kLargestExport = 16 << 20;

std::string read_export(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error || access(file.c_str(), R_OK) != 0) {
    throw UsageError(fmt::format("cannot read it: {}. Check its name and permissions.",
                                 error ? error.message() : "permission denied"));
  }
  if (size > kLargestExport) {
    throw UsageError(fmt::format("it has {} bytes, and the limit is {}. Export fewer columns.",
                                 size, kLargestExport));
  }
  return read_file(file);
}

// Rows that have slipped would put a grade in another column, or hide a student.
void check_shape(const Table& table, const Layout& layout) {
  if (table.unclosed_quote != 0) {
    throw UsageError(fmt::format("a quote in line {} is never closed. Export the file again.",
                                 table.unclosed_quote));
  }
  if (layout.people.empty()) throw UsageError("it lists no students. Export the file again.");
  for (const Person& person : layout.people) {
    const Row& row = *person.row;
    for (std::size_t i = layout.header->cells.size(); i < row.cells.size(); ++i) {
      if (row[i].empty()) continue;
      throw UsageError(fmt::format(
          "line {} has more cells than there are headings. Put quotes around any that holds '{}'.",
          row.line, table.separator));
    }
  }
}

// Calls `use` with the export as UTF-8 or in its own code page, its table and its layout, and its
// wide encoding or null.
template <class Use>
auto with_export(const GradebookOptions& options, const Use& use) {
  try {
    const std::string bytes = read_export(options.file);
    // A byte-order mark converts like any character, so the way back gives the same bytes.
    const char* wide = wide_encoding_of(bytes);
    const std::optional<std::string> text = wide != nullptr ? recode(bytes, wide, "UTF-8") : bytes;
    if (!text || text->find('\0') != std::string::npos)
      throw UsageError("it is not plain text. Export or save it as CSV, not as a workbook.");
    // Commas and colons also stand in names, numbers and times, so they are tried last.
    for (const char separator : {'\t', ';', '|', ',', ':'}) {
      if (text->find(separator) == std::string::npos) continue;
      const Table table = parse_table(*text, separator);
      const std::optional<Layout> layout = recognise_layout(table);
      if (!layout) continue;
      check_shape(table, *layout);
      return use(*text, table, *layout, wide);
    }
    throw UsageError(
        "it is not a Canvas gradebook, a Moodle grading worksheet in points, a Moodle grade export "
        "or a download from Blackboard's Grade Center. Export it again, and keep its headings and "
        "their order.");
  } catch (const UsageError& error) {
    throw UsageError(printable(fmt::format("{}: {}", options.file.string(), error.what())));
  }
}

}  // namespace
}  // namespace warplab::gradebook

namespace warplab {

FilledGradebook fill_gradebook(const GradebookOptions& options, const std::vector<Grade>& grades,
                               CellHistories histories) {
  using namespace gradebook;
  return with_export(options, [&](const std::string& text, const Table& table, const Layout& layout,
                                  const char* wide) {
    ColumnFiller filler(layout, choose_column(layout, options.column),
                        {decimal_mark(table), options.replaces_grades, fingerprint(text)},
                        histories);
    const std::vector<Match> matches = match_students(layout, grades);
    for (std::size_t i = 0; i < grades.size(); ++i) filler.enter(grades[i], matches[i]);
    std::string bytes = apply_edits(text, table.separator, filler.edits());
    if (wide != nullptr) bytes = recode(bytes, "UTF-8", wide).value();
    return FilledGradebook{std::move(bytes), filler.remarks(), std::move(histories),
                           filler.ids_left_alone()};
  });
}

std::vector<Enrolled> read_enrolled(const GradebookOptions& options,
                                    const std::vector<Grade>& grades) {
  using namespace gradebook;
  return with_export(options,
                     [&](const std::string&, const Table&, const Layout& layout, const char*) {
                       std::vector<Enrolled> all;
                       all.reserve(layout.people.size());
                       for (const Person& person : layout.people) {
                         all.push_back({.student = {person.name, layout.platform, person.id},
                                        .logins = person.logins,
                                        .hours_late = person.hours_late});
                       }
                       const std::vector<Match> matches = match_students(layout, grades);
                       for (std::size_t i = 0; i < matches.size(); ++i) {
                         for (const Person* person : matches[i].people) {
                           Enrolled& enrolled = all[person - layout.people.data()];
                           enrolled.grade = i;
                           enrolled.is_in_group = matches[i].is_group;
                         }
                       }
                       return all;
                     });
}

}  // namespace warplab
