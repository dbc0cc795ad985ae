#include "harness/compile/source_code.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The length of the string literal that starts the text.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

bool is_word_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Words, string literals and single signs, without comments and white space.
std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = source.find(end, 2);
    source.remove_prefix(at == std::string_view::npos ? source.size() : at + end.size());
  };
  while (!source.empty()) {
    if (source.starts_with("//")) {
      skip_past("\n");
    } else if (source.starts_with("/*")) {
      skip_past("*/");
    } else {
      const std::size_t word = std::ranges::find_if_not(source, is_word_part) - source.begin();
      const std::size_t length =
          source[0] == '"' ? literal_length(source) : std::max<std::size_t>(word, 1);
      if (std::isspace(static_cast<unsigned char>(source[0])) == 0)
        tokens.push_back(source.substr(0, length));
      source.remove_prefix(length);
    }
  }
  return tokens;
}

// Whether an author could have chosen another word for this one.
bool is_chosen_name(std::string_view token) {
  static const std::set<std::string_view> fixed{
      "auto",     "blockDim", "blockIdx", "bool",   "break",     "case",     "char",
      "continue", "do",       "double",   "else",   "float",     "for",      "gridDim",
      "if",       "int",      "long",     "return", "short",     "sizeof",   "struct",
      "switch",   "template", "unsigned", "void",   "threadIdx", "warpSize", "while"};
  return is_word_part(token[0]) && std::isdigit(static_cast<unsigned char>(token[0])) == 0 &&
         !token.starts_with("__") && !fixed.contains(token);
}

// Returns whether the line defines the name.
bool set_in_line(std::string& line, const Setting& setting) {
  const std::vector<std::string_view> tokens = tokens_of(line);
  const auto name = std::ranges::find(tokens, setting.name);
  if (name == tokens.end()) return false;
  const auto after = [&](auto token) { return token->data() + token->size() - line.data(); };
  if (name - tokens.begin() == 2 && tokens[0] == "#" && tokens[1] == "define") {
    line = line.substr(0, after(name)) + ' ' + setting.value;
    return true;
  }
  const bool is_constant = std::any_of(tokens.begin(), name, [](std::string_view token) {
    return token == "constexpr" || token == "const";
  });
  const bool has_value = tokens.end() - name > 2 && name[1] == "=" && name[2] != "=";
  if (!is_constant || !has_value) return false;
  int depth = 0;
  const auto end = std::find_if(name, tokens.end(), [&](std::string_view token) {
    depth += token == "(" || token == "{" ? 1 : token == ")" || token == "}" ? -1 : 0;
    return depth == 0 && (token == ";" || token == ",");
  });
  if (end == tokens.end()) return false;
  line = line.substr(0, after(name + 1)) + ' ' + setting.value + line.substr(after(end) - 1);
  return true;
}

}  // namespace

std::string bare_code(std::string_view source) {
  std::string code;
  for (const std::string_view token : tokens_of(source)) code += token;
  return code;
}

std::string on_one_line(std::string_view source) {
  std::string line;
  const char* last_end = nullptr;
  for (const std::string_view token : tokens_of(source)) {
    if (last_end != nullptr && token.data() != last_end) line += ' ';
    line += token;
    last_end = token.data() + token.size();
  }
  return line;
}

std::vector<std::string> shape_of(std::string_view source) {
  std::vector<std::string> shape;
  std::string statement;
  const std::vector<std::string_view> tokens = tokens_of(source);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token == "#" && i + 1 < tokens.size() && tokens[i + 1] == "include") {
      const char* const line_end = std::find(token.data(), source.data() + source.size(), '\n');
      while (i + 1 < tokens.size() && tokens[i + 1].data() < line_end) ++i;
    } else if (token == ";" || token == "{" || token == "}") {
      if (!statement.empty()) shape.push_back(std::exchange(statement, ""));
    } else if (token != "const" && token != "__restrict__" && token != "\\") {
      statement += is_chosen_name(token) ? "@" : token.starts_with('"') ? "\"" : token;
    }
  }
  return shape;
}

bool is_same_code(std::string_view a, std::string_view b) { return bare_code(a) == bare_code(b); }

int launch_line(std::string_view source, std::string_view kernel) {
  std::vector<int> launches;
  int number = 0;
  for (const std::string& line : split_lines(source)) {
    ++number;
    const std::string code = bare_code(line);
    if (code.find("<<<") == std::string::npos) continue;
    if (code.find(std::string(kernel) + '<') != std::string::npos) return number;
    launches.push_back(number);
  }
  return launches.size() == 1 ? launches[0] : 0;
}

int first_mention(std::string_view source, std::string_view name) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  const auto token = std::ranges::find(tokens, name);
  if (token == tokens.end()) return 0;
  return 1 + static_cast<int>(std::count(source.data(), token->data(), '\n'));
}

bool mentions(std::string_view source, std::string_view name) {
  return first_mention(source, name) > 0;
}

std::vector<Definition> definitions_in(std::string_view source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  std::vector<Definition> definitions;
  const char* start = nullptr;  // of the declaration that is being read
  const char* directive_end = source.data();
  const char* body = nullptr;
  std::string_view name;  // before the last parenthesis
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token == "#" && token.data() >= directive_end) {
      std::size_t end = source.find('\n', token.data() - source.data());
      while (end != std::string_view::npos && source[end - 1] == '\\')
        end = source.find('\n', end + 1);
      directive_end = source.data() + std::min(end, source.size());
    }
    if (token.data() < directive_end) continue;
    if (start == nullptr) start = token.data();
    if (depth == 0 && token == "(" && i > 0) name = tokens[i - 1];
    if (depth == 0 && token == "{" && i > 0 && tokens[i - 1] == ")") {
      body = token.data();
      definitions.push_back({std::string(name),
                             {start, tokens[i - 1].data() + 1},
                             source.substr(body - source.data())});
    }
    depth += token == "(" || token == "{" ? 1 : token == ")" || token == "}" ? -1 : 0;
    if (depth != 0 || (token != "}" && token != ";")) continue;
    if (body != nullptr) definitions.back().body = {body, token.data() + 1};
    start = body = nullptr;
  }
  return definitions;
}

std::vector<std::string> functions_defined_in(std::string_view source) {
  std::vector<std::string> names;
  for (const Definition& definition : definitions_in(source)) {
    const std::string heading = bare_code(definition.heading);
    names.push_back(
        definition.name + '/' +
        std::to_string(std::ranges::count(
            heading.substr(std::min(heading.rfind(definition.name + '('), heading.size())), ',')));
  }
  return names;
}

std::string with_settings(std::string source, const std::vector<Setting>& settings) {
  if (settings.empty()) return source;
  std::vector<std::string> lines = split_lines(source);
  source.clear();
  for (const Setting& setting : settings) {
    bool is_set = false;
    for (std::string& line : lines) is_set = set_in_line(line, setting) || is_set;
    if (!is_set) source += "#define " + setting.name + ' ' + setting.value + '\n';
  }
  if (!source.empty()) source += "#line 1\n";
  for (const std::string& line : lines) source += line + '\n';
  return source;
}

bool sets_value_of(std::string_view source, const std::string& name) {
  std::vector<std::string> lines = split_lines(source);
  return std::ranges::any_of(lines, [&](std::string& line) {
    return set_in_line(line, {name, ""});
  });
}

}  // namespace warplab
