#include "guarded_open.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

namespace trackgen::detail {

// HDF5 keeps strings in a heap without a checksum, and can crash or loop on a damaged one. So a child
// process, with a few seconds of processor time, opens the file first.
void require_harmless_header(const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) return;
  const pid_t child = ::fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    const rlimit seconds{3, 3};
    ::setrlimit(RLIMIT_CORE, &no_core);
    ::setrlimit(RLIMIT_CPU, &seconds);
    ::close(STDERR_FILENO);
    try {
      if (is_file_of(gate_file, path)) {
        const GateReader reader(path);
      } else {
        const TrackReader reader(path);
      }
    } catch (const std::exception&) {
      ::_exit(0);  // The parent meets the same error, and reports it.
    }
    ::_exit(0);
  }
  int status = 0;
  while (child > 0 && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) throw std::invalid_argument(path + " is damaged: HDF5 cannot read its header");
}

TrackReader open_track_file(const std::string& path) {
  require_harmless_header(path);
  return TrackReader(path);
}

GateReader open_gate_file(const std::string& path) {
  require_harmless_header(path);
  return GateReader(path);
}

}  // namespace trackgen::detail
