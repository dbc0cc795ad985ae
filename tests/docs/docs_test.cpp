// The pages' links, commands and sample output, against the product.
#include <gtest/gtest.h>

#include <regex>
#include <set>
#include <sstream>

#include "grader/grading/selection.hpp"
#include "grader/report/profile_view.hpp"
#include "grader/study/size_choice.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

std::vector<fs::path> all_pages() {
  const fs::path& course = installation().course;
  std::vector<fs::path> pages{course / "README.md", course / "ARCHITECTURE.md",
                              course / "CHANGELOG.md", course / "CONTRIBUTING.md"};
  for (const char* folder : {"docs", "examples", "labs", "solutions"}) {
    for (const auto& entry : fs::recursive_directory_iterator(course / folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  return pages;
}

// The first group of each match.
std::vector<std::string> matches_in(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  std::vector<std::string> found;
  for (const std::string& line : split_lines(text)) {
    for (std::sregex_iterator match(line.begin(), line.end(), expression), end; match != end;
         ++match)
      found.push_back((*match)[1]);
  }
  return found;
}

std::vector<std::string> fenced_blocks(const std::string& page, const std::string& language) {
  std::vector<std::string> blocks;
  const std::string opening = "```" + language + '\n';
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  for (std::string heading : matches_in(read_file(page), "^#+ (.*)")) {
    std::erase_if(heading,
                  [](unsigned char c) { return std::ispunct(c) != 0 && c != '-' && c != '_'; });
    for (char& c : heading) c = c == ' ' ? '-' : static_cast<char>(std::tolower(c));
    anchors.insert(heading);
  }
  return anchors;
}

Completed grader_in_checkout(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), installation().programs() / "grader");
  return run({.arguments = arguments,
              .folder = installation().course,
              .environment = {{"CUDA_VISIBLE_DEVICES", ""}}},
             Seconds{600});
}

TEST(Docs, EveryLinkLeadsSomewhere) {
  for (const fs::path& page : all_pages()) {
    for (const std::string& link : matches_in(read_file(page), R"(\](?:\(|: )([^) :]+)(?:\)|$))")) {
      const std::size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      EXPECT_TRUE(fs::exists(target) &&
                  (hash == std::string::npos || anchors_of(target).contains(link.substr(hash + 1))))
          << page << " links to " << link;
    }
  }
}

// The first word that names no command, option, exercise or lab; empty if all do.
std::string unknown_word_in(const std::string& arguments) {
  static const std::vector<Lab> labs = load_course(installation().course);
  std::istringstream stream(arguments);
  const std::vector<std::string> words(std::istream_iterator<std::string>{stream}, {});
  if (arguments.starts_with("nvcc")) return "";  // its options are nvcc's
  const bool has_command = !words.empty() && std::islower(words[0][0]) != 0;
  const std::string help =
      grader_in_checkout(has_command ? std::vector<std::string>{words[0], "--help"}
                                     : std::vector<std::string>{"--help"})
          .output;
  if (has_command && !has_text(help, "grader " + words[0] + " ")) return words[0];
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string& word = words[i];
    if (word.starts_with("--") && !has_text(help, word.substr(0, word.find('=')))) return word;
    const bool is_name =
        i > 0 && std::islower(word[0]) != 0 &&
        (words[i - 1] == "--exercise" || words[i - 1] == "hint" || words[i - 1] == "reset");
    if (is_name && message_of<std::exception>([&] {
                     select_exercises(labs, {.exercise = word});
                   }).starts_with("no such"))
      return word;
  }
  return "";
}

TEST(Docs, EveryCommandExistsWithItsOptions) {
  ASSERT_EQ(unknown_word_in("frobnicate"), "frobnicate");
  ASSERT_EQ(unknown_word_in("class a --outt b"), "--outt");
  ASSERT_EQ(unknown_word_in("hint summ"), "summ");
  std::set<std::string> commands;
  for (const fs::path& page : all_pages()) {
    for (const std::string& command :
         matches_in(read_file(page), R"((?:^|`|&& |!)(?:\./grade|grader) ([^`#|&]+))"))
      commands.insert(command);
    for (const std::string& label : matches_in(read_file(page), R"(ctest -L (\w+))")) {
      EXPECT_TRUE(
          std::ranges::any_of(load_course(installation().course),
                              [&](const Lab& lab) { return lab.exercises[0].lab == label; }))
          << page << ' ' << label;
    }
  }
  EXPECT_GT(commands.size(), 30U);
  for (const std::string& command : commands) EXPECT_EQ(unknown_word_in(command), "") << command;
}

// Times and counts follow the toolkit's version, and with them the places where lines break.
std::string without_figures(const std::string& text) {
  return std::regex_replace(
      std::regex_replace(text, std::regex(R"(\d+\.\d+|\d{3,}|\d+ (?=instr|us))"), "#"),
      std::regex(R"([\s#]+)"), " ");
}

// A sample is a block that starts with "$ ./grade". A line of "..." stands for what is left out.
TEST(Docs, SampleOutputIsWhatTheGraderPrints) {
  int samples = 0;
  for (const fs::path& page : all_pages()) {
    for (const std::string& block : fenced_blocks(read_file(page), "console")) {
      constexpr std::string_view kPrompt = "$ ./grade ";
      ASSERT_TRUE(block.starts_with(kPrompt)) << page;
      const std::size_t end = block.find('\n');
      const TemporaryFolder folder;
      const std::string command = replace_all(block.substr(kPrompt.size(), end - kPrompt.size()),
                                              "--out ", "--out " + folder.path().string() + '/');
      const std::string output =
          without_figures(grader_in_checkout(split_lines(replace_all(command, " ", "\n"))).output);
      for (const std::string& part :
           split_lines(replace_all(without_figures(block.substr(end)), " ... ", "\n"))) {
        EXPECT_TRUE(has_text(output, part)) << page;
      }
      ++samples;
    }
  }
  EXPECT_GE(samples, 3);
}

TEST(Docs, EachLessonNamesItsSizesAndHasACommandForEachPrediction) {
  for (const Lab& lab : load_course(installation().course)) {
    if (lab.number > 10) continue;  // an instructor's own
    const std::string lesson = read_file(lab.exercises.front().lab_folder / "README.md");
    for (const Exercise& exercise : lab.exercises) {
      for (const Size& size : graded_sizes(exercise)) {
        for (const auto& [name, value] : size.values)
          ASSERT_TRUE(has_text(lesson, '`' + name + '`')) << exercise.id();
      }
      EXPECT_TRUE(
          std::regex_search(lesson, std::regex("./grade (profile|sweep) " + exercise.name + "\\b")))
          << exercise.id();
    }
  }
}

TEST(Docs, EachFigureOfAProfileIsDefined) {
  const std::string page = read_file(installation().course / "docs/students/workbench.md");
  for (const ProfileFigure& figure : profile_figures()) EXPECT_TRUE(has_text(page, figure.name));
}

TEST(Docs, TheFirstLessonsProgramRuns) {
  const fs::path lab = installation().course / "labs/01_indexing";
  const TemporaryFolder folder;
  write_file(folder.path() / "try.cu", fenced_blocks(read_file(lab / "README.md"), "cuda").back());
  write_file(folder.path() / "labs/01_indexing/add.cu", read_file(lab / "reference/add.cu"));
  const Completed ran = grader_in_checkout({"sim", folder.path() / "try.cu"});
  EXPECT_TRUE(ran.ending.succeeded()) << ran.output;
  EXPECT_TRUE(has_text(ran.output, "add_kernel: launched 1x"));
}

}  // namespace
}  // namespace warplab
