# Checks the status and the message that BENCH gives for each kind of command line.

function(expect status message)
  execute_process(COMMAND ${BENCH} ${ARGN}
    RESULT_VARIABLE found OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT found EQUAL status OR NOT output MATCHES "${message}")
    message(FATAL_ERROR "${ARGN}: expected ${status} and '${message}', found ${found}: ${output}")
  endif()
endfunction()

expect(0 "^Usage: " --help)
expect(0 "seed 18446744073709551615 passed" --seed 18446744073709551615)
expect(2 "unknown argument '--sead'" --sead 1)
expect(2 "--seed needs a value" --seed)
expect(2 "--waves needs a value" --waves --seed 1)
expect(2 "--seed is given twice" --seed 1 --seed 2)
foreach(seed -1 1x 0x10 18446744073709551616)
  expect(2 "not '${seed}'" --seed ${seed})
endforeach()
expect(2 "cannot write the waveform" --waves no-such-folder/waves.fst)
