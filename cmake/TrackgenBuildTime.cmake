# Ways to compile trackgen's own targets sooner. Most of a small source's time goes on the headers of Kokkos.

# trackgen_add_unit(TARGET NAME [COLD] sources... [OPTIONS flags...]) compiles the sources as one. COLD is for code
# outside the kernels, where -O1 takes half the time of -O3. CMake's own unity build has no options for one group.
function(trackgen_add_unit target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "COLD" "" "OPTIONS")
  set(lines "")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND lines "#include \"${source}\"\n")
  endforeach()
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@lines@" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  if(arg_COLD AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
    # At -O1, g++ 12 warns falsely about std::variant.
    list(APPEND arg_OPTIONS $<$<CONFIG:Release>:-O1> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
  # g++ takes an included source for a header.
  set_property(SOURCE ${unit} PROPERTY COMPILE_OPTIONS ${arg_OPTIONS} $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Lowers -O2 or -O3 for the targets of this folder, which do not hold the library's kernels.
macro(trackgen_optimise_less level)
  string(REGEX REPLACE "-O[23]" "${level}" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endmacro()

# Kokkos' wrapper for nvcc and hipcc cannot make precompiled headers, and g++ 12 cannot read arm_sve.h after one.
function(trackgen_precompile target)
  if(NOT TRACKGEN_GPU AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)")
    target_precompile_headers(${target} ${ARGN})
  endif()
endfunction()
