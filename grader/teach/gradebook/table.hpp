// Separated values that remember where each cell stands, so that one can change and no other byte.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::gradebook {

struct Cell {
  std::string text{};     // UTF-8, without quotes or the spaces around it
  std::size_t begin = 0;  // its bytes in the source, with the quotes
  std::size_t end = 0;
};

struct Row {
  std::vector<Cell> cells{};
  std::size_t line = 0;

  // Empty past the row's end, since spreadsheets drop empty cells there.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? cells[column].text : std::string_view();
  }
};

struct Table {
  std::vector<Row> rows{};  // without the empty ones
  char separator = ',';
  std::size_t unclosed_quote = 0;  // its line, or 0
};

Table parse_table(std::string_view source, char separator);

// For a table that a person has saved: its rows from the one that has this heading on, with the
// separator that gives such a row. Throws UsageError, which starts with the name and the line.
Table parse_titled_table(const std::string& text, std::string_view heading,
                         const std::string& name);

// Changes to the source of a table. All of its other bytes stay.
struct Revision {
  std::map<std::pair<const Row*, std::size_t>, std::string> cells{};  // on one line, with no quote
  std::set<std::size_t> dropped_columns{};
  std::set<const Row*> dropped_rows{};
};

std::string revised(std::string_view source, const Table& table, const Revision& revision);

}  // namespace warplab::gradebook
