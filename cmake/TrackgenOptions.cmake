# trackgen::strict_math holds the flags that make kernels give the same bytes everywhere. trackgen's
# own targets use it; a consumer's may.
add_library(trackgen_strict_math INTERFACE)
add_library(trackgen::strict_math ALIAS trackgen_strict_math)
set_target_properties(trackgen_strict_math PROPERTIES EXPORT_NAME strict_math)
set(strict_flags -fno-fast-math -ffp-contract=off -fno-math-errno -DTRACKGEN_STRICT_MATH)
if(TRACKGEN_GPU STREQUAL "CUDA" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  list(APPEND strict_flags --fmad=false)
  set_property(GLOBAL PROPERTY TRACKGEN_USES_NVCC ON)
endif()
target_compile_options(trackgen_strict_math INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${strict_flags}>")
set_property(GLOBAL PROPERTY TRACKGEN_STRICT_MATH_FLAGS ${strict_flags})

include(${CMAKE_CURRENT_LIST_DIR}/TrackgenKernelOptions.cmake)

# trackgen_private_options(TARGET): flags for trackgen's own code, which no consumer inherits.
function(trackgen_private_options target)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:trackgen::strict_math>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # On Arm, g++ notes of every pair of floats that its version 9 passed it otherwise.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT TRACKGEN_GPU)
    # Or clang computes on a vector's unused lanes, and a host code's traps go off.
    target_compile_options(${target} PRIVATE -ffp-exception-behavior=maytrap)
  endif()
  if(TRACKGEN_ARCH)
    target_compile_options(${target} PRIVATE -march=${TRACKGEN_ARCH})
  endif()
  if(TRACKGEN_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()
