# NanoVDB is headers without a CMake package. trackgen_find_nanovdb([HINT]) makes trackgen::nanovdb if it finds them.
function(trackgen_find_nanovdb)
  find_path(TRACKGEN_NANOVDB_INCLUDE_DIR nanovdb/tools/CreateNanoGrid.h HINTS ${ARGN} DOC "The folder that holds nanovdb/")
  if(TRACKGEN_NANOVDB_INCLUDE_DIR AND NOT TARGET trackgen::nanovdb)
    add_library(trackgen::nanovdb INTERFACE IMPORTED GLOBAL)
    target_include_directories(trackgen::nanovdb INTERFACE ${TRACKGEN_NANOVDB_INCLUDE_DIR})
  endif()
endfunction()
