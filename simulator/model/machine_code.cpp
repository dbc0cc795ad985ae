#include "simulator/model/machine_code.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

namespace warplab::sim {
namespace {

constexpr unsigned kFirstPredicate = 2 * kGeneralRegisters;

std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(" ;,)\""));
}

std::uint64_t number_at(std::string_view text, int base) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// Since Volta, these bits of an instruction's second word hold its schedule. NVIDIA does not
// document them; Jia and others describe them in "Dissecting the NVIDIA Volta GPU Architecture"
// (2018).
void read_schedule(std::uint64_t word, MachineInstruction& instruction) {
  instruction.stall_cycles = std::max(static_cast<unsigned>(word >> 41 & 15), 1U);
  instruction.yields = (word >> 45 & 1) == 0;
  instruction.result_scoreboard = std::min(static_cast<unsigned>(word >> 46 & 7), kScoreboards);
  instruction.operand_scoreboard = std::min(static_cast<unsigned>(word >> 49 & 7), kScoreboards);
  instruction.waits_for = static_cast<unsigned>(word >> 52 & 63);
}

// The register whose name starts the text, after any sign. RZ and PT are constants, and give none.
std::optional<unsigned> register_at(std::string_view text) {
  constexpr std::pair<std::string_view, unsigned> kFiles[]{
      {"R", 0}, {"UR", kGeneralRegisters}, {"P", kFirstPredicate}, {"UP", kFirstPredicate + 16}};
  text.remove_prefix(std::min(text.find_first_not_of("-|!~@"), text.size()));
  for (const auto& [letters, first] : kFiles) {
    if (!text.starts_with(letters) || text.find_first_of("0123456789") != letters.size()) continue;
    const std::uint64_t number = first + number_at(text.substr(letters.size()), 10);
    return number < kRegisterNumbers ? std::optional<unsigned>(number) : std::nullopt;
  }
  return std::nullopt;
}

unsigned registers_of_result(const MachineInstruction& instruction) {
  if (instruction.opcode().ends_with("MMA")) return std::max(instruction.product_columns() / 2, 4U);
  if (instruction.has("WIDE") || instruction.is_one_of({"DFMA", "DMUL", "DADD"})) return 2;
  return std::clamp(instruction.access_bytes() / 4, 1U, 4U);
}

// The results come first: one register at most, and the predicates beside it. So the results of
// "IADD3 R2, P2, R2, 0x40, RZ" are R2 and P2. Only a load of 256 bits names two registers.
void read_results(std::string_view& operands, MachineInstruction& instruction) {
  if (instruction.is_one_of({"BRA", "BRX", "BAR", "CALL", "RET", "WARPSYNC"})) return;
  const bool only_tests = instruction.opcode().ends_with("SETP") || instruction.opcode() == "PLOP3";
  bool has_register = only_tests;
  for (unsigned count = 0; count < 2 && !operands.empty(); ++count) {
    const bool is_predicate = operands.starts_with('P') || operands.starts_with("UP");
    const bool is_register = operands.starts_with('R') || operands.starts_with("UR");
    if (!is_predicate && (!is_register || std::exchange(has_register, !instruction.has("256"))))
      return;
    if (const std::optional<unsigned> first = register_at(operands)) {
      for (unsigned i = 0; i < (is_predicate ? 1 : registers_of_result(instruction)); ++i)
        instruction.results.push_back(std::min(*first + i, kRegisterNumbers - 1));
    }
    operands = after(operands, ", ");
  }
}

void read_sources(std::string_view operands, MachineInstruction& instruction) {
  for (unsigned place = 0; !operands.empty(); ++place, operands = after(operands, ", ")) {
    const std::string_view word = first_word(operands);
    if (const auto number = register_at(word))
      instruction.sources.push_back({place, *number, word.ends_with(".reuse")});
    for (std::size_t at = 0; (at = word.find_first_of("[+", at)) != std::string_view::npos;) {
      if (const auto number = register_at(word.substr(++at)))
        instruction.sources.push_back({.operand = place, .number = *number, .is_in_address = true});
    }
    if (const std::size_t at = word.rfind("0x"); at != std::string_view::npos)
      instruction.literal = static_cast<std::uint32_t>(number_at(word.substr(at + 2), 16));
    instruction.reads_own_index |=
        word.starts_with("SR_TID") || word.starts_with("SR_CTAID") || word.starts_with("SR_LANEID");
  }
}

// One section of the listing. It has a kernel with its device functions or, if several files were
// linked, just one of those functions.
struct Section {
  KernelCode code;
  std::map<std::string_view, std::uint32_t> labels;
  std::vector<std::pair<std::size_t, std::string_view>> jumps;  // from an instruction to a label
  std::string_view function;
  std::uint32_t ptx_line = 0;
  bool starts_function = true;

  void read(std::string_view line) {
    if (line.starts_with("//## File")) {
      ptx_line = static_cast<std::uint32_t>(number_at(after(line, ", line "), 10));
    } else if (line.starts_with("/* 0x") && !code.empty()) {
      read_schedule(number_at(after(line, "0x"), 16), code.back());
    } else if (line.starts_with("/*")) {
      read_instruction(without_indent(after(line, "*/")));
    } else if (line.ends_with(':')) {
      line.remove_suffix(1);
      labels[line] = static_cast<std::uint32_t>(code.size());
      if (line.starts_with('.') || line.starts_with("$__internal")) return;
      starts_function = true;
      function = line.substr(line.rfind('$') + 1);
    }
  }

  void read_instruction(std::string_view text) {
    text = text.substr(0, text.find(';'));
    MachineInstruction instruction{.function = std::string(function),
                                   .ptx_line = ptx_line,
                                   .is_predicated = text.starts_with('@'),
                                   .starts_function = std::exchange(starts_function, false)};
    const std::optional<unsigned> guard = register_at(text);
    if (instruction.is_predicated) text = without_indent(after(text, " "));
    instruction.mnemonic = first_word(text);
    std::string_view operands = after(text, " ");
    instruction.closes_group = operands.find("gsb0") != std::string_view::npos;
    instruction.has_thread_count =
        instruction.opcode() == "BAR" && !instruction.has("RED") && !after(operands, ", ").empty();
    read_results(operands, instruction);
    read_sources(operands, instruction);
    if (instruction.is_predicated && guard) instruction.sources.push_back({.number = *guard});
    if (instruction.opcode() == "CALL") {
      jumps.emplace_back(code.size(), first_word(after(text, "`(")));
      instruction.callee = jumps.back().second;
    } else if (instruction.is_one_of({"BRA", "BRX"})) {
      // The branch's condition can also be an operand.
      instruction.is_predicated |=
          instruction.opcode() == "BRA" && text.find(", `(") != std::string_view::npos;
      for (auto at = text.find(".L_"); at != std::string_view::npos; at = text.find(".L_", at + 1))
        jumps.emplace_back(code.size(), first_word(text.substr(at)));
    }
    code.push_back(std::move(instruction));
  }
};

using Sections = std::map<std::string_view, Section>;

// The section of that name, followed by those that its code calls.
KernelCode with_callees(const Sections& sections, std::string_view name) {
  Section whole;
  std::vector<std::string_view> wanted{name};
  for (std::size_t next = 0; next < wanted.size(); ++next) {
    const Section& part = sections.at(wanted[next]);
    const auto offset = static_cast<std::uint32_t>(whole.code.size());
    whole.code.insert(whole.code.end(), part.code.begin(), part.code.end());
    for (const auto& [label, place] : part.labels) whole.labels[label] = offset + place;
    for (const auto& [from, label] : part.jumps) {
      whole.jumps.emplace_back(offset + from, label);
      if (sections.contains(label) && std::ranges::count(wanted, label) == 0)
        wanted.push_back(label);
    }
  }
  for (const auto& [from, label] : whole.jumps) {
    const auto to = whole.labels.find(label);
    if (to != whole.labels.end() && to->second < whole.code.size())
      whole.code[from].targets.push_back(to->second);
  }
  return std::move(whole.code);
}

}  // namespace

bool MachineInstruction::is_one_of(std::initializer_list<std::string_view> opcodes) const {
  return std::ranges::find(opcodes, opcode()) != opcodes.end();
}

bool MachineInstruction::has(std::string_view modifier) const {
  for (std::string_view rest = after(mnemonic, "."); !rest.empty(); rest = after(rest, ".")) {
    if (rest.substr(0, rest.find('.')) == modifier) return true;
  }
  return false;
}

unsigned MachineInstruction::access_bytes() const {
  if (is_one_of({"LDSM", "STSM"})) return has("4") ? 16 : has("2") ? 8 : 4;
  if (is_one_of({"SYNCS", "ARRIVES"})) return 8;
  if (has("U8") || has("S8")) return 1;
  if (has("U16") || has("S16")) return 2;
  if (has("256")) return 32;
  if (has("128") || has("F32x4") || has("F16x8") || has("BF16x8")) return 16;
  return has("64") || has("F32x2") || has("F16x4") || has("BF16x4") ? 8 : 4;
}

unsigned MachineInstruction::product_columns() const {
  return opcode().ends_with("GMMA") ? static_cast<unsigned>(number_at(after(mnemonic, ".64x"), 10))
                                    : 0;
}

MachineCode parse_listing(std::string_view listing) {
  Sections sections;
  Section* section = nullptr;
  for (; !listing.empty(); listing = after(listing, "\n")) {
    const std::string_view line = without_indent(listing.substr(0, listing.find('\n')));
    if (line.starts_with(".section\t")) {
      section = &sections[first_word(after(line, ".text."))];
    } else if (section != nullptr) {
      section->read(line);
    }
  }
  MachineCode kernels;
  for (const auto& [name, own] : sections) {
    if (own.ptx_line != 0 && !own.code.empty())
      kernels[std::string(name)] = with_callees(sections, name);
  }
  return kernels;
}

}  // namespace warplab::sim
