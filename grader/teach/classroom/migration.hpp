// The only code that knows how earlier releases stored a results folder. Both wrote format 1. The
// first kept only grades and judgements, and the second added a ledger in .class/.
#pragma once

#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

// Writes the folder's files, judgements and history in today's form, and returns its ledger. No
// file of the earlier release is touched.
Ledger migrate(ResultsFolder& folder, std::vector<std::string>& notes);

// To be called before and after the migrated state is committed.
void keep_state_before_migration(const std::filesystem::path& out);
void remove_migrated_state(const std::filesystem::path& out);

// An earlier release's stored judgement, in a form that earns the same score.
Judgement migrated_judgement(const std::string& bytes);

}  // namespace warplab
