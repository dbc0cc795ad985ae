// The judgements of a results folder. Those that were made under the same conditions share a
// folder, so a judgement is reused only where its conditions hold.
#pragma once

#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

struct PassMarks {
  std::string size{};
  double pass = 0;
  double zero = 0;
};

// All that a judgement depends on, beside the student's file and the class's settings. Points are
// not among it, nor is the release of warplab.
struct Conditions {
  std::map<std::string, std::uint64_t> tests{};  // the fingerprint of each file's code
  std::vector<std::string> sizes{};
  std::vector<PassMarks> timed{};
  std::string compilers{};
};

// The versions of nvcc and of the host's compiler: today's, or those in their `--version` texts.
std::string describe_compilers();
std::string describe_compilers(const std::string& version_texts);

Conditions conditions_of(const Exercise& exercise, const std::string& compilers);

// Each regrade has a folder of its own, so the judgements that it replaces can be restored.
std::string folder_for(const Exercise& exercise, const Conditions& conditions);
std::string folder_of_regrade(const std::string& folder, int regrade);
bool have_same_conditions(const std::string& folder, const std::string& other_folder);

// Its path in the results folder.
std::filesystem::path judgement_name(const HandedIn& work);

void save_judgement(ResultsFolder& folder, const HandedIn& work, const Conditions& conditions,
                    const Judgement& judgement);

// Replaces the pass marks in `exercise` by the judgement's own. None if it is missing or damaged.
std::optional<Judgement> find_judgement(const ResultsFolder& folder, const HandedIn& work,
                                        Exercise& exercise);

// A judgement is `lacking` if it is missing, or too short for partial credit. It is
// `worth_retrying` if it ended in a fault, or ran with no sandbox and there is one now.
enum class Judged { lacking, worth_retrying, finished };
Judged how_far_judged(const ResultsFolder& folder, const HandedIn& work, const Exercise& exercise,
                      SandboxKind sandbox);

}  // namespace warplab
