# Benches take longer to compile than to run, so they are not optimised.
add_compile_options(-O0)

file(GLOB shared_sources CONFIGURE_DEPENDS harness/*.cpp model/*.cpp stimulus/*.cpp)
add_library(chiplane_bench STATIC ${shared_sources})
target_include_directories(chiplane_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(chiplane_bench PUBLIC chiplane_spec chiplane_options)

# chiplane_bench(FOLDER [DEPENDENCY...]) builds FOLDER/*.cpp as FOLDER_bench, and adds its tests.
function(chiplane_bench folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_bench ${sources})
  target_link_libraries(${folder}_bench PRIVATE chiplane_bench ${ARGN})
  foreach(seed 1 2 3 4)
    add_test(NAME "${folder} bench: seed ${seed}" COMMAND ${folder}_bench --seed ${seed})
  endforeach()
endfunction()

chiplane_bench(core chiplane_core)
chiplane_bench(array chiplane_pins)
chiplane_bench(sram chiplane_pins)

chiplane_verilate(output_stage Lanes=5)
chiplane_bench(output_stage chiplane_pins verilated_output_stage)

chiplane_verilate(vector_unit Lanes=7)
chiplane_bench(vector_unit chiplane_pins verilated_vector_unit)
