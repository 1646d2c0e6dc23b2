# A folder uses only those above it.
chiplane_library(config chiplane_spec nlohmann_json::nlohmann_json yaml-cpp)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake)
chiplane_embed_presets(chiplane_config)
chiplane_library(model chiplane_spec)
add_subdirectory(import/onnx)
chiplane_library(import chiplane_config chiplane_model chiplane_onnx)
chiplane_library(reference chiplane_model)
target_compile_options(chiplane_reference PRIVATE -O3 -fwrapv)
chiplane_library(compiler chiplane_config chiplane_model)
chiplane_library(plan chiplane_config chiplane_model)
chiplane_library(verifier chiplane_spec)
target_compile_options(chiplane_verifier PRIVATE -O3)
chiplane_library(runtime chiplane_compiler chiplane_verifier chiplane_plan chiplane_reference chiplane_platform)
chiplane_library(report chiplane_plan)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(chiplane ${cli_sources})
set_target_properties(chiplane PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(chiplane PRIVATE CHIPLANE_VERSION="${PROJECT_VERSION}")
# Nothing here is worth the time that optimising CLI11 takes.
target_compile_options(chiplane PRIVATE -O0)
target_link_libraries(chiplane PRIVATE
  chiplane_import chiplane_runtime chiplane_report CLI11::CLI11 chiplane_options)
