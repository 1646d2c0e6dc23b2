# Runs BENCH with --waves WAVES, and checks that the file is whole and spans the run.

file(REMOVE ${WAVES})
execute_process(COMMAND ${BENCH} --seed 4 --waves ${WAVES}
  OUTPUT_VARIABLE report COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "in ([0-9]+) cycles" cycles "${report}")
set(cycles ${CMAKE_MATCH_1})

if(WAVES MATCHES "\\.vcd$")
  file(STRINGS ${WAVES} times REGEX "^#[0-9]+$")
  list(GET times -1 last)
  string(SUBSTRING ${last} 1 -1 last)
else()
  # An FST header gets its end time, here in picoseconds, when the file is closed.
  file(READ ${WAVES} end_time OFFSET 17 LIMIT 8 HEX)
  math(EXPR last "0x${end_time} / 1000")
endif()
file(SIZE ${WAVES} size)
file(REMOVE ${WAVES})

math(EXPR missing "${cycles} - ${last}")
if(missing LESS 0 OR missing GREATER 1 OR size LESS 10000)
  message(FATAL_ERROR "${WAVES} has ${size} bytes and ends in cycle ${last} of ${cycles}")
endif()
