#include "grader/teach/gradebook/table.hpp"

#include <algorithm>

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

std::string apply_edits(std::string_view source, char separator, std::vector<Edit> edits) {
  std::ranges::sort(edits, {},
                    [](const Edit& edit) { return std::pair(edit.row->line, edit.column); });
  std::string result;
  std::size_t copied = 0;
  const Edit* last = nullptr;
  for (const Edit& edit : edits) {
    const std::vector<Cell>& cells = edit.row->cells;
    const bool exists = edit.column < cells.size();
    const Cell cell = exists ? cells[edit.column] : Cell{"", cells.back().end, cells.back().end};
    result += source.substr(copied, cell.begin - copied);
    const std::size_t filled = last != nullptr && last->row == edit.row ? last->column + 1 : 0;
    if (!exists) result.append(edit.column + 1 - std::max(cells.size(), filled), separator);
    last = &edit;
    const bool is_quoted = source.substr(cell.begin, cell.end - cell.begin).starts_with('"') ||
                           edit.text.find(separator) != std::string::npos;
    result += is_quoted ? '"' + edit.text + '"' : edit.text;
    copied = cell.end;
  }
  return result.append(source.substr(copied));
}

}  // namespace warplab::gradebook
