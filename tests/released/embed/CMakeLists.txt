# A project of its own that embeds trackgen, by default an installed one.
cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

set(EMBED_SUBDIRECTORY "" CACHE PATH "A checkout of trackgen, to build along with this project")
set(EMBED_GIT_URL "" CACHE STRING "A git repository of trackgen, to fetch and build")
set(EMBED_GIT_TAG main CACHE STRING "Its branch, tag or commit")

if(EMBED_SUBDIRECTORY)
  add_subdirectory(${EMBED_SUBDIRECTORY} trackgen)
elseif(EMBED_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(trackgen GIT_REPOSITORY ${EMBED_GIT_URL} GIT_TAG ${EMBED_GIT_TAG})
  FetchContent_MakeAvailable(trackgen)
else()
  find_package(trackgen 0.1 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE trackgen::trackgen)
