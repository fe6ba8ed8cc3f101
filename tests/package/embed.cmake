# cmake -DWAY=installed|subdirectory|fetch -DSOURCE=checkout -DBUILD=its build folder -P embed.cmake
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
load_cache(${BUILD} READ_WITH_PREFIX built_ CMAKE_CXX_COMPILER CMAKE_GENERATOR CMAKE_EXE_LINKER_FLAGS Kokkos_DIR
  CMAKE_PREFIX_PATH KokkosKernels_DIR xsimd_DIR TRACKGEN_ENABLE_IO TRACKGEN_ENABLE_C TRACKGEN_ENABLE_MPI TRACKGEN_ENABLE_VOLUMES
  TRACKGEN_BUILD_PROGRAM)

set(ENV{OMP_PROC_BIND} false)
# As a user would have it who took HDF5 and the like from there.
string(REPLACE ";" ":" prefixes "${built_CMAKE_PREFIX_PATH};$ENV{CMAKE_PREFIX_PATH}")
set(ENV{CMAKE_PREFIX_PATH} "${prefixes}")

function(fail)
  file(REMOVE_RECURSE ${work})
  message(FATAL_ERROR ${ARGN})
endfunction()

# Sets `output`.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    fail("${ARGN}\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

set(common -G ${built_CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${built_CMAKE_CXX_COMPILER} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  "-DCMAKE_EXE_LINKER_FLAGS=${built_CMAKE_EXE_LINKER_FLAGS}")

function(build_and_run name source program expected)
  file(COPY ${source}/ DESTINATION ${work}/${name})
  run(${CMAKE_COMMAND} -S ${work}/${name} -B ${work}/${name}/build ${common} ${ARGN})
  run(${CMAKE_COMMAND} --build ${work}/${name}/build --parallel 2)
  run(${CMAKE_COMMAND} -E chdir ${work} ${work}/${name}/build/${program})
  if(NOT output MATCHES "${expected}")
    fail("${program} printed: ${output}")
  endif()
endfunction()

# The checksum is the same for any instruction set of the consumer or the library.
function(check_embed)
  build_and_run(embed ${SOURCE}/examples/embed embed "256 of 256 tracks are sound, with 22199 points, checksum 1633381570" ${ARGN})
  file(STRINGS ${work}/embed/build/compile_commands.json command REGEX "\"command\".*embed\\.cpp")
  if(NOT command OR command MATCHES " (-ffp-contract|-fno-fast-math|-fno-math-errno|--fmad|-Wall|-Werror|-march=native)")
    fail("trackgen forces flags on its consumer: ${command}")
  endif()
endfunction()

if(WAY STREQUAL "installed")
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
  set(prefix "${work}/moved here")
  file(RENAME ${work}/first ${prefix})
  file(GLOB_RECURSE exports ${prefix}/trackgen-*.cmake)
  foreach(export IN LISTS exports)
    file(STRINGS ${export} absolute REGEX "${work}/first|${SOURCE}/(include|src)|${BUILD}/(src|lib)")
    if(absolute)
      fail("${export} is not relocatable: ${absolute}")
    endif()
  endforeach()

  # Another instruction set than the library's, which ./dev builds for the machine itself.
  cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
  if(processor STREQUAL "x86_64" AND NOT GPU)
    set(other_isa -DCMAKE_CXX_FLAGS=-march=x86-64-v2)
  endif()
  check_embed(-DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_BUILD_TYPE=Release ${other_isa})
  build_and_run(first_lap ${SOURCE}/examples/first_lap first_lap "8 of 8 cars lapped" -DCMAKE_PREFIX_PATH=${prefix})
  if(built_TRACKGEN_BUILD_PROGRAM)
    run(${prefix}/bin/trackgen generate --count 2)
  endif()
  if(built_TRACKGEN_ENABLE_C)
    build_and_run(c ${SOURCE}/examples/c tracks_c "valid 100" -DCMAKE_PREFIX_PATH=${prefix})
  endif()
  # The released projects, while they differ from today's.
  foreach(project IN ITEMS embed c)
    execute_process(COMMAND diff -r ${SOURCE}/examples/${project} ${SOURCE}/tests/released/${project}
      RESULT_VARIABLE differs OUTPUT_QUIET)
    if(differs AND project STREQUAL "embed")
      build_and_run(released_embed ${SOURCE}/tests/released/embed embed "256 of 256 tracks are sound" -DCMAKE_PREFIX_PATH=${prefix})
    elseif(differs AND built_TRACKGEN_ENABLE_C)
      build_and_run(released_c ${SOURCE}/tests/released/c tracks_c "valid 100" -DCMAKE_PREFIX_PATH=${prefix})
      run(${work}/released_c/build/tracks_fortran)
    endif()
  endforeach()
  file(COPY ${SOURCE}/examples/save_and_load.cpp ${SOURCE}/examples/sample_volume.cpp DESTINATION ${work}/components)
  build_and_run(components ${SOURCE}/tests/package/components components "^(read 100 tracks\n|)$" -DCMAKE_PREFIX_PATH=${prefix}
    -DIO=${built_TRACKGEN_ENABLE_IO} -DMPI=${built_TRACKGEN_ENABLE_MPI} -DVOLUMES=${built_TRACKGEN_ENABLE_VOLUMES})
else()
  set(found -DKokkos_DIR=${built_Kokkos_DIR} -DKokkosKernels_DIR=${built_KokkosKernels_DIR} -Dxsimd_DIR=${built_xsimd_DIR})
  if(WAY STREQUAL "subdirectory")
    check_embed(${found} -DEMBED_SUBDIRECTORY=${SOURCE})
  else()
    # A repository of the working tree, so that what is tested is what is here.
    file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/LICENSE ${SOURCE}/cmake ${SOURCE}/include ${SOURCE}/src
      DESTINATION ${work}/origin)
    set(git git -C ${work}/origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false)
    run(${git} init --quiet --initial-branch=main)
    run(${git} add .)
    run(${git} commit --quiet --message=test)
    check_embed(${found} -DEMBED_GIT_URL=file://${work}/origin)
  endif()
endif()
file(REMOVE_RECURSE ${work})
