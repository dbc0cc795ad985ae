#include "grader/study/diagnosis.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr int kBusyPercent = 20;
constexpr int kOldestArchitectureOfCuda12 = 50;

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Diagnosis diagnose_toolkit(const MachineFacts& facts) {
  if (facts.toolkit == 0) {
    return {"toolkit", Health::broken,
            fmt::format("{} does not run. Put the nvcc of CUDA {} on PATH or, in a checkout, "
                        "delete build/ and run ./grade, which installs one.",
                        facts.nvcc, facts.runtime_major)};
  }
  if (facts.toolkit / 1000 != facts.runtime_major) {
    return {"toolkit", Health::broken,
            fmt::format("{} is CUDA {}, but warplab was built for CUDA {}. Delete build/ and run "
                        "./grade, or install the warplab that matches.",
                        facts.nvcc, version_text(facts.toolkit), facts.runtime_major)};
  }
  return {"toolkit", Health::good,
          fmt::format("CUDA {}, {}", version_text(facts.toolkit), facts.nvcc)};
}

Diagnosis diagnose_compiler(const MachineFacts& facts) {
  if (facts.build_problem.empty())
    return {"host compiler", Health::good, facts.host_compiler + " builds a kernel with nvcc"};
  return {"host compiler", Health::broken,
          fmt::format("{} and nvcc do not build a kernel: {} Install g++-12, delete build/, and "
                      "run: CXX=g++-12 ./grade",
                      facts.host_compiler, facts.build_problem)};
}

Diagnosis diagnose_disassembler(const MachineFacts& facts) {
  if (!facts.nvdisasm.empty()) return {"nvdisasm", Health::good, facts.nvdisasm};
  return {"nvdisasm", Health::limited,
          "There is none, so no time is modelled or explained, and speed is graded only on a GPU. "
          "Put the "
          "toolkit's on PATH or, in a checkout, delete .tools/nvdisasm and run ./grade."};
}

Diagnosis diagnose_driver(const MachineFacts& facts) {
  if (facts.driver == 0) {
    return {"driver", Health::limited,
            "There is no NVIDIA driver, so the simulator grades. If you have a card, install its "
            "driver: under WSL on Windows itself, and in Docker pass --gpus all."};
  }
  // Within a major version, a newer toolkit's machine code runs on an older driver.
  if (facts.driver / 1000 < facts.toolkit / 1000) {
    return {"driver", Health::limited,
            fmt::format("The toolkit, CUDA {}, is newer than the driver, which runs up to CUDA {}. "
                        "So the simulator grades. Update the driver{}.",
                        version_text(facts.toolkit), version_text(facts.driver),
                        facts.driver >= 12000
                            ? fmt::format(", or build again with the nvcc of CUDA {} in CUDACXX",
                                          facts.driver / 1000)
                            : "")};
  }
  return {"driver", Health::good, fmt::format("runs up to CUDA {}", version_text(facts.driver))};
}

Diagnosis diagnose_card(const MachineFacts& facts) {
  const std::optional<CardStatus>& card = facts.card;
  if (card && card->architecture != 0 && card->architecture < facts.oldest_architecture) {
    return {"card", Health::limited,
            fmt::format("The {} is too old for CUDA {}, so the simulator grades.{}", card->name,
                        version_text(facts.toolkit),
                        card->architecture >= kOldestArchitectureOfCuda12
                            ? " CUDA 12 supports it: build again with that nvcc in CUDACXX."
                            : " No toolkit that warplab can use supports it.")};
  }
  if (!facts.card_problem.empty()) {
    return {"card", Health::limited,
            fmt::format("None is usable, so times are modelled: {}.", facts.card_problem)};
  }
  if (card &&
      (card->busy_percent >= kBusyPercent || 2 * card->used_mebibytes > card->total_mebibytes)) {
    return {
        "card", Health::limited,
        fmt::format("The {} is busy: {}% of its time, and {} of {} MiB. Times will be noisy. Close "
                    "what nvidia-smi lists, choose another card with CUDA_VISIBLE_DEVICES, or pass "
                    "--backend sim.",
                    card->name, card->busy_percent, card->used_mebibytes, card->total_mebibytes)};
  }
  return {"card", Health::good,
          card ? card->name + ", idle" : "usable; without nvidia-smi, its load is unknown"};
}

Diagnosis diagnose_sandbox(const MachineFacts& facts) {
  if (facts.sandbox_problem.empty()) return {"sandbox", Health::good, facts.sandbox};
  return {"sandbox", Health::limited,
          "Only `grader class` and --submission need one, and " + facts.sandbox_problem};
}

}  // namespace

std::optional<CardStatus> parse_card_status(const std::string& line) {
  const std::vector<std::string> fields = split_lines(replace_all(line, ", ", "\n"));
  if (fields.size() != 5) return std::nullopt;
  // A field that the card does not report reads "[N/A]", and becomes 0.
  const auto number = [&](std::size_t i, double scale) {
    return static_cast<int>(std::lround(scale * std::strtod(fields[i].c_str(), nullptr)));
  };
  return CardStatus{fields[0], number(1, 10), number(2, 1), number(3, 1), number(4, 1)};
}

std::vector<Diagnosis> diagnose(const MachineFacts& facts) {
  std::vector<Diagnosis> diagnoses{diagnose_toolkit(facts)};
  if (facts.toolkit != 0) diagnoses.push_back(diagnose_compiler(facts));
  diagnoses.insert(diagnoses.end(), {diagnose_disassembler(facts), diagnose_driver(facts),
                                     diagnose_card(facts), diagnose_sandbox(facts)});
  return diagnoses;
}

}  // namespace warplab
