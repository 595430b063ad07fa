# One program a folder. The target `tests` builds them all.
add_custom_target(tests)

# phasebox_test(FOLDER DEPENDENCY...): the program FOLDER_tests, from every source in tests/FOLDER.
function(phasebox_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  if(MSVC) # RapidCheck's DLL does not export its data.
    foreach(source IN LISTS sources)
      file(STRINGS ${source} properties REGEX "#include <rapidcheck")
      if(properties)
        list(REMOVE_ITEM sources ${source})
      endif()
    endforeach()
  endif()
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  # On Windows this DLL holds a GoogleTest of its own. Linked to a second one, a program would find no tests.
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main ${ARGN})
  phasebox_compile_by_folder(${folder}_tests)
  phasebox_optimize_lightly(${folder}_tests)
  add_dependencies(tests ${folder}_tests)
  add_test(NAME ${folder} COMMAND ${folder}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
endfunction()

phasebox_test(base phasebox_base)

phasebox_test(ode phasebox_ode)

phasebox_test(integrators phasebox_integrators)

phasebox_test(expr phasebox_expr hwy::hwy)

phasebox_test(scene phasebox_elements rapidcheck)

phasebox_test(physics phasebox_step phasebox_elements)

phasebox_test(elements phasebox_sim hwy::hwy)

phasebox_test(step phasebox_step phasebox_elements)

phasebox_test(sim phasebox_sim)

phasebox_test(contacts phasebox_sim)

phasebox_test(analysis phasebox_analysis)

phasebox_test(diagnose phasebox_diagnose)

phasebox_test(plots phasebox_plots)

phasebox_test(constraints phasebox_analysis)

phasebox_test(lessons phasebox_plots)

phasebox_test(share phasebox_share)

phasebox_test(output phasebox_output PNG::PNG GIF::GIF)
target_compile_definitions(output_tests PRIVATE PHASEBOX_FONT_DIR="${PHASEBOX_FONT_DIR}")

add_executable(fuzz fuzz/main.cpp fuzz/sweep_target.cpp fuzz/targets.cpp)
target_include_directories(fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz PRIVATE phasebox_diagnose)
add_dependencies(tests fuzz)
foreach(reader scene run sweep equations expression method table)
  add_test(NAME fuzz-${reader} COMMAND fuzz ${reader})
endforeach()

if(UNIX)
  add_test(NAME run-script COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run/run_test.sh ${PROJECT_SOURCE_DIR}/run)
endif()

# These drive the real window through Xvfb and xdotool.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_library(XCB_LIBRARY xcb REQUIRED)
  phasebox_test(window phasebox_app nlohmann_json::nlohmann_json ${XCB_LIBRARY})
  add_dependencies(window_tests phasebox)
  target_compile_definitions(window_tests PRIVATE PHASEBOX_PROGRAM="$<TARGET_FILE:phasebox>")
endif()

phasebox_test(ui phasebox_ui rapidcheck)

phasebox_test(cli phasebox_cli nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE PHASEBOX_PROGRAM="$<TARGET_FILE:phasebox>")
add_dependencies(cli_tests phasebox)

phasebox_test(released phasebox_cli nlohmann_json::nlohmann_json)
