# phasebox_embed(TARGET FUNCTION FILE...) compiles files into TARGET, which must declare
#   std::span<const base::Resource> phasebox::FUNCTION();
# Each resource is named after its file, without the folder.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(phasebox_embed target function)
    string(MAKE_C_IDENTIFIER ${function} stem)
    set(output ${CMAKE_BINARY_DIR}/embedded/${stem}.cpp)
    # The names go in a file, since a command on Windows holds only 8,191 characters.
    file(GENERATE OUTPUT ${output}.files CONTENT "${ARGN}")
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${output}.files ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${function}"
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

file(READ ${OUTPUT}.files FILES)
set(arrays "")
set(entries "")
set(count 0)
foreach(path IN LISTS FILES)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  cmake_path(GET path FILENAME name)
  string(APPEND arrays "const unsigned char file${count}[] = {${bytes}0};\n")
  string(APPEND entries
    "{\"${name}\", {reinterpret_cast<const char*>(file${count}), sizeof file${count} - 1}},\n")
  math(EXPR count "${count} + 1")
endforeach()

string(REGEX MATCH "^(.*)::(.*)$" matched "phasebox::${FUNCTION}")
file(WRITE ${OUTPUT} "#include \"base/resource.hpp\"
namespace ${CMAKE_MATCH_1} {
namespace {
${arrays}}
std::span<const base::Resource> ${CMAKE_MATCH_2}() {
static const base::Resource all[] = {
${entries}{}};
return {all, ${count}};
}
}
")
