#include "series.hpp"

#include <trackgen/detail/core/check.hpp>
#include <trackgen/detail/core/text.hpp>

#include "io/export/names.hpp"
#include "io/flush.hpp"
#include "io/unicode.hpp"
#include "io/xml.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace trackgen::detail::record {
namespace {

namespace fs = std::filesystem;

const std::string& checked_path(const std::string& path) {
  const Check check("trackgen::RunRecorder");
  if (fs::path(path).extension() != ".pvd") check.fail("the path is " + excerpt(path), "one that ends in .pvd");
  // The collection names its folder.
  const std::string name = fs::path(path).filename();
  if (exchange::xml_text(printable(name, name.size())) != name)
    check.fail("the file's name is " + excerpt(name), "UTF-8 without control characters");
  return path;
}

bool is_frame(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  const auto begins = [&](const char* kind) { return name.rfind(kind, 0) == 0; };
  return entry.is_regular_file() && entry.path().extension() == ".vtp" &&
         (begins("cars_") || begins("obstacles_") || begins("track_"));
}

}  // namespace

Series::Series(const std::string& path)
    : index_(checked_path(path), Replace::anything), folder_(fs::path(path).replace_extension(".frames")) {
  require_own_folder();
  // pugixml would hold the whole document, so it writes only the entries.
  index_.append(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n");
  std::string staging = folder_.parent_path() / "trackgen-partial-XXXXXX";
  if (::mkdtemp(staging.data()) == nullptr) index_.fail(std::strerror(errno));
  staging_ = staging;
}

Series::~Series() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

// A commit replaces the folder, and must not take a user's files with it.
void Series::require_own_folder() const {
  const fs::file_status status = fs::symlink_status(folder_);
  if (!fs::exists(status)) return;
  if (fs::is_directory(status) && std::all_of(fs::directory_iterator(folder_), {}, is_frame)) return;
  throw std::invalid_argument("cannot write " + index_.target() + ": " + folder_.string() +
                              " is in the way, and is not just an older recording");
}

std::string Series::store(const std::string& kind, const std::string& bytes) {
  // mkdtemp's own folder is its owner's alone, while this one follows the umask.
  if (stored_ == 0) fs::create_directory(staging_ / "new");
  const std::string name = kind + '_' + std::to_string(stored_++) + ".vtp";
  std::ofstream file(staging_ / "new" / name, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) index_.fail(std::strerror(errno));
  return folder_.filename() / name;
}

void Series::list(double time, int part, const std::string& name, const std::string& file) const {
  pugi::xml_document document;
  std::ostringstream line;
  line.exceptions(std::ios::badbit);
  add_element(document, "DataSet",
              {{"timestep", shortest(time)}, {"part", std::to_string(part)}, {"name", name}, {"file", file}})
      .print(line, "  ", pugi::format_default, pugi::encoding_utf8, 2);
  index_.append(line.str());
}

void Series::commit() {
  index_.append("  </Collection>\n</VTKFile>\n");
  std::vector<std::string> written{staging_ / "new"};
  for (const fs::directory_entry& frame : fs::directory_iterator(staging_ / "new")) written.push_back(frame.path());
  flush_to_disk(std::move(written));
  require_own_folder();
  if (fs::exists(folder_)) fs::rename(folder_, staging_ / "old");
  bool is_in_place = false;
  try {
    fs::rename(staging_ / "new", folder_);
    is_in_place = true;
    index_.commit();
  } catch (...) {
    std::error_code ignored;
    if (is_in_place) fs::rename(folder_, staging_ / "new", ignored);
    fs::rename(staging_ / "old", folder_, ignored);
    throw;
  }
}

}  // namespace trackgen::detail::record
