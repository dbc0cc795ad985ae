#include "grader/teach/classroom/copies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "harness/compile/source_code.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// A plain answer has fewer characters than this in its statements that are not the skeleton's.
constexpr std::size_t kCharactersOfOwnWork = 130;

// All that the course has published for an exercise, by its path from the course's root.
std::map<fs::path, std::string> published_solutions(const Exercise& exercise) {
  std::vector<fs::path> files{exercise.reference()};
  std::error_code missing;
  for (const auto& entry : fs::recursive_directory_iterator(exercise.ladder(), missing)) {
    if (entry.path().extension() == ".cu") files.push_back(entry);
  }
  std::map<fs::path, std::string> texts;
  for (const fs::path& file : files)
    texts[file.lexically_relative(exercise.lab_folder.parent_path().parent_path())] =
        clean_text(read_file(file));
  return texts;
}

bool has_own_comment(const std::string& source, const std::string& skeleton) {
  constexpr std::size_t kShortestSentence = 30;
  return std::ranges::any_of(split_lines(source), [&](const std::string& line) {
    const std::string comment = line.substr(std::min(line.find("//"), line.size()));
    return comment.size() >= kShortestSentence && skeleton.find(comment) == std::string::npos;
  });
}

std::map<std::string, fs::path> published_by_key(const Exercise& exercise,
                                                 const std::string& skeleton) {
  std::map<std::string, fs::path> published;
  for (const auto& [path, text] : published_solutions(exercise))
    published.emplace(copy_key(text, skeleton), path);
  published.erase("");
  return published;
}

std::string describe_copy(const Exercise& exercise, const std::string& evidence) {
  return fmt::format("{}: may be a copy. Apart from names, comments and spacing, {}.",
                     exercise.id(), evidence);
}

std::string describe_copy_of(const Exercise& exercise, const fs::path& solution) {
  return describe_copy(exercise, "it has the statements of the course's own " + solution.string());
}

std::string describe_peers(const std::vector<Standing*>& peers) {
  constexpr std::size_t kMostNames = 4;
  std::vector<std::string> names;
  for (const Standing* peer : std::span(peers).first(std::min(peers.size(), kMostNames)))
    names.push_back(peer->label);
  return fmt::format("{} students have the same statements: {}{}", peers.size(),
                     fmt::join(names, ", "), peers.size() > kMostNames ? " and others" : "");
}

}  // namespace

std::string copy_key(const std::string& source, const std::string& skeleton) {
  std::vector<std::string> shape = shape_of(source);
  std::vector<std::string> given = shape_of(skeleton);
  std::ranges::sort(shape);  // so that moving a function hides nothing
  std::ranges::sort(given);
  std::vector<std::string> own;
  std::ranges::set_difference(shape, given, std::back_inserter(own));
  if (fmt::formatted_size("{}", fmt::join(own, "")) >= kCharactersOfOwnWork)
    return fmt::format("{}", fmt::join(shape, ";"));
  // Two people may write the same plain code, but not the same sentences about it.
  std::string text = has_own_comment(source, skeleton) ? source : "";
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

std::string copy_of_published(const Exercise& exercise, const std::string& source) {
  const std::string skeleton = read_user_text(exercise.skeleton());
  const std::map<std::string, fs::path> published = published_by_key(exercise, skeleton);
  const auto original = published.find(copy_key(source, skeleton));
  return original == published.end() ? "" : describe_copy_of(exercise, original->second);
}

void flag_copies(const GradedClass& graded, std::vector<Standing>& standings) {
  for (std::size_t i = 0; i < graded.assignment.exercises.size(); ++i) {
    const Exercise& exercise = graded.assignment.exercises[i];
    const std::string skeleton = read_user_text(exercise.skeleton());
    std::map<std::string, fs::path> published = published_by_key(exercise, skeleton);
    std::map<std::string, std::string> keys;                // by file
    std::map<std::string, std::vector<Standing*>> holders;  // by key
    for (Standing& standing : standings) {
      const std::string& file = standing.exercises[i].file;
      if (file.empty() || graded.ledger.student(standing.number).attempts.empty()) continue;
      if (!keys.contains(file))
        keys[file] = copy_key(read_file(graded.folder.text_file(file)), skeleton);
      if (!keys[file].empty()) holders[keys[file]].push_back(&standing);
    }
    for (const auto& [key, peers] : holders) {
      const auto team_of = [&](const Standing* one) {
        return graded.ledger.student(one->number).team;
      };
      const std::string team = team_of(peers[0]);
      const bool is_one_author =
          peers.size() == 1 ||
          (!team.empty() && std::ranges::count(peers, team, team_of) == std::ssize(peers));
      if (is_one_author && !published.contains(key)) continue;
      const std::string concern = published.contains(key)
                                      ? describe_copy_of(exercise, published[key])
                                      : describe_copy(exercise, describe_peers(peers));
      for (Standing* peer : peers) peer->concerns.push_back(concern);
    }
  }
}

// The detectors choose files by their endings, and know .cpp but not .cu.
FileSet code_for_detectors(const GradedClass& graded, const std::vector<Standing>& standings) {
  FileSet files;
  for (std::size_t i = 0; i < graded.assignment.exercises.size(); ++i) {
    const Exercise& exercise = graded.assignment.exercises[i];
    const fs::path top = exercise.lab + '-' + exercise.name;
    const std::string name = exercise.name + ".cpp";
    files[top / "base" / name] = {read_user_text(exercise.skeleton())};
    for (const auto& [path, text] : published_solutions(exercise))
      files[top / "submissions" /
            fmt::format("course~{}-{}", path.parent_path().filename().string(),
                        path.stem().string()) /
            name] = {text};
    for (const Standing& standing : standings) {
      const std::string& file = standing.exercises[i].file;
      if (!file.empty() && !graded.ledger.student(standing.number).attempts.empty())
        files[top / "submissions" / standing.folder / name] = {
            read_file(graded.folder.text_file(file))};
    }
  }
  return files;
}

}  // namespace warplab
