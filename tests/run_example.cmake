# cmake -DEXPECTED=regex -P run_example.cmake -- COMMAND...
# CTest's own PASS_REGULAR_EXPRESSION would ignore the exit status.
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 5 ${last})
  list(APPEND command "${CMAKE_ARGV${index}}")
endforeach()
execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE output)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "the exit status is ${status}, after this output:\n${output}")
elseif(NOT output MATCHES "${EXPECTED}")
  message(FATAL_ERROR "the output does not match ${EXPECTED}:\n${output}")
endif()
