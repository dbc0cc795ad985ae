#include "simulator/ptx/parser.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "simulator/ptx/lexer.hpp"

namespace warplab::sim::ptx {
namespace {

constexpr int kDeepestNesting = 16;
constexpr std::uint64_t kMostElements = std::uint64_t{1} << 36;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_space_name(std::string_view token) {
  constexpr std::array kSpaces{".reg", ".param", ".global", ".const", ".shared", ".local"};
  return std::find(kSpaces.begin(), kSpaces.end(), token) != kSpaces.end();
}

// 0 if the directive is no type.
std::uint32_t bytes_of_type(std::string_view token) {
  if (token == ".pred" || token == ".f16x2" || token == ".bf16x2") return 4;
  if (token == ".bf16") return 2;
  if (token.size() < 3 || std::string_view("bsuf").find(token[1]) == std::string_view::npos)
    return 0;
  const std::string_view bits = token.substr(2);
  return bits == "8"     ? 1
         : bits == "16"  ? 2
         : bits == "32"  ? 4
         : bits == "64"  ? 8
         : bits == "128" ? 16
                         : 0;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {}

  Module parse_module() {
    while (!in_.peek().empty()) {
      const bool is_extern = in_.take_if(".extern");
      is_visible_ =
          is_extern || in_.take_if(".visible") || in_.take_if(".weak") || in_.take_if(".common");
      top_level(is_extern);
    }
    return std::move(module_);
  }

 private:
  void top_level(bool is_extern) {
    if (is_space_name(in_.peek())) {
      declarations(module_.variables, 0, is_extern);
    } else if (in_.peek() == ".entry" || in_.peek() == ".func") {
      function();
    } else if (in_.take_if(".version") || in_.take_if(".address_size")) {
      in_.take();
    } else if (in_.take_if(".target")) {
      const std::string_view name = in_.take();
      if (name.starts_with("sm_"))
        std::from_chars(name.data() + 3, name.data() + name.size(), module_.architecture);
      while (in_.take_if(",")) in_.take();
    } else if (in_.take_if(".file")) {
      const int number = small_number();
      const std::string_view quoted = in_.take();
      if (quoted.size() < 2) in_.fail("expected a file name");
      module_.files[number] = quoted.substr(1, quoted.size() - 2);
      while (in_.take_if(",")) in_.take();
    } else if (in_.take_if(".section")) {
      skip_past("}");
    } else if (in_.take_if(".pragma")) {
      skip_past(";");
    } else {
      in_.fail("an unknown directive");
    }
  }

  void skip_past(std::string_view end) {
    while (in_.take() != end) {
    }
  }

  Operand number() {
    const bool is_negative = in_.take_if("-");
    std::string_view digits = in_.peek();
    Operand number;
    const char prefix = digits.size() > 2 && digits[0] == '0' ? char(digits[1] | ' ') : '\0';
    int base = digits.size() > 1 && digits[0] == '0' ? 8 : 10;
    if (prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b') {
      base = prefix == 'b' ? 2 : 16;
      digits.remove_prefix(2);
    }
    if (prefix == 'f') number.kind = Operand::Kind::float32;
    if (prefix == 'd') number.kind = Operand::Kind::float64;
    if (digits.ends_with('U')) digits.remove_suffix(1);

    const char* const end = digits.data() + digits.size();
    std::from_chars_result read{};
    if (digits.find('.') != std::string_view::npos) {
      double value = 0;
      read = std::from_chars(digits.data(), end, value);
      number = {.kind = Operand::Kind::float64, .value = std::bit_cast<std::uint64_t>(value)};
    } else {
      read = std::from_chars(digits.data(), end, number.value, base);
    }
    if (read.ec != std::errc() || read.ptr != end) in_.fail("expected a number");
    in_.take();
    if (is_negative && number.kind == Operand::Kind::integer) number.value = 0 - number.value;
    if (is_negative && number.kind == Operand::Kind::float32) number.value ^= 1ULL << 31;
    if (is_negative && number.kind == Operand::Kind::float64) number.value ^= 1ULL << 63;
    return number;
  }

  int small_number() {
    const std::uint64_t value = number().value;
    if (value > 1 << 30) in_.fail("too large a number");
    return static_cast<int>(value);
  }

  Operand list(std::string_view end, int depth) {
    Operand list{.kind = Operand::Kind::list};
    while (!in_.take_if(end)) {
      if (!list.items.empty()) in_.expect(",");
      list.items.push_back(operand(depth + 1));
    }
    return list;
  }

  Operand operand(int depth = 0) {
    if (depth > kDeepestNesting) in_.fail("nested too deeply");
    if (in_.take_if("{")) return list("}", depth);
    if (in_.take_if("(")) return list(")", depth);
    if (in_.take_if("[")) {
      Operand address = list("]", depth);
      if (address.items.size() != 1) return address;  // a texture's coordinates
      address = Operand(address.items[0]);
      address.kind = Operand::Kind::address;
      return address;
    }
    if (in_.peek() == "-" || (!in_.peek().empty() && is_digit(in_.peek()[0]))) return number();
    if (in_.take_if("WARP_SZ")) return {.value = 32};

    Operand name{.kind = Operand::Kind::name, .negated = in_.take_if("!")};
    name.name = in_.take();
    if (name.name == "generic" && in_.take_if("(")) {
      name.name = in_.take();
      in_.expect(")");
    }
    if (in_.take_if("+") || in_.peek() == "-") name.value = number().value;
    if (in_.take_if("|")) return {.kind = Operand::Kind::list, .items = {name, operand(depth + 1)}};
    return name;
  }

  // The directives before a variable's name.
  Variable variable_type() {
    Variable variable;
    variable.space = in_.take().substr(1);
    std::uint32_t vector = 1;
    while (in_.peek().starts_with('.')) {
      const std::string_view directive = in_.take();
      if (directive == ".align") {
        variable.alignment = static_cast<std::uint32_t>(small_number());
      } else if (directive == ".attribute") {
        in_.expect("(");
        variable.is_managed = in_.peek() == ".managed";
        skip_past(")");
      } else if (directive == ".v2" || directive == ".v4") {
        vector = directive == ".v2" ? 2 : 4;
      } else if (directive == ".ptr") {  // what follows describes the target, not the variable
        while (in_.peek().starts_with('.')) {
          if (in_.take() == ".align") number();
        }
      } else if (bytes_of_type(directive) != 0) {
        variable.element_bytes = vector * bytes_of_type(directive);
        variable.is_predicate = directive == ".pred";
      } else {
        in_.fail("the type " + std::string(directive));
      }
    }
    variable.alignment = std::max({variable.alignment, variable.element_bytes, 1U});
    return variable;
  }

  Variable declarator(Variable variable) {
    variable.name = in_.take();
    if (in_.take_if("<")) {
      variable.is_numbered = true;
      number();
      in_.expect(">");
    }
    while (in_.take_if("[")) {
      const std::uint64_t count = in_.peek() == "]" ? 0 : number().value;
      if (count != 0 && variable.elements > kMostElements / count) in_.fail("too large an array");
      variable.elements *= count;
      in_.expect("]");
    }
    if (in_.take_if("=")) {
      Operand initial = operand();
      variable.initial = initial.kind == Operand::Kind::list ? std::move(initial.items)
                                                             : std::vector{std::move(initial)};
      variable.elements = std::max<std::uint64_t>(variable.elements, variable.initial.size());
    }
    return variable;
  }

  void declarations(std::vector<Variable>& into, int scope, bool is_extern) {
    Variable type = variable_type();
    type.scope = scope;
    type.is_extern = is_extern;
    type.is_visible = is_visible_;
    do into.push_back(declarator(type));
    while (in_.take_if(","));
    in_.expect(";");
  }

  std::vector<Variable> parameters() {
    std::vector<Variable> list;
    if (!in_.take_if("(")) return list;
    while (!in_.take_if(")")) {
      if (!list.empty()) in_.expect(",");
      list.push_back(declarator(variable_type()));
    }
    return list;
  }

  void function() {
    Function function;
    function.is_kernel = in_.take() == ".entry";
    function.is_visible = is_visible_;
    function.results = parameters();
    function.name = in_.take();
    function.parameters = parameters();
    while (in_.peek().starts_with('.')) {
      const std::string_view directive = in_.take();
      if (directive == ".noreturn" || directive == ".explicitcluster") continue;
      std::array<std::uint32_t, 3> shape{1, 1, 1};
      for (std::size_t axis = 0; axis == 0 || (axis < shape.size() && in_.take_if(",")); ++axis)
        shape[axis] = static_cast<std::uint32_t>(small_number());
      if (directive == ".maxntid")
        function.most_threads = std::uint64_t{shape[0]} * shape[1] * shape[2];
      if (directive == ".reqnctapercluster") function.cluster_shape = shape;
    }
    if (!in_.take_if(";")) body(function);
    module_.functions.push_back(std::move(function));
  }

  void body(Function& function) {
    in_.expect("{");
    function.has_body = true;
    location_ = -1;
    for (int scope = 0; scope >= 0;) {
      if (in_.take_if("{")) {
        function.parent_scope.push_back(scope);
        scope = static_cast<int>(function.parent_scope.size()) - 1;
      } else if (in_.take_if("}")) {
        scope = function.parent_scope[static_cast<std::size_t>(scope)];
      } else if (in_.take_if(".loc")) {
        location();
      } else if (in_.take_if(".pragma")) {
        skip_past(";");
      } else if (is_space_name(in_.peek())) {
        declarations(function.variables, scope, false);
      } else if (!in_.take_if(";")) {
        statement(function, scope);
      }
    }
  }

  void location() {
    const auto place = [&] { return std::array{small_number(), small_number(), small_number()}; };
    const std::array here = place();
    Location location{here[0], here[1]};
    while (in_.take_if(",")) {
      if (in_.take() != "inlined_at") {
        operand();
      } else if (const auto caller = latest_at_.find(place()); caller != latest_at_.end()) {
        location.inlined_at = caller->second;
      }
    }
    latest_at_[here] = static_cast<int>(module_.locations.size());
    module_.locations.push_back(location);
    // Line 0 marks code that the compiler made up. The last real line is the best guess.
    if (location.line != 0) location_ = latest_at_[here];
  }

  void statement(Function& function, int scope) {
    Instruction instruction;
    instruction.scope = scope;
    instruction.location = location_;
    instruction.line = in_.line();
    if (in_.take_if("@")) instruction.guard = operand();
    std::string_view word = in_.take();
    if (in_.take_if(":")) return label(function, {scope, std::string(word)});

    instruction.opcode = word.substr(0, word.find('.'));
    for (auto dot = word.find('.'); dot != std::string_view::npos; dot = word.find('.')) {
      word.remove_prefix(dot + 1);
      instruction.modifiers.emplace_back(word.substr(0, word.find('.')));
    }
    while (in_.peek().starts_with('.')) instruction.modifiers.emplace_back(in_.take().substr(1));
    instruction.operands = list(";", 0).items;
    function.instructions.push_back(std::move(instruction));
  }

  void label(Function& function, const ScopedName& name) {
    if (in_.take_if(".branchtargets")) {
      function.jump_tables[name] = list(";", 0).items;
    } else if (in_.take_if(".callprototype") || in_.take_if(".calltargets")) {
      skip_past(";");
    } else {
      function.labels[name] = function.instructions.size();
    }
  }

  Lexer in_;
  Module module_;
  bool is_visible_ = false;  // of the declaration that is being read
  int location_ = -1;
  std::map<std::array<int, 3>, int> latest_at_;  // file, line and column
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).parse_module(); }

}  // namespace warplab::sim::ptx
