#include "grader/teach/distribution/course_files.hpp"

#include <algorithm>
#include <initializer_list>

#include "harness/compile/course_library.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

using Extensions = std::initializer_list<std::string_view>;

fs::path root_of(const Exercise& exercise) {
  return exercise.lab_folder.parent_path().parent_path();
}

void add_file(FileSet& files, const fs::path& root, const fs::path& file) {
  std::string contents = read_file(file);
  const bool is_script = contents.starts_with("#!");
  files[file.lexically_relative(root)] = {std::move(contents), is_script};
}

enum class Depth { this_folder, all_below };

// By extension, which leaves out editors' backups and what a build left behind.
void add_folder(FileSet& files, const fs::path& root, const fs::path& folder, Extensions wanted,
                Depth depth = Depth::all_below) {
  for (const fs::path& entry : sorted_entries(folder)) {
    if (entry.filename().string().starts_with('.')) continue;
    if (fs::is_directory(entry)) {
      if (depth == Depth::all_below && !fs::is_symlink(entry)) {
        add_folder(files, root, entry, wanted);
      }
    } else if (std::find(wanted.begin(), wanted.end(), entry.extension()) != wanted.end()) {
      add_file(files, root, entry);
    }
  }
}

}  // namespace

FileSet editor_files(const fs::path& course) {
  FileSet files;
  if (fs::exists(course / ".clangd")) add_file(files, course, course / ".clangd");
  add_folder(files, course, course / ".vscode", {".json"});
  return files;
}

FileSet tool_files(const fs::path& course) {
  FileSet files = editor_files(course);
  for (const char* name : {"CMakeLists.txt", "CMakePresets.json", "CTestCustom.cmake",
                           "CTestTestfile.cmake", "LICENSE", "grade"}) {
    add_file(files, course, course / name);
  }
  for (const char* name :
       {".clang-format", ".devcontainer/devcontainer.json", ".gitignore", "colab.ipynb"}) {
    if (fs::exists(course / name)) add_file(files, course, course / name);
  }
  for (const char* name : {"cards", "cmake", "grader", "harness", "scripts", "simulator"}) {
    add_folder(files, course, course / name,
               {".cmake", ".cpp", ".css", ".cu", ".cuh", ".h", ".hpp", ".html", ".in", ".inc",
                ".js", ".sh", ".txt", ".yaml"});
  }
  return files;
}

FileSet lab_files(const Lab& lab) {
  const fs::path folder = lab.exercises.front().lab_folder;
  const fs::path root = root_of(lab.exercises.front());
  FileSet files;
  add_file(files, root, folder / "lab.yaml");
  if (fs::exists(folder / "README.md")) add_file(files, root, folder / "README.md");
  add_folder(files, root, folder, {".png", ".svg"}, Depth::this_folder);
  add_folder(files, root, folder / "supplied", {".cuh", ".h", ".hpp", ".inc"});
  add_folder(files, root, folder / "tests", {".cpp", ".h", ".hpp", ".inc"});
  for (const Exercise& exercise : lab.exercises) {
    const PackedFile skeleton{read_user_text(exercise.skeleton())};
    files[exercise.skeleton().lexically_relative(root)] = skeleton;
    files[relative_working_file(exercise)] = skeleton;
  }
  // Of those that a course file leaves out, lab.yaml still needs the skeleton.
  for (const Exercise& exercise : load_lab(folder).exercises) {
    for (const fs::path& file : exercise.program ? test_files(exercise) : std::vector<fs::path>())
      add_file(files, root, file);
    if (std::ranges::count(lab.exercises, exercise.name, &Exercise::name) > 0) continue;
    add_file(files, root, exercise.skeleton());
    for (const char* ending : {"_test.cpp", "_entry.cpp", "_inputs.cpp", "_oracle.cpp"})
      files.erase((folder / "tests" / (exercise.name + ending)).lexically_relative(root));
  }
  return files;
}

FileSet chart_files(const Lab& lab) {
  FileSet files;
  const Exercise& first = lab.exercises.front();
  add_folder(files, root_of(first), first.lab_folder / "charts", {".svg"});
  return files;
}

FileSet solution_files(const Exercise& exercise) {
  FileSet files;
  for (const fs::path& file : compared_solutions(exercise)) {
    add_file(files, root_of(exercise), file);
  }
  return files;
}

// The other pages name the ladders' rungs, and those names are answers.
FileSet student_docs(const fs::path& course) {
  FileSet files;
  add_folder(files, course, course / "docs/students", {".md", ".png", ".svg"});
  add_file(files, course, course / "docs/glossary.md");
  return files;
}

std::string template_text(const fs::path& course, const std::string& name) {
  return read_user_text(course / "grader/teach/distribution/templates" / name);
}

}  // namespace warplab
