# An installed copy is laid out as a build folder is, with the course inside it. The programs find
# everything from their own place, so the whole can be moved.
set(WARPLAB_HOME lib/warplab)

function(warplab_install)
  install(TARGETS ${ARGN}
    RUNTIME DESTINATION ${WARPLAB_HOME}/bin
    LIBRARY DESTINATION ${WARPLAB_HOME}/lib
    ARCHIVE DESTINATION ${WARPLAB_HOME}/lib)
endfunction()

function(warplab_install_course)
  warplab_install(grader warplab-sandbox warplab-worker warplab_gpu_device warplab_simulated_device
    warplab_call_monitor)
  # The tests of a lab are compiled where they are used, which may have no GoogleTest.
  install(DIRECTORY ${WARPLAB_GTEST_HEADERS}/gtest DESTINATION ${WARPLAB_HOME}/include)
  install(TARGETS warplab_simulator warplab_handover warplab_followed_program
    LIBRARY DESTINATION ${WARPLAB_HOME}/lib/simulator)
  install(TARGETS warplab_missing_driver LIBRARY DESTINATION ${WARPLAB_HOME}/lib/simulator/driver)
  install(DIRECTORY simulator/compat/ DESTINATION ${WARPLAB_HOME}/lib/simulator/include)
  install(CODE "
    file(MAKE_DIRECTORY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin\")
    file(CREATE_LINK ../${WARPLAB_HOME}/bin/grader
      \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/grader\" SYMBOLIC)")

  # The sources go too, since `handout` and `gradescope` pass them on. Students' own files do not.
  foreach(part .vscode cards cmake docs examples grader harness labs scripts simulator solutions)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part})
      install(DIRECTORY ${part} DESTINATION ${WARPLAB_HOME}/course USE_SOURCE_PERMISSIONS
        REGEX "/labs/[0-9][0-9]_[^/]*/[^/]*\\.cu$" EXCLUDE)
    endif()
  endforeach()
  install(FILES .clang-format .clangd .gitignore CMakeLists.txt CMakePresets.json CTestCustom.cmake
    CTestTestfile.cmake LICENSE README.md ARCHITECTURE.md CHANGELOG.md CONTRIBUTING.md colab.ipynb
    DESTINATION ${WARPLAB_HOME}/course OPTIONAL)
  install(PROGRAMS grade DESTINATION ${WARPLAB_HOME}/course)
endfunction()

# So that libraries from outside the system's folders, such as conda-forge's, are still found.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
  warplab-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
