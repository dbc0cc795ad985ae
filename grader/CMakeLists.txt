add_library(warplab_grader STATIC
  agreement.cpp
  classroom/class_reports.cpp
  classroom/class_settings.cpp
  classroom/class_summary.cpp
  classroom/grade_class.cpp
  classroom/grades_csv.cpp
  classroom/result_store.cpp
  classroom/slurm.cpp
  classroom/standing.cpp
  counter_listing.cpp
  declaration.cpp
  distribution/course_files.cpp
  distribution/file_set.cpp
  distribution/gradescope_results.cpp
  distribution/gradescope_run.cpp
  distribution/gradescope_zip.cpp
  distribution/handout.cpp
  distribution/markdown_pruning.cpp
  explanation.cpp
  grade.cpp
  gradebook/column_choice.cpp
  gradebook/encoding.cpp
  gradebook/gradebook.cpp
  gradebook/layout.cpp
  gradebook/matching.cpp
  gradebook/names.cpp
  gradebook/numbers.cpp
  gradebook/table.cpp
  json_report.cpp
  output_file.cpp
  runner.cpp
  score.cpp
  sheet.cpp
  simulate.cpp
  terminal.cpp
  verify.cpp)
target_link_libraries(warplab_grader PUBLIC warplab_harness)
add_subdirectory(intake)

warplab_compile_by_folder(warplab_grader)

add_executable(grader main.cpp)
target_link_libraries(grader PRIVATE warplab_grader CLI11::CLI11)
add_dependencies(grader warplab_simulator)
target_compile_definitions(grader PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")
# Parsing options needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
