#include "grader/author/mutation.hpp"

#include <regex>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

struct Rule {
  const char* kind;
  std::regex pattern;
  const char* replacement;
};

const std::vector<Rule>& rules() {
  // Text in which brackets are balanced, two deep.
  static const std::string balanced = R"((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)";
  static const std::string comparison = R"(\bif \((?=[^;]* [<>]=? ))" + balanced + R"(\))";
  static const std::string leaves = R"( (?:return|continue|break)\b)";
  static const std::vector<Rule> all{
      {"barrier", std::regex(R"(\b__(syncthreads|syncwarp|threadfence)\(\);)"), "{}"},
      {"guard", std::regex(comparison + "(?=" + leaves + ")"), "if (false)"},
      {"guard", std::regex(comparison + "(?!" + leaves + ")"), "if (true)"},
      {"index", std::regex(R"(\bsize_t (\w+ = [^;]*blockIdx))"), "int $1"},
      {"index", std::regex(R"(\b(?:size_t|int|unsigned) (\w+ = [^;]*blockIdx))"),
       "unsigned short $1"},
      {"bound", std::regex(" < "), " <= "},
      {"bound", std::regex(" < "), " + 1 < "},
      {"bound", std::regex(" <= "), " < "},
      {"bound", std::regex(" >= "), " > "},
      {"bound", std::regex(" > "), " >= "},
      {"rounding", std::regex(R"(\(([^()]+) \+ ([^()+]+) - 1\) / )"), "($1) / "},
      {"rounding", std::regex(R"(\(([\w.]+) \+ ([\w.]+) - 1\) / \2\b)"),
       "size_t(ceilf($1 / float($2)))"},
  };
  return all;
}

// The rules expect a space after `if`, and around the signs of a comparison in a condition.
std::string with_usual_spaces(std::string code) {
  static const std::regex keyword(R"(\b(if|for|while)\()");
  static const std::regex comparison(R"(([\w)\]])(<=|>=|<|>)([\w(]))");
  static const std::regex condition(R"(\b(if|for|while) \()");
  code = std::regex_replace(code, keyword, "$1 (");
  const bool has_brackets_of_a_type = code.find("_cast<") != std::string::npos ||
                                      code.find("<<<") != std::string::npos ||
                                      code.find(">(") != std::string::npos;
  return std::regex_search(code, condition) && !has_brackets_of_a_type
             ? std::regex_replace(code, comparison, "$1 $2 $3")
             : code;
}

// A change to these lines would be no mistake of the kinds above, or would not compile.
bool is_left_alone(const std::string& code) {
  static const std::regex pattern(R"(^\s*#|static_assert|constexpr|template|")");
  return std::regex_search(code, pattern);
}

}  // namespace

std::vector<Mutation> mutations_of(const std::string& source) {
  std::vector<Mutation> mutations;
  int number = 0;
  for (const std::string& line : split_lines(source)) {
    ++number;
    const std::string code = with_usual_spaces(line.substr(0, line.find("//")));
    if (is_left_alone(code)) continue;
    for (const Rule& rule : rules()) {
      for (std::sregex_iterator match(code.begin(), code.end(), rule.pattern), end; match != end;
           ++match) {
        mutations.push_back({rule.kind, number,
                             code.substr(0, match->position()) + match->format(rule.replacement) +
                                 match->suffix().str()});
      }
    }
  }
  return mutations;
}

std::string with_mutation(const std::string& source, const Mutation& mutation) {
  std::string text;
  int number = 0;
  for (const std::string& line : split_lines(source))
    text += (++number == mutation.line ? mutation.text : line) + '\n';
  return text;
}

}  // namespace warplab
