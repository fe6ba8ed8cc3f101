// A program of its own, because what it tests is its exit.

#include <trackgen/io/track_file.hpp>

#include <hdf5.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

int main() {
  H5open();  // as a host code that has its own files
  const rlimit room{1024, 1024};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &room);
  try {
    trackgen::TrackWriter(std::filesystem::temp_directory_path() / "trackgen-full-disk.h5", {}).commit();
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 1;
}
