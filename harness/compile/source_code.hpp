#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

// The source without its comments and white space.
std::string bare_code(std::string_view source);

// The same, with one space wherever it had either.
std::string on_one_line(std::string_view source);

// The source's statements, with @ for every name that an author chooses. Renaming, comments,
// spacing, braces, strings, `const` and includes do not change the shape.
std::vector<std::string> shape_of(std::string_view source);

// Whether two C++ sources differ only in comments and white space.
bool is_same_code(std::string_view a, std::string_view b);

// The line that launches the kernel, or else the file's only launch, or else 0.
int launch_line(std::string_view source, std::string_view kernel);

// Whether the name stands in the code, outside its comments.
bool mentions(std::string_view source, std::string_view name);

// The first line on which the name stands in the code, or 0.
int first_mention(std::string_view source, std::string_view name);

// The functions that the source defines outside all braces, such as a kernel or main. Each
// has the number of commas among its parameters, as in "add/3".
std::vector<std::string> functions_defined_in(std::string_view source);

struct Definition {
  std::string name;
  std::string_view heading;  // from its first word to the end of its parameters
  std::string_view body;     // with its braces
};

// The same functions, with their places in the source.
std::vector<Definition> definitions_in(std::string_view source);

struct Setting {
  std::string name;
  std::string value;  // on one line
};

// Whether with_settings() finds a value of the name to replace.
bool sets_value_of(std::string_view source, const std::string& name);

// Replaces the value in each `#define NAME value` or `constexpr T NAME = value;`. If there is none,
// it defines a macro. Line numbers do not change.
std::string with_settings(std::string source, const std::vector<Setting>& settings);

}  // namespace warplab
