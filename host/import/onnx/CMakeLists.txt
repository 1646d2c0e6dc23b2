file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(chiplane_onnx STATIC ${sources})
# Only ONNX's protobuf classes are used: its checker and shape inference know old opsets alone.
target_link_libraries(chiplane_onnx
  PUBLIC chiplane_config chiplane_model PRIVATE onnx_proto chiplane_options)
