option(PHASEBOX_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

add_library(phasebox_options INTERFACE)
if(MSVC)
  target_compile_options(phasebox_options INTERFACE /W4 /utf-8 /fp:precise /bigobj)
  target_compile_definitions(phasebox_options INTERFACE NOMINMAX _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  # -O3 doubles the first build's time; the hot loops are vectorised by hand.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  # Fusing a*b + c on some processors only would make results depend on the laptop.
  target_compile_options(phasebox_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
  # Where a folder is compiled as one, GCC takes each source for a header, and objects to its private types.
  target_compile_options(phasebox_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # GCC otherwise spends a tenth of the build on collecting its own garbage.
  target_compile_options(phasebox_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=600000>)
  # The package brings its own C++ library, so what an older macOS lacks does not matter.
  target_compile_definitions(phasebox_options INTERFACE $<$<PLATFORM_ID:Darwin>:_LIBCPP_DISABLE_AVAILABILITY>)
  if(PHASEBOX_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1 -Og)
    add_link_options(-fsanitize=address,undefined)
  endif()
endif()

option(PHASEBOX_UNITY "Compile each folder's sources as one" ON)

# Most of a source's compile time goes on templates that its neighbours use too, so the sources of a folder are
# compiled as one. Their private names must therefore differ. Three kinds of file stay apart: those that Highway
# compiles once for each vector width; those that are slow by themselves, through Eigen, CLI11 or toml++; and those
# that bring in windows.h, as oneTBB can, whose macros take plain words such as `near`.
function(phasebox_compile_by_folder target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${PHASEBOX_UNITY} UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} apart REGEX "hwy/foreach_target.h|TOML_IMPLEMENTATION|#include <(Eigen/|CLI/|tbb/|windows.h)")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(NOT apart)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# For code that no step and no frame waits on. It compiles a fifth sooner.
function(phasebox_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
endfunction()

# phasebox_library(FOLDER DEPENDENCY...): the target phasebox_FOLDER, from every source in src/FOLDER. A source in
# a folder browser/ is for the web page alone, where it takes the place of its namesake in the folder above.
function(phasebox_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  if(EMSCRIPTEN)
    set(replaced ${sources})
    list(FILTER replaced INCLUDE REGEX "/browser/[^/]*$")
    list(TRANSFORM replaced REPLACE "/browser(/[^/]*)$" "\\1")
    list(REMOVE_ITEM sources ${replaced})
  else()
    list(FILTER sources EXCLUDE REGEX "/browser/[^/]*$")
  endif()
  add_library(phasebox_${folder} STATIC ${sources})
  target_include_directories(phasebox_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(phasebox_${folder} PUBLIC phasebox_options ${ARGN})
  phasebox_compile_by_folder(phasebox_${folder})
endfunction()
