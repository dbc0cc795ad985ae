#include "simulator/model/data_flow.hpp"

#include <array>

namespace warplab::sim {
namespace {

// What a register's value was computed from.
struct Ancestry {
  bool has_own_index = false;
  bool has_data = false;
  std::uint64_t loads = 0;  // a bit for each load, which distant ones share

  void add(const Ancestry& other) {
    has_own_index |= other.has_own_index;
    has_data |= other.has_data;
    loads |= other.loads;
  }
};

class DependenceTracer {
 public:
  explicit DependenceTracer(const std::vector<BasicBlock>& blocks)
      : blocks_(blocks), of_blocks_(blocks.size()) {}

  std::vector<Dependence> trace() {
    for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
      read(index);
      // A second round of a loop sees what the first left in the registers.
      for (const std::uint32_t head : blocks_[index].successors) {
        for (std::uint32_t inside = head; inside <= index; ++inside) read(inside);
      }
    }
    std::vector<Dependence> all;
    for (const std::vector<Dependence>& own : of_blocks_)
      all.insert(all.end(), own.begin(), own.end());
    return all;
  }

 private:
  void read(std::uint32_t index) {
    of_blocks_[index].clear();
    unsigned load_number = 7 * index;
    for (const MachineInstruction& instruction : blocks_[index].instructions) {
      Ancestry value{.has_own_index = instruction.reads_own_index};
      for (const SourceRegister& source : instruction.sources) value.add(registers_[source.number]);
      Dependence depends{value.has_own_index, value.has_data};
      if (instruction.is_one_of({"LDG", "LD", "ATOMG", "ATOM"})) {
        const std::uint64_t own_bit = std::uint64_t{1} << load_number++ % 64;
        depends.address_on_data = value.has_data;
        depends.on_itself = (value.loads & own_bit) != 0;
        value.loads |= own_bit;
        value.has_data |= value.has_own_index;
      }
      value.has_data |= instruction.is_one_of({"LDS", "LDSM", "LDL", "ATOMS", "TEX", "TLD"}) ||
                        instruction.product_columns() > 0;
      for (const unsigned result : instruction.results) {
        if (!instruction.is_predicated) registers_[result] = {};
        registers_[result].add(value);
      }
      depends.on_data = value.has_data;
      of_blocks_[index].push_back(depends);
    }
  }

  const std::vector<BasicBlock>& blocks_;
  std::vector<std::vector<Dependence>> of_blocks_;
  std::array<Ancestry, kRegisterNumbers> registers_{};
};

}  // namespace

std::vector<Dependence> trace_dependences(const std::vector<BasicBlock>& blocks) {
  return DependenceTracer(blocks).trace();
}

}  // namespace warplab::sim
