# What `cmake --install` writes, and what the target `package` packs: a tree that runs wherever it is put.

install(TARGETS phasebox RUNTIME DESTINATION bin)
install(DIRECTORY scenes DESTINATION share/phasebox)
install(FILES build/web/phasebox.html DESTINATION share/phasebox OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/phasebox OPTIONAL)
install(FILES README.md DESTINATION share/doc/phasebox OPTIONAL)
install(FILES LICENSE DESTINATION share/licenses/phasebox)
install(FILES third_party/README.md DESTINATION share/licenses/phasebox/third_party)
install(DIRECTORY third_party/licenses DESTINATION share/licenses/phasebox/third_party)
install(FILES assets/phasebox.desktop DESTINATION share/applications)
install(FILES assets/phasebox.svg DESTINATION share/icons/hicolor/scalable/apps)

# The libraries get a folder of their own, so that installing to /usr/local hides none of the system's.
set(library_folder lib/phasebox)
if(WIN32)
  set(library_folder bin)
elseif(APPLE)
  set_target_properties(phasebox PROPERTIES INSTALL_RPATH @executable_path/../${library_folder})
else()
  # Not INSTALL_RPATH: CMake makes room for that with empty entries, and those search the current folder.
  target_link_options(phasebox PRIVATE LINKER:-rpath,$ORIGIN/../${library_folder})
endif()
install(CODE "
  set(program [[$<TARGET_FILE:phasebox>]])
  set(environment_libraries [[$<TARGET_FILE_DIR:SDL2::SDL2>]])
  set(library_folder ${library_folder})
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])")
install(SCRIPT packaging/bundle_libraries.cmake)

string(REPLACE Darwin macos platform ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER phasebox-${PROJECT_VERSION}-${platform} CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/build/package)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
