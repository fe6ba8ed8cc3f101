# Sets `result` to whether `python` can import the modules, which are separated by commas.
function(trackgen_python_has result python modules)
  execute_process(COMMAND "${python}" -c "import ${modules}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 has)
  set(${result} ${has} PARENT_SCOPE)
endfunction()

# Sets TRACKGEN_TEST_PYTHON to the first python3 that has the modules of the program's tests. That
# is often not the first one on the PATH. One that can also read the exports is preferred.
function(trackgen_find_test_python)
  if(DEFINED TRACKGEN_TEST_PYTHON)
    return()
  endif()
  string(REPLACE ":" ";" folders "$ENV{PATH}:/usr/bin")
  foreach(readers IN ITEMS ", PIL, yaml, vtkmodules.vtkIOXML" ", PIL, yaml" "")
    foreach(folder IN LISTS folders)
      trackgen_python_has(found ${folder}/python3 "h5py, pytest, scipy, shapely${readers}")
      if(found)
        set(TRACKGEN_TEST_PYTHON ${folder}/python3 CACHE FILEPATH "Python with h5py, pytest, scipy and shapely")
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

# The NAME of each test_NAME.py in a folder, but for those that follow it.
function(trackgen_test_subjects result folder)
  file(GLOB subjects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/test_*.py)
  list(TRANSFORM subjects REPLACE "^test_(.*)[.]py$" "\\1")
  list(REMOVE_ITEM subjects ${ARGN})
  set(${result} ${subjects} PARENT_SCOPE)
endfunction()
