#include "io/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <utility>

namespace trackgen::detail {

namespace fs = std::filesystem;

PendingFile::PendingFile(std::string target) : target_(std::move(target)) {
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument("cannot write " + target_ + ": " + cause);
  };
  std::error_code error;
  const fs::file_status older = fs::status(target_, error);
  if (older.type() == fs::file_type::none) refuse(error.message());
  if (fs::is_directory(older) || fs::path(target_).filename().empty()) refuse("it is a folder");
  if (fs::exists(older) && !fs::is_regular_file(older)) refuse("it is not a regular file");
  if (fs::exists(older) && ::access(target_.c_str(), W_OK) != 0) refuse(std::strerror(errno));

  fs::path destination = target_;
  while (fs::is_symlink(destination, error)) destination = destination.parent_path() / fs::read_symlink(destination);
  destination_ = destination;
  std::random_device random;
  partial_ =
      destination.parent_path() / ("trackgen-" + std::to_string(random()) + std::to_string(random()) + ".partial");
  const int descriptor = ::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 && (errno == ENOSPC || errno == EDQUOT)) fail(std::strerror(errno));
  if (descriptor < 0) refuse(errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
  ::close(descriptor);
  if (fs::exists(older))
    fs::permissions(partial_, older.permissions() | fs::perms::owner_read | fs::perms::owner_write, error);
}

PendingFile::~PendingFile() {
  if (!committed_) ::unlink(partial_.c_str());
}

void PendingFile::commit() {
  if (std::rename(partial_.c_str(), destination_.c_str()) != 0) fail(std::strerror(errno));
  committed_ = true;
}

void PendingFile::fail(const std::string& cause) const {
  throw std::runtime_error("cannot write " + target_ + ": " + cause);
}

}  // namespace trackgen::detail
