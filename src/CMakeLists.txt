# One target a folder. A folder may include only what it is linked to here.

phasebox_library(base glm::glm fmt::fmt Threads::Threads PRIVATE TBB::tbb FastFloat::fast_float)

phasebox_library(ode phasebox_base PRIVATE Eigen3::Eigen hwy::hwy)

phasebox_library(expr phasebox_base PRIVATE hwy::hwy)

phasebox_library(integrators phasebox_ode phasebox_expr PRIVATE Eigen3::Eigen)
file(GLOB method_sources CONFIGURE_DEPENDS integrators/methods/*.cpp)
phasebox_embed(phasebox_integrators integrators::method_sources ${method_sources})

phasebox_library(scene phasebox_expr PRIVATE tomlplusplus::tomlplusplus Iconv::Iconv)
target_compile_definitions(phasebox_scene PRIVATE TOML_HEADER_ONLY=0 TOML_ENABLE_FORMATTERS=0)
phasebox_optimize_lightly(phasebox_scene)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
phasebox_embed(phasebox_scene scene::builtin_scenes ${scenes})

phasebox_library(physics phasebox_ode phasebox_scene PRIVATE Eigen3::Eigen hwy::hwy)

phasebox_library(elements phasebox_physics PRIVATE hwy::hwy)

phasebox_library(step phasebox_physics phasebox_integrators)

# Their long loops are vectorised by hand. On a short one, clang's wide loads of what has only just been stored take
# longer than the loop.
foreach(folder integrators physics step)
  target_compile_options(phasebox_${folder} PRIVATE
    $<$<CXX_COMPILER_ID:Clang,AppleClang>:-fno-vectorize -fno-slp-vectorize -fno-unroll-loops>)
endforeach()

phasebox_library(sim phasebox_step phasebox_elements)

phasebox_library(analysis phasebox_sim phasebox_output PRIVATE Eigen3::Eigen)

phasebox_library(output phasebox_base PRIVATE PNG::PNG GIF::GIF plutovg::plutovg Fontconfig::Fontconfig)
set(fonts Inter-Regular.ttf Inter-SemiBold.ttf DejaVuSans.ttf SourceCodePro-Regular.ttf)
list(TRANSFORM fonts PREPEND ${PHASEBOX_FONT_DIR}/)
phasebox_embed(phasebox_output output::fonts ${fonts})

phasebox_library(diagnose phasebox_analysis PRIVATE Eigen3::Eigen FastFloat::fast_float)

phasebox_library(plots phasebox_analysis phasebox_output)

phasebox_library(share phasebox_sim PRIVATE ZLIB::ZLIB)

phasebox_library(render phasebox_base PRIVATE glad::glad ${CMAKE_DL_LIBS})
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
phasebox_embed(phasebox_render render::shaders ${shaders})

phasebox_library(ui phasebox_diagnose phasebox_plots phasebox_share phasebox_render phasebox_output imgui::imgui)

if(EMSCRIPTEN) # web/CMakeLists.txt goes on from here.
  return()
endif()

phasebox_library(app phasebox_ui phasebox_render SDL2::SDL2)
target_compile_definitions(phasebox_app PRIVATE PHASEBOX_SITE="$ENV{PHASEBOX_SITE}")

phasebox_library(cli phasebox_diagnose phasebox_plots phasebox_share PRIVATE CLI11::CLI11)
target_compile_definitions(phasebox_cli PRIVATE PHASEBOX_VERSION="${PROJECT_VERSION}")
phasebox_optimize_lightly(phasebox_cli)

add_executable(phasebox main.cpp)
target_link_libraries(phasebox PRIVATE phasebox_cli phasebox_app)
set_target_properties(phasebox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
