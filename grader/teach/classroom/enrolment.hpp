// Adds downloads to a ledger, and finds the student whom a person means.
#pragma once

#include "grader/grading/intake/submissions.hpp"
#include "grader/teach/classroom/ledger.hpp"
#include "grader/teach/gradebook/gradebook.hpp"

namespace warplab {

// What has been added before adds nothing. With `only`, other students are passed over.
void add_download(Ledger& ledger, StoredFiles& files, const std::filesystem::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises, const std::string& only = "");

// With the gradebook, if there is one: it knows e-mail addresses, groups, and those with no work.
class StudentFinder {
 public:
  StudentFinder(Ledger& ledger, const GradebookOptions& gradebook);

  // By name, id or login. Adds a student whom only the gradebook has. Throws UsageError, which
  // starts with `where`, unless it is exactly one.
  Enrolment& find(const std::string& name, const std::string& where);

  // Books what a Moodle worksheet says: how late each last attempt is, and who is in which group.
  void note_worksheet();

 private:
  std::string author_for(const Enrolled& person) const {
    return person.grade ? authors_[*person.grade] : "";
  }
  Enrolment& enrolment_of(const Enrolled& person);

  Ledger& ledger_;
  std::vector<std::string> authors_;  // those with attempts, as Enrolled::grade counts them
  std::vector<Enrolled> enrolled_;
};

}  // namespace warplab
