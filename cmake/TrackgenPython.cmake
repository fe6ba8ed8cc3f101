# Sets TRACKGEN_TEST_PYTHON to the first python3 that has the modules of the program's tests. That
# is often not the first one on the PATH.
function(trackgen_find_test_python)
  if(DEFINED TRACKGEN_TEST_PYTHON)
    return()
  endif()
  string(REPLACE ":" ";" folders "$ENV{PATH}:/usr/bin")
  foreach(folder IN LISTS folders)
    execute_process(COMMAND ${folder}/python3 -c "import h5py, pytest, scipy, shapely"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(TRACKGEN_TEST_PYTHON ${folder}/python3 CACHE FILEPATH "Python with h5py, pytest, scipy and shapely")
      return()
    endif()
  endforeach()
endfunction()
