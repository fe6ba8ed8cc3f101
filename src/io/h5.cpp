#include "h5.hpp"

#include <cstdlib>
#include <cstring>
#include <string_view>

namespace trackgen::detail::h5 {
namespace {

Id text_type(H5T_cset_t characters) {
  Id type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, characters));
  return type;
}

void write_scalar(hid_t object, const char* name, hid_t type, const void* value) {
  const Id attribute(H5Acreate2(object, name, type, Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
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

}  // namespace

void throw_last_error() {
  // The innermost entry is the nearest to the cause.
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* entry, void* out) -> herr_t {
    if (depth == 0 && entry->desc != nullptr) *static_cast<std::string*>(out) = entry->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  constexpr std::string_view marker = "errno = ";
  if (const std::size_t at = cause.rfind(marker); at != std::string::npos) {
    throw Error(std::strerror(static_cast<int>(std::strtol(cause.c_str() + at + marker.size(), nullptr, 10))));
  }
  throw Error(cause.empty() ? "HDF5 gives no cause" : cause);
}

Id file_access() {
  Id access(H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
  check(H5Pset_file_locking(access, true, true));
#endif
  return access;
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

}  // namespace trackgen::detail::h5
