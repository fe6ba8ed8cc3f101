include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(TRACKGEN_CONFIG_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/trackgen)

# Lets an installed target in `folder` find trackgen's libraries wherever the prefix is moved, and the
# others where they were at link time.
function(trackgen_set_rpath target folder)
  if(NOT CMAKE_INSTALL_RPATH AND NOT APPLE)
    file(RELATIVE_PATH to_libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()

# trackgen_add_library(TARGET NAME COMPONENT [SHARED] sources...) makes trackgen::NAME.
function(trackgen_add_library target name component)
  add_library(${target} ${ARGN})
  add_library(trackgen::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Or position-independent code could not inline its own functions.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  trackgen_private_options(${target})
  if(TRACKGEN_INSTALL)
    trackgen_set_rpath(${target} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS ${target} EXPORT trackgen-${component})
    install(EXPORT trackgen-${component} NAMESPACE trackgen:: DESTINATION ${TRACKGEN_CONFIG_DIR})
    set_property(GLOBAL APPEND PROPERTY TRACKGEN_COMPONENTS ${component})
  endif()
endfunction()

function(trackgen_add_program target name)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  trackgen_private_options(${target})
  if(TRACKGEN_INSTALL)
    trackgen_set_rpath(${target} ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS ${target})
  endif()
endfunction()

# The headers, and what find_package reads.
function(trackgen_install_package)
  if(NOT TRACKGEN_INSTALL)
    return()
  endif()
  install(TARGETS trackgen_strict_math EXPORT trackgen-core)
  install(DIRECTORY include/ TYPE INCLUDE)
  install(FILES LICENSE TYPE DOC)

  get_property(components GLOBAL PROPERTY TRACKGEN_COMPONENTS)
  get_property(strict_flags GLOBAL PROPERTY TRACKGEN_STRICT_MATH_FLAGS)
  get_property(uses_nvcc GLOBAL PROPERTY TRACKGEN_USES_NVCC)
  configure_package_config_file(cmake/trackgenConfig.cmake.in trackgenConfig.cmake
    INSTALL_DESTINATION ${TRACKGEN_CONFIG_DIR} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
  # A program written for one release works with every later one.
  write_basic_package_version_file(trackgenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/trackgenConfig.cmake ${PROJECT_BINARY_DIR}/trackgenConfigVersion.cmake
    cmake/TrackgenHDF5.cmake cmake/TrackgenKernelOptions.cmake cmake/TrackgenNanoVDB.cmake cmake/TrackgenXsimd.cmake
    DESTINATION ${TRACKGEN_CONFIG_DIR})
endfunction()
