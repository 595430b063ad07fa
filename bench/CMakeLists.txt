find_path(ODEINT_DIR boost/numeric/odeint.hpp REQUIRED)

add_executable(phasebox_bench
  cloth_parts.cpp
  contact_parts.cpp
  contest.cpp
  eigen_peer.cpp
  lammps_peer.cpp
  main.cpp
  odeint_peer.cpp
  page_peer.cpp
  program_peer.cpp
  rebound_peer.cpp
  small_parts.cpp
  typed_parts.cpp
  wide_parts.cpp
  work.cpp
  xppaut_peer.cpp)
set_source_files_properties(page_peer.cpp PROPERTIES COMPILE_DEFINITIONS PHASEBOX_ROOT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(rebound_peer.cpp PROPERTIES
  COMPILE_DEFINITIONS PHASEBOX_REBOUND_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/rebound_peer.py")
target_include_directories(phasebox_bench SYSTEM PRIVATE ${ODEINT_DIR})
target_link_libraries(phasebox_bench PRIVATE phasebox_app Eigen3::Eigen)
set_source_files_properties(eigen_peer.cpp odeint_peer.cpp PROPERTIES COMPILE_OPTIONS -O3)

find_path(BOX2D_DIR b2_world.h PATHS /usr/include/box2d /usr/local/include/box2d)
find_library(BOX2D_LIBRARY box2d PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
if(BOX2D_DIR AND BOX2D_LIBRARY)
  # Copied here so that the system's other headers and libraries stay out of the environment's way.
  set(peer ${CMAKE_CURRENT_BINARY_DIR}/peer)
  file(COPY ${BOX2D_DIR} DESTINATION ${peer}/include)
  file(COPY ${BOX2D_LIBRARY} DESTINATION ${peer} FOLLOW_SYMLINK_CHAIN)
  cmake_path(GET BOX2D_LIBRARY FILENAME name)
  target_sources(phasebox_bench PRIVATE box2d_peer.cpp)
  target_include_directories(phasebox_bench SYSTEM PRIVATE ${peer}/include)
  target_link_libraries(phasebox_bench PRIVATE ${peer}/${name})
  set_source_files_properties(contact_parts.cpp PROPERTIES COMPILE_DEFINITIONS PHASEBOX_HAS_BOX2D)
endif()

find_path(BULLET_DIR btBulletCollisionCommon.h PATHS /usr/include/bullet /usr/local/include/bullet)
find_library(BULLET_LIBRARY BulletSoftBody PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
if(BULLET_DIR AND BULLET_LIBRARY)
  set(peer ${CMAKE_CURRENT_BINARY_DIR}/peer)
  cmake_path(GET BULLET_LIBRARY PARENT_PATH folder)
  cmake_path(GET BULLET_LIBRARY EXTENSION suffix)
  foreach(part BulletSoftBody BulletDynamics BulletCollision LinearMath)
    file(COPY ${folder}/lib${part}${suffix} DESTINATION ${peer} FOLLOW_SYMLINK_CHAIN)
    target_link_libraries(phasebox_bench PRIVATE ${peer}/lib${part}${suffix})
  endforeach()
  target_sources(phasebox_bench PRIVATE bullet_peer.cpp)
  target_include_directories(phasebox_bench SYSTEM PRIVATE ${BULLET_DIR})
  set_source_files_properties(cloth_parts.cpp PROPERTIES COMPILE_DEFINITIONS PHASEBOX_HAS_BULLET)
endif()
