#include "grader/teach/gradebook/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "grader/teach/gradebook/names.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/user_text.hpp"

namespace warplab::gradebook {
namespace {

std::string tidy_cell(std::string_view bytes) {
  const std::string text = clean_text(std::string(bytes));
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

class TableParser {
 public:
  TableParser(std::string_view source, char separator)
      : source_(source), table_{.separator = separator} {}

  Table parse() && {
    skip("\ufeff");
    while (at_ < source_.size()) {
      Row row{.line = line_};
      do {
        row.cells.push_back(read_cell());
      } while (skip({&table_.separator, 1}));
      skip_line_end();
      if (std::ranges::any_of(row.cells, [](const Cell& cell) { return !cell.text.empty(); })) {
        table_.rows.push_back(std::move(row));
      }
    }
    return std::move(table_);
  }

 private:
  bool skip(std::string_view expected) {
    if (!source_.substr(at_).starts_with(expected)) return false;
    at_ += expected.size();
    return true;
  }

  bool skip_line_end() {
    const bool is_there = skip("\r\n") || skip("\n") || skip("\r");
    if (is_there) ++line_;
    return is_there;
  }

  std::string read_quoted() {
    const std::size_t first_line = line_;
    std::string bytes;
    while (at_ < source_.size()) {
      if (skip("\"\"")) {
        bytes += '"';
      } else if (skip("\"")) {
        return bytes;
      } else {
        bytes += skip_line_end() ? '\n' : source_[at_++];
      }
    }
    table_.unclosed_quote = first_line;
    return bytes;
  }

  Cell read_cell() {
    const std::size_t begin = at_;
    at_ = std::min(source_.find_first_not_of(' ', at_), source_.size());
    std::string bytes = skip("\"") ? read_quoted() : "";
    const std::string ends{table_.separator, '\r', '\n'};
    const std::size_t end = std::min(source_.find_first_of(ends, at_), source_.size());
    bytes += source_.substr(at_, end - at_);
    at_ = end;
    return {tidy_cell(bytes), begin, end};
  }

  std::string_view source_;
  Table table_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Table parse_table(std::string_view source, char separator) {
  return TableParser(source, separator).parse();
}

Table parse_titled_table(const std::string& text, std::string_view heading,
                         const std::string& name) {
  for (const char separator : {'\t', ';', ','}) {
    Table table = parse_table(text, separator);
    const auto header = std::ranges::find_if(table.rows, [&](const Row& row) {
      return std::ranges::any_of(row.cells,
                                 [&](const Cell& cell) { return squash(cell.text) == heading; });
    });
    if (header == table.rows.end()) continue;
    if (table.unclosed_quote != 0)
      throw UsageError(fmt::format("{}:{}: a quote is never closed.", name, table.unclosed_quote));
    table.rows.erase(table.rows.begin(), header);
    return table;
  }
  throw UsageError(fmt::format("{}:1: no column has the heading '{}'.", name, heading));
}

std::string revised(std::string_view source, const Table& table, const Revision& revision) {
  std::string result;
  std::size_t copied = 0;
  for (const Row& row : table.rows) {
    result += source.substr(copied, row.cells.front().begin - copied);
    copied = row.cells.back().end;
    if (revision.dropped_rows.contains(&row)) {
      copied = std::min(source.find_first_not_of("\r\n", copied), source.size());
      continue;
    }
    bool is_first = true;
    for (std::size_t i = 0;; ++i) {
      const auto edit = revision.cells.lower_bound({&row, i});
      const bool has_edit_ahead = edit != revision.cells.end() && edit->first.first == &row;
      if (i >= row.cells.size() && !has_edit_ahead) break;
      if (revision.dropped_columns.contains(i)) continue;
      if (!std::exchange(is_first, false)) result += table.separator;
      const Cell cell = i < row.cells.size() ? row.cells[i] : Cell{};
      const std::string_view old = source.substr(cell.begin, cell.end - cell.begin);
      if (!has_edit_ahead || edit->first.second != i) {
        result += old;
      } else if (old.starts_with('"') || edit->second.find(table.separator) != std::string::npos) {
        result += '"' + edit->second + '"';
      } else {
        result += edit->second;
      }
    }
  }
  return result.append(source.substr(copied));
}

}  // namespace warplab::gradebook
