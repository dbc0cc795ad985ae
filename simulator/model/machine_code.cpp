#include "simulator/model/machine_code.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace warplab::sim {
namespace {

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
  instruction.scoreboard = std::min(static_cast<unsigned>(word >> 46 & 7), kScoreboards);
  instruction.waits_for = static_cast<unsigned>(word >> 52 & 63);
}

// "FFMA R4, -R2.reuse, c[0x0][0x210], R4 ;" has two.
std::vector<SourceRegister> sources_of(std::string_view text) {
  std::vector<SourceRegister> sources;
  text = after(text.substr(0, text.find(';')), ", ");
  for (unsigned operand = 0; !text.empty(); ++operand, text = after(text, ", ")) {
    std::string_view word = first_word(text);
    word.remove_prefix(std::min(word.find_first_not_of("-|"), word.size()));
    if (word.starts_with('R') && !word.starts_with("RZ"))
      sources.push_back({operand, static_cast<unsigned>(number_at(word.substr(1), 10)),
                         word.ends_with(".reuse")});
  }
  return sources;
}

class KernelReader {
 public:
  void read(std::string_view line) {
    if (line.starts_with("//## File")) {
      ptx_line_ = static_cast<std::uint32_t>(number_at(after(line, ", line "), 10));
    } else if (line.starts_with("/* 0x") && !code_.empty()) {
      read_schedule(number_at(after(line, "0x"), 16), code_.back());
    } else if (line.starts_with("/*")) {
      read_instruction(without_indent(after(line, "*/")));
    } else if (line.ends_with(':')) {
      labels_[line.substr(0, line.size() - 1)] = static_cast<std::uint32_t>(code_.size());
      starts_function_ |= !line.starts_with('.') && !line.starts_with("$__internal");
    }
  }

  // Empty if the listing has no PTX lines.
  KernelCode finish() {
    for (const auto& [from, label] : jumps_) {
      const auto to = labels_.find(label);
      if (to != labels_.end() && to->second < code_.size())
        code_[from].targets.push_back(to->second);
    }
    return ptx_line_ == 0 ? KernelCode() : std::move(code_);
  }

 private:
  void read_instruction(std::string_view text) {
    MachineInstruction instruction{.ptx_line = ptx_line_,
                                   .is_predicated = text.starts_with('@'),
                                   .starts_function = std::exchange(starts_function_, false)};
    if (instruction.is_predicated) text = without_indent(after(text, " "));
    instruction.mnemonic = first_word(text);
    instruction.sources = sources_of(text);
    if (instruction.opcode() == "CALL") {
      jumps_.emplace_back(code_.size(), first_word(after(text, "`(")));
      instruction.callee = jumps_.back().second;
    } else if (instruction.opcode() == "BRA" || instruction.opcode() == "BRX") {
      // The branch's condition can also be an operand.
      instruction.is_predicated |=
          instruction.opcode() == "BRA" && text.find(", `(") != std::string_view::npos;
      for (auto at = text.find(".L_"); at != std::string_view::npos; at = text.find(".L_", at + 1))
        jumps_.emplace_back(code_.size(), first_word(text.substr(at)));
    }
    code_.push_back(std::move(instruction));
  }

  KernelCode code_;
  std::map<std::string_view, std::uint32_t> labels_;
  std::vector<std::pair<std::size_t, std::string_view>> jumps_;
  std::uint32_t ptx_line_ = 0;
  bool starts_function_ = true;
};

}  // namespace

bool MachineInstruction::has(std::string_view modifier) const {
  for (std::string_view rest = after(mnemonic, "."); !rest.empty(); rest = after(rest, ".")) {
    if (rest.substr(0, rest.find('.')) == modifier) return true;
  }
  return false;
}

MachineCode parse_listing(std::string_view listing) {
  std::map<std::string_view, KernelReader> readers;
  KernelReader* reader = nullptr;
  for (; !listing.empty(); listing = after(listing, "\n")) {
    const std::string_view line = without_indent(listing.substr(0, listing.find('\n')));
    if (line.starts_with(".section\t")) {
      reader = &readers[first_word(after(line, ".text."))];
    } else if (reader != nullptr) {
      reader->read(line);
    }
  }
  MachineCode kernels;
  for (auto& [name, kernel] : readers) {
    if (KernelCode code = kernel.finish(); !code.empty())
      kernels[std::string(name)] = std::move(code);
  }
  return kernels;
}

}  // namespace warplab::sim
