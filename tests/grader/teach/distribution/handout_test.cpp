#include "grader/teach/distribution/handout.hpp"

#include <nlohmann/json.hpp>
#include <regex>

#include "harness/compile/compiled_solution.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/support/errors.hpp"
#include "tests/grader/teach/distribution/small_course.hpp"

namespace warplab {
namespace {

using Handout = SmallCourse;

TEST_F(Handout, GradesAsTheFullCourseDoes) {
  const fs::path handout = here() / "for students";
  expect_exit(0, "Wrote", grader({"handout", handout}, course()));
  EXPECT_NE(fs::status(handout / "grade").permissions() & fs::perms::owner_exec, fs::perms::none);
  EXPECT_TRUE(has_text(read_file(handout / "AGENTS.md"), "do not solve the exercises"));

  // The naive rung is slow, so that its explanation draws on the reference's counters too.
  write_file(here() / "work" / exercise().file_name(), read_file(exercise().naive()));
  const auto graded_by = [&](const fs::path& copy) {
    expect_exit(0, "slow",
                grader({"--submission", "work", "--no-sandbox", "--backend", "sim", "--seed", "7",
                        "--json", "sheet.json"},
                       copy));
    return nlohmann::json::parse(read_file(here() / "sheet.json"));
  };
  const nlohmann::json report = graded_by(handout);
  EXPECT_EQ(report.at("basis"), "modelled");
  EXPECT_EQ(report, graded_by(course()));

  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"--solutions"}, {"verify"}, {"handout", "again"}}) {
    expect_exit(2, "this is the students' copy", grader(command, handout));
  }

  // What CUDA 12.0 and an sm_75 card need.
  const Exercise handed_out = load_course(handout).front().exercises.front();
  for (const fs::path& file : sorted_entries(compiled_folder(handed_out))) {
    const std::string text = read_file(file);
    EXPECT_TRUE(has_text(text, file.extension() == ".ptx" ? "\n.version 8.0\n" : ".incbin"));
    EXPECT_FALSE(has_text(text, "__cudaGetKernel"));
    EXPECT_FALSE(has_text(text, "threadIdx"));
  }
  const auto built_for = [&](int architecture) {
    return build_course_library(handed_out, handed_out.reference(), architecture);
  };
  EXPECT_TRUE(has_text(read_file(built_for(75)), ".target sm_75"));
  EXPECT_TRUE(has_text(message_of<MachineFault>([&] { built_for(70); }), "--backend sim"));
  for (const fs::path& file : sorted_entries(compiled_folder(handed_out))) {
    if (file.extension() == ".s") fs::remove(file);
  }
  EXPECT_TRUE(has_text(message_of<MachineFault>([&] { built_for(80); }), "kind of processor"));
}

TEST_F(Handout, HasHostCodeForTheOtherProcessorThatNamesTheSameKernels) {
  const fs::path& compiler = installation().cross_compiler;
  if (compiler.empty()) GTEST_SKIP() << "there is no compiler for " << kOtherProcessor;
  write_file(exercise().reference(),
             "namespace {\n__global__ void unnamed(float* x) { *x = 1; }\n}\n"
             "void start(float* x) { unnamed<<<1, 1>>>(x); }\n" +
                 read_file(exercise().reference()));
  const auto files = compile_solution(exercise(), exercise().reference());
  const fs::path folder = compiled_folder(exercise());
  const std::string& assembly = files.at(folder / ("add." + std::string(kOtherProcessor) + ".s"));
  const std::string& ptx = files.at(folder / "add.sm_90.ptx");
  const std::regex entry(R"(\.entry (\w+))");
  int kernels = 0;
  for (std::sregex_iterator match(ptx.begin(), ptx.end(), entry), end; match != end; ++match) {
    EXPECT_TRUE(has_text(assembly, '"' + match->str(1) + '"'));
    ++kernels;
  }
  EXPECT_EQ(kernels, 2);
  write_file(here() / "launch.s", assembly);
  write_file(here() / "kernels.fatbin", "stands in for the kernels");
  const Completed assembled =
      run({.arguments = {compiler, "-c", "launch.s"}, .folder = here()}, Seconds{60});
  EXPECT_TRUE(assembled.ending.succeeded()) << assembled.output;
  EXPECT_TRUE(has_text(read_file(here() / "launch.o"), "stands in for the kernels"));
}

TEST_F(Handout, CarriesNoProgramsThatWouldRunOnlyHere) {
  expect_exit(2, "scripts/archive", grader({"handout", "new", "--prebuilt"}, course()));
  EXPECT_FALSE(fs::exists(here() / "new"));
}

TEST_F(Handout, LeavesTheInstructorsAnswersBehind) {
  const std::string answer = std::string("the instructor's") + " answer";
  const fs::path lab = exercise().lab_folder;
  for (const fs::path& file :
       {lab / exercise().file_name(), exercise().reference(), exercise().naive(), lab / "try.cu",
        lab / "notes.md", lab / "skeleton/add.cu.bak", lab / "tests/mine.cu", course() / "add.cu",
        course() / "docs/answers.md", course() / "examples/add.cu"}) {
    write_file(file, answer);
  }
  const FileSet files = handout_sources(course(), load_course(course()));
  for (const auto& [path, file] : files) {
    EXPECT_EQ(file.contents.find(answer), std::string::npos) << path;
  }
  EXPECT_EQ(files.at("labs/01_indexing/add.cu").contents, read_file(exercise().skeleton()));
  EXPECT_EQ(files.at("labs/01_indexing/skeleton/add.cu").contents,
            read_file(exercise().skeleton()));
}

TEST_F(Handout, NeverOverwrites) {
  write_file(here() / "taken/add.cu", "work");
  expect_exit(2, "not an empty folder", grader({"handout", "taken"}, course()));
  expect_exit(2, "not an empty folder", grader({"handout", "taken/add.cu"}, course()));
  expect_exit(2, "not a folder", grader({"handout", "taken/add.cu/below"}, course()));
  expect_exit(2, "no such lab", grader({"handout", "new", "--lab", "9"}, course()));
  EXPECT_EQ(read_file(here() / "taken/add.cu"), "work");
  EXPECT_EQ(sorted_entries(here() / "taken").size(), 1U);
  EXPECT_FALSE(fs::exists(here() / "new"));
}

TEST_F(Handout, WritesNothingIfASolutionDoesNotCompile) {
  for (const fs::path& file : compared_solutions(exercise())) write_file(file, "#error unfinished");
  expect_exit(2, "unfinished", grader({"handout", "new"}, course()));
  EXPECT_FALSE(fs::exists(here() / "new"));
}

TEST(WholeHandout, PointsAtNothingThatItLacks) {
  const fs::path& course = installation().course;
  const TemporaryFolder folder;
  const FileSet files = handout_sources(course, load_course(course));
  write_new_folder(folder.path(), files);
  const std::regex link(R"(\]\(([^):#]+)[)#])");
  int links = 0;
  for (const auto& [path, file] : files) {
    if (path.extension() != ".md") continue;
    const std::string& page = file.contents;
    for (std::sregex_iterator at(page.begin(), page.end(), link), end; at != end; ++at, ++links) {
      EXPECT_TRUE(fs::exists(folder.path() / path.parent_path() / at->str(1))) << path << at->str();
    }
    for (const char* absent : {"solutions/", "examples/", "selftest", "--solutions", "<!-- only"}) {
      EXPECT_EQ(page.find(absent), std::string::npos) << path << " names " << absent;
    }
  }
  EXPECT_GT(links, 10);
}

TEST(WholeHandout, TakesItsLabsAndPointsFromACourseFileButNoName) {
  const TemporaryFolder folder;
  const Selection selection{.course_file = folder.path() / "term.yaml"};
  write_file(
      selection.course_file,
      "labs: [1]\nexercises: [sum, scan]\npoints: {add: 7.5}\npartial_credit: true\ncard: t4\n"
      "late: {extensions: [{student: student_b, days: 2}]}\n");
  const std::vector<Lab> labs = labs_to_distribute(selection, "");
  FileSet files = handout_sources(installation().course, labs);
  files.merge(term_files(selection, labs));
  EXPECT_FALSE(has_text(files.at(kHandedOutTerms).contents, "student_b"));
  EXPECT_FALSE(files.contains("labs/03_reduction/tree.cu"));
  EXPECT_FALSE(files.contains("labs/03_reduction/tests/tree_test.cpp"));
  write_new_folder(folder.path() / "copy", files);

  std::string found;
  for (const Exercise& exercise : select_exercises(load_course(folder.path() / "copy"), {})) {
    found += exercise.name + ' ';
    EXPECT_TRUE(exercise.gives_partial_credit);
  }
  EXPECT_EQ(found, "add grid_stride brighten sum scan ");
  EXPECT_EQ(load_exercise(folder.path() / "copy", "lab01/add").points(), 7.5);
  EXPECT_EQ(handed_out_terms(folder.path() / "copy").card, "t4");
}

// Or the students' copy would not build.
TEST(WholeHandout, HoldsEveryKindOfFileThatTheToolsAreMadeOf) {
  const fs::path& course = installation().course;
  const FileSet files = tool_files(course);
  for (const char* name : {"cards", "cmake", "grader", "harness", "scripts", "simulator"}) {
    for (const auto& entry : fs::recursive_directory_iterator(course / name)) {
      const std::string file = entry.path().filename();
      const bool is_stray = file.starts_with('.') || file.ends_with('~') || file.ends_with(".orig");
      const bool is_for_instructors = entry.path() == course / "scripts/archive";
      if (entry.is_directory() || is_stray || is_for_instructors) continue;
      EXPECT_TRUE(files.contains(entry.path().lexically_relative(course))) << entry.path();
    }
  }
}

TEST_F(SmallCourse, ABrokenFastestRungCostsNoPoints) {
  write_file(exercise().fastest(), "#error damaged\n");
  expect_exit(0, "The fastest solution could not be timed",
              grader({"--solutions", "--backend", "sim", "--fail-under",
                      std::to_string(exercise().points())},
                     course()));
}

}  // namespace
}  // namespace warplab
