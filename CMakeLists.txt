cmake_minimum_required(VERSION 3.25)
set(CMAKE_OSX_DEPLOYMENT_TARGET 11.0 CACHE STRING "The oldest macOS that a package runs on")
set(CMAKE_OSX_SYSROOT macosx CACHE STRING "The SDK; a compiler from conda-forge does not find it by itself")
project(phasebox VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The linker's own list of dependencies splits a path at its spaces, and then every build links again.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

include(third_party/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/embed.cmake)

add_subdirectory(src)
include(packaging/install.cmake)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)

option(PHASEBOX_BENCH "Build the benchmark, which needs its peers" OFF)
if(PHASEBOX_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
