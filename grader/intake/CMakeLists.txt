add_library(warplab_intake STATIC
  blackboard_users.cpp
  choice.cpp
  course_files.cpp
  file_names.cpp
  listing.cpp
  platform_names.cpp
  roster.cpp
  staging.cpp
  submissions.cpp)
set_target_properties(warplab_intake PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(warplab_intake PUBLIC warplab_harness)
target_link_libraries(warplab_grader PUBLIC warplab_intake)

if(LibArchive_FOUND)
  target_sources(warplab_intake PRIVATE archive.cpp)
  target_link_libraries(warplab_intake PUBLIC LibArchive::LibArchive)
  target_compile_definitions(warplab_intake INTERFACE WARPLAB_HAS_LIBARCHIVE)
else()
  target_sources(warplab_intake PRIVATE no_archive.cpp)
endif()
