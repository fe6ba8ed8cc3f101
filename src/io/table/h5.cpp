#include "io/table/h5.hpp"

#include <trackgen/detail/core/text.hpp>

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <string_view>

namespace trackgen::detail::h5 {
namespace {

constexpr std::string_view no_locks = "the file system gives no lock";

std::mutex hdf5_mutex;
thread_local int turns_held = 0;

// Or a child of fork() could have a lock that nobody releases.
[[maybe_unused]] const int guards_forks =
    ::pthread_atfork([] { hdf5_mutex.lock(); }, [] { hdf5_mutex.unlock(); }, [] { hdf5_mutex.unlock(); });

// HDF5 keeps the identifier of a file that it failed to close, as on a full disk, and its exit handler crashes on that.
// So this one takes its place. That has to be arranged before the host code's first call of HDF5.
std::atomic<bool> a_close_failed{false};
void close_hdf5_if_sound() {
  if (!a_close_failed) H5close();
}
[[maybe_unused]] const bool guards_exit = H5dont_atexit() >= 0 && std::atexit(close_hdf5_if_sound) == 0;

// As HDF5 locks a file that it is writing. A file system without locks says no.
bool is_locked_for_writing(const std::string& path) {
  const char* const wish = std::getenv("HDF5_USE_FILE_LOCKING");
  if (wish != nullptr && (wish == std::string_view("FALSE") || wish == std::string_view("0"))) return false;
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool locked = ::flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  ::close(file);
  return locked;
}

// H5Fis_accessible would answer this, but HDF5 1.10 lacks it, and its H5Fis_hdf5 is gone from later ones.
bool has_signature(const std::string& path) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1A\n";
  std::ifstream file(path, std::ios::binary);
  std::string found(signature.size(), '\0');
  for (std::streamoff at = 0; file.seekg(at).read(found.data(), signature.size());
       at = std::max<std::streamoff>(512, 2 * at)) {
    if (found == signature) return true;
  }
  return false;
}

Id text_type(H5T_cset_t characters, std::size_t size = H5T_VARIABLE) {
  Id type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, size));
  check(H5Tset_cset(type, characters));
  return type;
}

void write_scalar(hid_t object, const char* name, hid_t type, const void* value, hid_t creation = H5P_DEFAULT) {
  const Id attribute(H5Acreate2(object, name, type, Id(H5Screate(H5S_SCALAR)), creation, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

Id open_scalar(hid_t object, const char* name, H5T_class_t kind, const char* kind_name) {
  if (check(H5Aexists(object, name)) == 0) throw Error(std::string("it has no attribute ") + name);
  Id attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Tget_class(Id(H5Aget_type(attribute))) != kind ||
      H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1) {
    throw Error(std::string("its attribute ") + name + " is not " + kind_name);
  }
  return attribute;
}

std::string checksum_name(const char* name) { return std::string(name) + "_checksum"; }

std::uint32_t checksum_of(const std::string& text) {
  std::vector<unsigned char> bytes(text.begin(), text.end());
  bytes.resize(text.size() + checksum_bytes);
  append_checksum(bytes.data(), text.size());
  std::uint32_t checksum = 0;
  for (std::size_t i = bytes.size(); i > text.size(); --i) checksum = checksum << 8U | bytes[i - 1];
  return checksum;
}

}  // namespace

int Id::release(hid_t id) {
  const int references = H5Idec_ref(id);
  if (references < 0) a_close_failed = true;
  return references;
}

Turn::Turn() {
  if (turns_held++ == 0) hdf5_mutex.lock();
  H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Turn::~Turn() {
  H5Eset_auto2(H5E_DEFAULT, printer_, data_);
  if (--turns_held == 0) hdf5_mutex.unlock();
}

void throw_last_error() {
  // The innermost entry is the nearest to the cause.
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* entry, void* out) -> herr_t {
    if (depth == 0 && entry->desc != nullptr) *static_cast<std::string*>(out) = entry->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  H5Eclear2(H5E_DEFAULT);  // A thread that ends would leak its entries.
  if (cause.find("unable to lock file") == 0)
    throw Error(std::string(no_locks) + ", and HDF5_USE_FILE_LOCKING asks for one; unset that variable");
  constexpr std::string_view marker = "errno = ";
  if (const std::size_t at = cause.rfind(marker); at != std::string::npos) {
    throw Error(std::strerror(static_cast<int>(std::strtol(cause.c_str() + at + marker.size(), nullptr, 10))));
  }
  // From 1.14 on, this is all that HDF5 says of a wrong checksum.
  if (cause.find("filter returned failure") == 0) throw Error("data fails its checksum, or does not decompress");
  throw Error(cause.empty() ? "HDF5 gives no cause" : cause);
}

Id fixed_text_type(H5T_cset_t characters) { return text_type(characters, sizeof(FixedText)); }

void read_texts(hid_t dataset, hid_t memory_space, hid_t file_space, std::vector<FixedText>& texts) {
  // HDF5 converts neither between character sets nor between fixed and variable lengths.
  const Id stored(H5Dget_type(dataset));
  const H5T_cset_t characters = H5Tget_cset(stored);
  if (check(H5Tis_variable_str(stored)) == 0) {
    check(H5Dread(dataset, fixed_text_type(characters), memory_space, file_space, H5P_DEFAULT, texts.data()));
    for (FixedText& text : texts) text.back() = '\0';
    return;
  }
  std::vector<char*> strings(texts.size());
  check(H5Dread(dataset, text_type(characters), memory_space, file_space, H5P_DEFAULT, strings.data()));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] = {};
    if (strings[i] != nullptr) std::string_view(strings[i]).copy(texts[i].data(), sizeof(FixedText) - 1);
    H5free_memory(strings[i]);
  }
}

void append_checksum(unsigned char* data, std::size_t size) {
  // The sum of big-endian 16-bit words, and the sum of its running values, in ones' complement.
  const auto fold = [](std::uint64_t x) { return x == 0 ? 0 : (x - 1) % 0xFFFF + 1; };
  constexpr std::size_t block_words = 256;  // few enough for 32 bits, so that the inner loop vectorises
  data[size] = 0;                           // pads an odd size
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  for (std::size_t first = 0; first < size; first += 2 * block_words) {
    const auto words = static_cast<std::uint32_t>(std::min(block_words, (size - first + 1) / 2));
    const unsigned char* block = data + first;
    std::uint32_t plain = 0;
    std::uint32_t weighted = 0;
    for (std::uint32_t left = words; left > 0; --left, block += 2) {
      const std::uint32_t word = block[0] * 256U + block[1];
      plain += word;
      weighted += left * word;
    }
    sum_of_sums = fold(sum_of_sums + words * sum + weighted);
    sum = fold(sum + plain);
  }
  const std::uint64_t checksum = sum_of_sums << 16U | sum;
  for (std::size_t i = 0; i < checksum_bytes; ++i) data[size + i] = static_cast<unsigned char>(checksum >> (8 * i));
}

Id file_access() {
  Id access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  return access;
}

Id open_to_read(const std::string& path) {
  if (is_locked_for_writing(path)) throw Unreadable("is open for writing in another program; close it there first");
  if (!has_signature(path)) throw Unreadable("is not an HDF5 file");
  try {
    return Id(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access()));
  } catch (const Error& error) {
    const std::string cause = error.what();
    if (cause.find(no_locks) == 0) throw Unreadable("cannot be read: " + cause);
    if (cause.find("already open for write") == std::string::npos) throw;
    throw Unreadable(
        "is open for writing in another program, or was never closed; if none has it, run h5clear -s on it");
  }
}

Id open_dataset(hid_t file, const std::string& name) {
  Id dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Id creation(H5Dget_create_plist(dataset));
  Shape chunk{1, 1};
  if (check(H5Pget_nfilters(creation)) == 0) return dataset;
  check(H5Pget_chunk(creation, 2, chunk.data()));
  // Two rows of chunks, since a window may lie across both, and two columns.
  const std::size_t bytes = 4 * chunk[0] * H5Tget_size(Id(H5Dget_type(dataset)));
  const Id access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, std::max<std::size_t>(bytes, 1U << 20U),
                           H5D_CHUNK_CACHE_W0_DEFAULT));
  dataset.close();  // or it would keep its cache
  return Id(H5Dopen2(file, name.c_str(), access));
}

void require_filters(hid_t dataset, const std::string& name) {
  const Id list(H5Dget_create_plist(dataset));
  for (int k = 0; k < check(H5Pget_nfilters(list)); ++k) {
    std::array<char, 64> label{};
    const H5Z_filter_t filter =
        check(H5Pget_filter2(list, k, nullptr, nullptr, nullptr, label.size() - 1, label.data(), nullptr));
    if (H5Zfilter_avail(filter) > 0) continue;
    throw Unreadable("stores " + name + " with the filter " + quote(label.data()) + " (number " +
                     std::to_string(filter) + "), which this HDF5 lacks; save it with gzip, or uncompressed");
  }
}

H5T_class_t class_of_values(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Id(H5Dget_type(dataset)));
  return kind == H5T_ENUM ? H5T_INTEGER : kind;
}

Id creation_list(hid_t kind) {
  Id list(H5Pcreate(kind));
  check(H5Pset_obj_track_times(list, false));
  return list;
}

void create_group(hid_t file, const char* path, bool keeps_order) {
  const Turn turn;
  const Id list = creation_list(H5P_GROUP_CREATE);
  if (keeps_order) check(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  Id(H5Gcreate2(file, path, H5P_DEFAULT, list, H5P_DEFAULT)).close();
}

bool exists(hid_t file, const std::string& path) {
  return check(H5Lexists(file, path.substr(0, path.rfind('/')).c_str(), H5P_DEFAULT)) > 0 &&
         check(H5Lexists(file, path.c_str(), H5P_DEFAULT)) > 0;
}

template <class Info>
static herr_t collect_name(hid_t /*group*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as the new file does
void copy_missing(hid_t from, hid_t to) {
  std::vector<std::string> names;
  if (H5Iget_type(from) == H5I_GROUP && H5Iget_type(to) == H5I_GROUP)
    check(H5Literate(from, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5L_info_t>, &names));
  for (const std::string& member : names) {
    const char* const name = member.c_str();
    // A link that leads nowhere has nothing to copy.
    if (H5Oexists_by_name(from, name, H5P_DEFAULT) <= 0) continue;
    if (check(H5Lexists(to, name, H5P_DEFAULT)) > 0) {
      copy_missing(Id(H5Oopen(from, name, H5P_DEFAULT)), Id(H5Oopen(to, name, H5P_DEFAULT)));
    } else {
      check(H5Ocopy(from, name, to, name, H5P_DEFAULT, H5P_DEFAULT));
    }
  }
  names.clear();
  check(H5Aiterate2(from, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name<H5A_info_t>, &names));
  for (const std::string& name : names) {
    if (check(H5Aexists(to, name.c_str())) > 0) continue;
    const Id attribute(H5Aopen(from, name.c_str(), H5P_DEFAULT));
    const Id type(H5Tcopy(Id(H5Aget_type(attribute))));
    const Id space(H5Aget_space(attribute));
    std::vector<char> values(check(H5Sget_simple_extent_npoints(space)) * H5Tget_size(type) + 1);
    check(H5Aread(attribute, type, values.data()));
    check(H5Awrite(Id(H5Acreate2(to, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)), type, values.data()));
    check(H5Dvlen_reclaim(type, space, H5P_DEFAULT, values.data()));
  }
}

std::vector<std::string> datasets_in(hid_t file, const char* path) {
  const Id group(H5Gopen2(file, path, H5P_DEFAULT));
  unsigned order = 0;
  check(H5Pget_link_creation_order(Id(H5Gget_create_plist(group)), &order));
  std::vector<std::string> names;
  check(H5Literate(group, order != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr,
                   collect_name<H5L_info_t>, &names));
  const auto is_other = [&](const std::string& name) {
    return H5Iget_type(Id(H5Oopen(group, name.c_str(), H5P_DEFAULT))) != H5I_DATASET;
  };
  names.erase(std::remove_if(names.begin(), names.end(), is_other), names.end());
  return names;
}

void write_attribute(hid_t object, const char* name, const std::string& text) {
  const char* characters = text.c_str();
  write_scalar(object, name, text_type(H5T_CSET_UTF8), &characters);
}

void write_attribute(hid_t object, const char* name, int number) {
  write_scalar(object, name, H5T_NATIVE_INT, &number);
}

std::string read_text_attribute(hid_t object, const char* name) {
  const Id attribute = open_scalar(object, name, H5T_STRING, "a string");
  const Id type(H5Aget_type(attribute));
  if (check(H5Tis_variable_str(type)) == 0) {
    std::string text(H5Tget_size(type), '\0');
    check(H5Aread(attribute, type, text.data()));
    return text.substr(0, text.find('\0'));
  }
  char* characters = nullptr;
  check(H5Aread(attribute, text_type(H5Tget_cset(type)), &characters));
  std::string text = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return text;
}

std::int64_t read_integer_attribute(hid_t object, const char* name) {
  std::int64_t number = 0;
  check(H5Aread(open_scalar(object, name, H5T_INTEGER, "an integer"), H5T_NATIVE_INT64, &number));
  return number;
}

// The attribute's name is declared as UTF-8. Other programs leave it ASCII, which tells their edits from damage.
void write_checked_text(hid_t object, const char* name, const std::string& text) {
  const Id creation(H5Pcreate(H5P_ATTRIBUTE_CREATE));
  check(H5Pset_char_encoding(creation, H5T_CSET_UTF8));
  const char* characters = text.c_str();
  write_scalar(object, name, text_type(H5T_CSET_UTF8), &characters, creation);
  const std::uint32_t checksum = checksum_of(characters);
  write_scalar(object, checksum_name(name).c_str(), H5T_NATIVE_UINT32, &checksum);
}

std::string read_checked_text(hid_t object, const char* name) {
  std::string text = read_text_attribute(object, name);
  H5A_info_t about{};
  check(H5Aget_info_by_name(object, ".", name, &about, H5P_DEFAULT));
  const std::string checksum = checksum_name(name);
  if (about.cset == H5T_CSET_UTF8 && check(H5Aexists(object, checksum.c_str())) > 0 &&
      read_integer_attribute(object, checksum.c_str()) != checksum_of(text))
    throw Error(std::string("its attribute ") + name + " fails its checksum");
  return text;
}

}  // namespace trackgen::detail::h5
