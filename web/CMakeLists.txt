# Links the program for the browser, and packs it into phasebox.html with the page's script.

set(app ${PROJECT_SOURCE_DIR}/src/app)
file(GLOB browser_sources CONFIGURE_DEPENDS ${app}/browser/*.cpp)
add_executable(program ${app}/interface.cpp ${browser_sources})
target_link_libraries(program PRIVATE phasebox_ui embind)
target_compile_definitions(program PRIVATE PHASEBOX_SITE="$ENV{PHASEBOX_SITE}")
phasebox_compile_by_folder(program)
set_target_properties(program PROPERTIES SUFFIX .mjs)
# At -O1 the link leaves the compiler's code as it is, and the imports keep the names that scheduler.ts knows.
target_link_options(program PRIVATE -O1 --no-entry -Wl,--compress-relocations,--strip-all
  -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sFORCE_FILESYSTEM
  -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1536MB -sEXPORTED_RUNTIME_METHODS=FS,GL
  -sEXPORTED_FUNCTIONS=_emscripten_stack_get_current,__emscripten_stack_restore)

file(GLOB page_sources CONFIGURE_DEPENDS page.html pack.ts src/*)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/phasebox.html
  COMMAND esbuild ${CMAKE_CURRENT_SOURCE_DIR}/src/main.ts --bundle --minify --target=es2020 --log-level=error
          --alias:emscripten=$<TARGET_FILE:program> --outfile=script.js
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/pack.ts script.js program.wasm ${PROJECT_BINARY_DIR}/phasebox.html
  DEPENDS program ${page_sources}
  COMMENT "Packing phasebox.html"
  VERBATIM)

# For `./run bench browser`.
add_executable(page_lane ../bench/page_lane.cpp ../bench/contest.cpp)
target_link_libraries(page_lane PRIVATE phasebox_sim)
target_link_options(page_lane PRIVATE -O1 -sENVIRONMENT=node -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH)

add_custom_target(page DEPENDS ${PROJECT_BINARY_DIR}/phasebox.html page_lane)
