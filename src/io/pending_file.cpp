#include "io/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace trackgen::detail {

namespace fs = std::filesystem;

namespace {

// Makes an empty file in `folder` under a new name, and returns it open, or -1 with errno set.
int create_partial(const fs::path& folder, std::string& path) {
  constexpr std::string_view suffix = ".partial";
  path = (folder / "trackgen-XXXXXX").concat(suffix);
  const int reserved = ::mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC);
  if (reserved < 0) return -1;
  // That file is its owner's alone. The umask cannot be read without changing it, so the kernel applies it to another.
  ::close(reserved);
  ::unlink(path.c_str());
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

}  // namespace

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
  const int descriptor = create_partial(destination.parent_path(), partial_);
  if (descriptor < 0 && (errno == ENOSPC || errno == EDQUOT)) fail(std::strerror(errno));
  if (descriptor < 0) refuse(errno == ENOENT ? "its folder does not exist" : std::strerror(errno));
  ::close(descriptor);
  if (fs::exists(older))
    fs::permissions(partial_, older.permissions() | fs::perms::owner_read | fs::perms::owner_write, error);
}

PendingFile::~PendingFile() {
  if (!committed_) ::unlink(partial_.c_str());
}

void PendingFile::append(std::string_view bytes) const {
  std::FILE* const stream = std::fopen(partial_.c_str(), "ab");
  if (stream == nullptr) fail(std::strerror(errno));
  const int cause = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() ? 0 : errno;
  if (std::fclose(stream) != 0 || cause != 0) fail(std::strerror(cause != 0 ? cause : errno));
}

void PendingFile::commit() {
  if (std::rename(partial_.c_str(), destination_.c_str()) != 0) fail(std::strerror(errno));
  committed_ = true;
}

void PendingFile::fail(const std::string& cause) const {
  throw std::runtime_error("cannot write " + target_ + ": " + cause);
}

}  // namespace trackgen::detail
