if(TRACKGEN_GPU STREQUAL "HIP")
  message(FATAL_ERROR "The Python package runs on CPUs and with CUDA, and this Kokkos has HIP")
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 2.10 CONFIG REQUIRED)

# The package, ready to import from the build folder. Its sources are links, so that edits need no build.
set(package ${CMAKE_CURRENT_BINARY_DIR}/trackgen)
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/trackgen trackgen/*.py* trackgen/py.typed trackgen/ops)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/trackgen/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/trackgen ${package}/bin/trackgen SYMBOLIC)

nanobind_add_module(trackgen_python NOMINSIZE NOSTRIP NB_DOMAIN trackgen NB_SUPPRESS_WARNINGS src/module.cpp)
trackgen_add_unit(trackgen_python tracks COLD
  src/array.cpp src/cars.cpp src/course.cpp src/files.cpp src/gates.cpp src/heights.cpp src/lines.cpp src/runtime.cpp
  src/settings.cpp src/tracks.cpp)
trackgen_add_unit(trackgen_python fields COLD src/ops.cpp src/rollout.cpp src/textures.cpp src/volumes.cpp)
set_target_properties(trackgen_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(trackgen_python PRIVATE trackgen::io trackgen::volumes)
# Another extension may have a Kokkos of its own.
target_link_options(trackgen_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
trackgen_private_options(trackgen_python)
add_dependencies(trackgen_python trackgen_program)

if(SKBUILD)
  set_target_properties(trackgen_python PROPERTIES INSTALL_RPATH $ORIGIN/lib INSTALL_RPATH_USE_LINK_PATH ON)
  set_target_properties(trackgen_program PROPERTIES INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS trackgen_python trackgen_program RUNTIME_DEPENDENCY_SET libraries
    LIBRARY DESTINATION trackgen COMPONENT python
    RUNTIME DESTINATION trackgen/bin COMPONENT python)
  # What ./dev fetched lies in the source tree, which pip may delete.
  string(REGEX REPLACE "[^A-Za-z0-9_/]" "." fetched "${PROJECT_SOURCE_DIR}/build/deps/")
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION trackgen/lib COMPONENT python
    PRE_EXCLUDE_REGEXES "^lib(c|m|dl|rt|pthread|resolv|cuda)[.]" "^ld-linux"
    POST_INCLUDE_REGEXES "^${fetched}" POST_EXCLUDE_REGEXES ".*")
endif()

if(TRACKGEN_BUILD_TESTS)
  include(${PROJECT_SOURCE_DIR}/cmake/TrackgenPython.cmake)
  trackgen_test_subjects(subjects tests frameworks training wheel) # Those have lanes of their own.
  foreach(subject IN LISTS subjects)
    add_test(NAME python.${subject}
      COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_${subject}.py)
    set_tests_properties(python.${subject} PROPERTIES
      ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
  endforeach()
endif()
