// Separated values that remember where each cell stands, so that one can change and no other byte.
#pragma once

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

struct Edit {
  const Row* row;
  std::size_t column;
  std::string text;  // on one line, and with no quote
};

Table parse_table(std::string_view source, char separator);

// At most one edit for each cell.
std::string apply_edits(std::string_view source, char separator, std::vector<Edit> edits);

}  // namespace warplab::gradebook
