#include "grader/teach/gradebook/gradebook.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "grader/teach/gradebook/column_choice.hpp"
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

}  // namespace

Export::Export(const Options& options) : replaces_grades_(options.replaces_grades) {
  try {
    read(options.file);
    check_shape(table_, layout_);
    column_ = choose_column(layout_, options.column);
    maximum_of(column_);
  } catch (const UsageError& error) {
    throw UsageError(printable(fmt::format("{}: {}", options.file.string(), error.what())));
  }
}

void Export::read(const fs::path& file) {
  text_ = read_export(file);
  // A byte-order mark converts like any character, so the way back gives the same bytes.
  wide_encoding_ = wide_encoding_of(text_);
  const auto text = wide_encoding_ != nullptr ? recode(text_, wide_encoding_, "UTF-8") : text_;
  if (!text || text->find('\0') != std::string::npos)
    throw UsageError("it is not plain text. Export or save it as CSV, not as a workbook.");
  text_ = *text;
  // Commas and colons also stand in names, numbers and times, so they are tried last.
  for (const char separator : {'\t', ';', '|', ',', ':'}) {
    if (text_.find(separator) == std::string::npos) continue;
    table_ = parse_table(text_, separator);
    if (std::optional<Layout> layout = recognise_layout(table_)) {
      layout_ = std::move(*layout);
      return;
    }
  }
  throw UsageError(
      "it is not a Canvas gradebook, a Moodle grading worksheet in points, a Moodle grade export "
      "or a download from Blackboard's Grade Center. Export it again, and keep its headings and "
      "their order.");
}

Filled Export::fill(const std::vector<Grade>& grades, CellHistories histories) const {
  Filled filled = fill_column(layout_, column_, grades,
                              {decimal_mark(table_), replaces_grades_, fingerprint(text_)},
                              std::move(histories));
  filled.bytes = revised(text_, table_, filled.revision);
  if (wide_encoding_ != nullptr)
    filled.bytes = recode(filled.bytes, "UTF-8", wide_encoding_).value();
  return filled;
}

}  // namespace warplab::gradebook
