#include "io/flush.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <set>
#include <stdexcept>

namespace trackgen::detail {

void flush_to_disk(std::vector<std::string> paths) {
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  // Each fsync waits for the disk. One syncfs waits once, but also for other programs' data.
  const bool are_many = paths.size() > 64;
  std::set<dev_t> flushed;
  for (const std::string& path : paths) {
    struct stat about {};
    if (are_many && ::stat(path.c_str(), &about) == 0 && flushed.count(about.st_dev) > 0) continue;
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const int cause = descriptor >= 0 && (are_many ? ::syncfs(descriptor) : ::fsync(descriptor)) == 0 ? 0 : errno;
    if (descriptor >= 0) ::close(descriptor);
    if (cause == 0) flushed.insert(about.st_dev);
    // A folder may allow writing but not reading, and some file systems have no way to flush.
    if (cause != 0 && cause != EACCES && cause != EINVAL && cause != ENOSYS && cause != ENOTSUP)
      throw std::runtime_error("cannot flush " + path + " to the disk: " + std::strerror(cause));
  }
}

void start_flush(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  ::close(descriptor);
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

}  // namespace trackgen::detail
