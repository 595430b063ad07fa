# Run at install time: copies the environment's libraries that the program needs. The system's own, the C
# library and the GL driver among them, stay where they are.

cmake_policy(VERSION 3.25...4.4)

# These are opened by name while the program runs, so no list of dependencies shows them. sdl2-compat asks
# for exactly these names of SDL 3; each is a link, and is copied with the file that it leads to.
file(GLOB opened_later
  ${environment_libraries}/libSDL3.so.0 ${environment_libraries}/libEGL.so.1
  ${environment_libraries}/libSDL3.dylib ${environment_libraries}/SDL3.dll)

file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES ${program}
  LIBRARIES ${opened_later}
  DIRECTORIES ${environment_libraries}
  PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)"
  POST_EXCLUDE_REGEXES "[Ss]ystem32"
  RESOLVED_DEPENDENCIES_VAR needed
  CONFLICTING_DEPENDENCIES_PREFIX conflicting)

foreach(library IN LISTS needed opened_later conflicting_FILENAMES)
  cmake_path(GET library FILENAME name)
  if(EXISTS ${environment_libraries}/${name})
    file(INSTALL ${environment_libraries}/${name} DESTINATION ${CMAKE_INSTALL_PREFIX}/${library_folder}
         TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
  endif()
endforeach()

# The environment's compiler adds its own folder to every program's search path; this replaces the whole path.
if(CMAKE_HOST_LINUX)
  file(RPATH_SET FILE $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/phasebox NEW_RPATH "$ORIGIN/../${library_folder}")
endif()
