#include "io/pending_file.hpp"

#include "io/flush.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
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

bool have_same_bytes(const std::string& one, const std::string& other) {
  std::error_code error;
  if (fs::file_size(one, error) != fs::file_size(other, error)) return false;
  std::ifstream first(one, std::ios::binary);
  std::ifstream second(other, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return first && second && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

}  // namespace

fs::path through_links(fs::path path) {
  constexpr int most_links = 40;  // ends a loop of them
  std::error_code error;
  for (int k = 0; k < most_links && fs::is_symlink(path, error); ++k)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number.
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

PendingFile::PendingFile(std::string target, Replace replace, OwnFormat format)
    : target_(std::move(target)), replace_(replace), format_(format) {
  fill_closed_streams();
  const auto refuse = [&](const std::string& cause) {
    throw std::invalid_argument("cannot write " + target_ + ": " + cause);
  };
  std::error_code error;
  const fs::file_status older = fs::status(target_, error);
  if (older.type() == fs::file_type::none) refuse(error.message());
  if (fs::is_directory(older) || fs::path(target_).filename().empty()) refuse("it is a folder");
  if (fs::exists(older) && !fs::is_regular_file(older)) refuse("it is not a regular file");
  if (fs::exists(older) && ::access(target_.c_str(), W_OK) != 0) refuse(std::strerror(errno));
  require_own_format();

  const fs::path destination = through_links(target_);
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

void PendingFile::refuse_older(const std::string& why) const {
  throw std::invalid_argument(target_ + " is in the way, and " + why +
                              "; choose another name, or replace it with --force (Python: force=True)");
}

void PendingFile::require_own_format() const {
  if (replace_ != Replace::anything && format_.has != nullptr && fs::exists(target_) && !format_.has(target_))
    refuse_older(std::string("is not ") + format_.name);
}

void PendingFile::require_clear_way() const {
  if (replace_ == Replace::anything || !fs::exists(target_)) return;
  if (replace_ == Replace::same_format && format_.has != nullptr) return require_own_format();
  if (!have_same_bytes(partial_, target_)) refuse_older("its content would change");
}

void PendingFile::commit() {
  flush_to_disk({partial_});
  require_clear_way();
  take_name();
  flush_to_disk({folder_of(destination_)});
}

void PendingFile::commit(std::list<PendingFile>& files) {
  std::vector<std::string> partials;
  std::vector<std::string> folders;
  for (const PendingFile& file : files) {
    partials.push_back(file.partial_);
    folders.push_back(folder_of(file.destination_));
  }
  flush_to_disk(std::move(partials));
  for (const PendingFile& file : files) file.require_clear_way();
  for (PendingFile& file : files) file.take_name();
  flush_to_disk(std::move(folders));
}

void PendingFile::take_name() {
  if (std::rename(partial_.c_str(), destination_.c_str()) != 0) fail(std::strerror(errno));
  committed_ = true;
}

void PendingFile::fail(const std::string& cause) const {
  throw std::runtime_error("cannot write " + target_ + ": " + cause);
}

}  // namespace trackgen::detail
