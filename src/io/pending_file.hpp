#pragma once

#include <trackgen/io/replace.hpp>

#include <filesystem>
#include <list>
#include <string>
#include <string_view>

namespace trackgen::detail {

// How to tell an older output from a user's other files.
struct OwnFormat {
  const char* name = nullptr;  // such as "a track file"
  bool (*has)(const std::string& path) = nullptr;
};

// A file that is written under another name in its folder, so that it appears whole or not at all.
class PendingFile {
 public:
  // Throws std::invalid_argument if `target` is no place for a file. Without a format, only equal bytes are the same.
  PendingFile(std::string target, Replace replace, OwnFormat format = {});
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  // Removes the file unless it was committed.
  ~PendingFile();

  const std::string& target() const { return target_; }
  const std::string& partial_path() const { return partial_; }

  void append(std::string_view bytes) const;
  // Once the file is whole: throws std::invalid_argument if it may not replace what is at the target now.
  void require_clear_way() const;
  void commit();
  // None is renamed before all may be, and all are on the disk.
  static void commit(std::list<PendingFile>& files);

  // Throws std::runtime_error, with the target's name.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[noreturn]] void refuse_older(const std::string& why) const;
  void require_own_format() const;
  void take_name();

  std::string target_;
  Replace replace_;
  OwnFormat format_;
  std::string destination_;  // the target, with symbolic links followed
  std::string partial_;
  bool committed_ = false;
};

// Where a write to the path ends up, even if no file is there yet.
std::filesystem::path through_links(std::filesystem::path path);

// Puts /dev/null on each closed standard stream. Otherwise a file would get its number, and with it what is printed.
void fill_closed_streams();

}  // namespace trackgen::detail
