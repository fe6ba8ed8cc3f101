# Only compiled here, so that it is kept building and is linted. ./run links it with libFuzzer.
add_library(trackgen_fuzz_import OBJECT fuzz_import.cpp)
target_include_directories(trackgen_fuzz_import PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src/io/import)
target_compile_features(trackgen_fuzz_import PRIVATE cxx_std_17)
trackgen_private_options(trackgen_fuzz_import)
