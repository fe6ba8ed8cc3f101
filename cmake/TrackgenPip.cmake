# Under pip, ./dev finds, fetches or builds Kokkos and the other libraries, as it does for its own builds.

set(TRACKGEN_BACKEND openmp CACHE STRING "What ./dev sets up for pip: openmp, cuda, or none to leave it all to you")
if(NOT TRACKGEN_BACKEND MATCHES "^(openmp|cuda|none)$")
  message(FATAL_ERROR "TRACKGEN_BACKEND is '${TRACKGEN_BACKEND}', expected openmp, cuda or none")
endif()
if(NOT TRACKGEN_BACKEND STREQUAL "cuda")
  set(TRACKGEN_ARCH native CACHE STRING "")
endif()

if(NOT TRACKGEN_BACKEND STREQUAL "none" AND CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  # Without a name for the usual compiler, a checkout's own Kokkos is used again.
  find_program(TRACKGEN_USUAL_COMPILER c++)
  file(REAL_PATH ${TRACKGEN_USUAL_COMPILER} usual)
  file(REAL_PATH ${CMAKE_CXX_COMPILER} chosen)
  set(environment CXX=${CMAKE_CXX_COMPILER})
  if(usual STREQUAL chosen)
    set(environment --unset=CXX --unset=CC)
  endif()
  set(prefixes ${Kokkos_ROOT} ${Kokkos_DIR} ${CMAKE_PREFIX_PATH} $ENV{CMAKE_PREFIX_PATH})
  list(JOIN prefixes : prefixes)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env ${environment} CMAKE_PREFIX_PATH=${prefixes}
      bash ${PROJECT_SOURCE_DIR}/dev dependencies --backend ${TRACKGEN_BACKEND}
    OUTPUT_FILE ${PROJECT_BINARY_DIR}/dependencies.cmake COMMAND_ERROR_IS_FATAL ANY)
  include(${PROJECT_BINARY_DIR}/dependencies.cmake)
endif()

# Kokkos' wrapper takes nvcc from the PATH, which pip does not hand on from ./dev to the build.
function(trackgen_build_with_dev_path)
  foreach(rule IN ITEMS RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK)
    get_property(launcher GLOBAL PROPERTY ${rule})
    set_property(GLOBAL PROPERTY ${rule} "env 'PATH=$ENV{PATH}' ${launcher}")
  endforeach()
endfunction()
