# examples/embed, built outside the checkout in each of the three ways.
foreach(way IN ITEMS installed subdirectory fetch)
  add_test(NAME package.${way} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DGPU=${TRACKGEN_GPU}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
endforeach()
# These two compile the library again.
set_tests_properties(package.subdirectory package.fetch PROPERTIES LABELS package)
set_tests_properties(package.installed PROPERTIES LABELS unsanitized)
