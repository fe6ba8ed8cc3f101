#pragma once

#include <string>
#include <string_view>

namespace trackgen::detail {

// A file that is written under another name in its folder, so that it appears whole or not at all.
class PendingFile {
 public:
  // Throws std::invalid_argument if `target` is no place for a file.
  explicit PendingFile(std::string target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  // Removes the file unless it was committed.
  ~PendingFile();

  const std::string& target() const { return target_; }
  const std::string& partial_path() const { return partial_; }

  void append(std::string_view bytes) const;
  void commit();

  // Throws std::runtime_error, with the target's name.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string target_;
  std::string destination_;  // the target, with symbolic links followed
  std::string partial_;
  bool committed_ = false;
};

}  // namespace trackgen::detail
