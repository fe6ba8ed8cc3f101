#include "commands.hpp"
#include "io/pending_file.hpp"
#include "signals.hpp"

#include <iostream>
#include <new>
#include <stdexcept>

namespace trackgen::cli {

ExitStatus run(const Answer& answer) {
  std::cout << answer.text;
  return done;
}

ExitStatus run_program(const std::function<ExitStatus()>& body, bool speaks) {
  const auto report = [&](const char* cause, ExitStatus status) {
    if (speaks) std::cerr << "trackgen: " + std::string(cause) + '\n';
    return status;
  };
  detail::fill_closed_streams();
  install_signal_handlers(speaks);
  try {
    const ExitStatus status = body();
    return std::cout.flush() ? status : report("cannot write to standard output", failed);
  } catch (const std::invalid_argument& error) {
    return report(error.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory", failed);
  } catch (const std::exception& error) {
    return report(error.what(), failed);
  }
}

}  // namespace trackgen::cli
