#include "fabric/kernel.hpp"

#include <cstdlib>
#include <exception>
#include <systemc>
#include <utility>

namespace chiplane {
namespace {

const std::function<void()>* main_body = nullptr;
std::exception_ptr failure;

void rethrow_failure() {
  if (failure) {
    std::rethrow_exception(std::exchange(failure, nullptr));
  }
}

}  // namespace

void elaborate(const std::function<void()>& body) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  main_body = &body;
  sc_core::sc_elab_and_sim(0, nullptr);
  rethrow_failure();
}

void run_kernel() {
  sc_core::sc_start();
  rethrow_failure();
}

void fail_kernel() {
  if (!failure) {
    failure = std::current_exception();
    sc_core::sc_stop();
  }
}

}  // namespace chiplane

int sc_main(int /*argc*/, char** /*argv*/) {
  try {
    (*chiplane::main_body)();
  } catch (...) {
    chiplane::failure = std::current_exception();
  }
  return 0;
}
