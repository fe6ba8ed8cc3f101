#include <trackgen/detail/core/text.hpp>

#include "readers.hpp"

#include <cstdint>
#include <cstring>

namespace trackgen::detail::exchange {
namespace {

constexpr std::size_t most_header_bytes = 65535;

std::uint64_t unsigned_of(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < bytes.size(); ++k)
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? k : bytes.size() - 1 - k]);
  return value;
}

double real_of(std::string_view bytes, bool big_endian) {
  const std::uint64_t bits = unsigned_of(bytes, big_endian);
  double wide = 0;
  std::memcpy(&wide, &bits, sizeof wide);
  const auto low_bits = static_cast<std::uint32_t>(bits);
  float narrow = 0;
  std::memcpy(&narrow, &low_bits, sizeof narrow);
  return bytes.size() == sizeof wide ? wide : narrow;
}

// The header is a Python dictionary. This is the value of a key, up to one of the characters `ends`.
std::string value_of(std::string_view header, const std::string& key, const char* ends) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t end = header.find_first_of(ends, colon);
  if (end == std::string_view::npos) refuse_file("its NumPy header has no " + key);
  std::string value;
  for (const char c : header.substr(colon + 1, end - colon - 1)) {
    if (std::string_view(" '\"(").find(c) == std::string_view::npos) value += c;
  }
  return value;
}

struct NpyArray {
  std::string_view data;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t value_bytes = 0;
  bool big_endian = false;
  bool by_column = false;

  double at(std::size_t row, std::size_t column) const {
    const std::size_t index = by_column ? column * rows + row : row * columns + column;
    const double value = real_of(data.substr(index * value_bytes, value_bytes), big_endian);
    if (!std::isfinite(value) || std::abs(value) > greatest_number)
      refuse_file("row " + std::to_string(row) + ": " + shortest(value) +
                  " is not a finite number within the limit of 1e9");
    return value;
  }
};

void read_shape(std::string_view header, NpyArray& array) {
  std::string shape = value_of(header, "shape", ")");
  shape.erase(std::remove(shape.begin(), shape.end(), 'L'), shape.end());  // Python 2 wrote 155L.
  const std::size_t comma = shape.find(',');
  const std::string columns = comma == std::string::npos ? "" : shape.substr(comma + 1);
  const double rows = parse_number(shape.substr(0, comma)).value_or(-1);
  if (!std::isfinite(rows) || rows < 0 || rows != std::floor(rows) || (columns != "6" && columns != "2"))
    refuse_file("its shape is " + excerpt('(' + shape + ')') +
                ", expected (N, 6) for center, inner and outer, or (N, 2)");
  if (rows > most_points)
    refuse_file("it has " + shortest(rows) + " rows, and the limit is " + std::to_string(most_points));
  array.rows = static_cast<std::size_t>(rows);
  array.columns = columns == "6" ? 6 : 2;
}

NpyArray open_array(std::string_view bytes) {
  if (bytes.size() < 12) refuse_file("it is cut short in its NumPy header");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    refuse_file("its NumPy format is version " + std::to_string(version) + ", expected 1 to 3");
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t header_bytes = unsigned_of(bytes.substr(8, start - 8), false);
  if (header_bytes > most_header_bytes) refuse_file("its NumPy header is longer than the limit of 65535 bytes");
  if (header_bytes > bytes.size() - start) refuse_file("it is cut short in its NumPy header");
  const std::string_view header = bytes.substr(start, header_bytes);

  NpyArray array;
  const std::string type = value_of(header, "descr", ",}");
  if (type != "<f8" && type != ">f8" && type != "<f4" && type != ">f4")
    refuse_file("its type is " + excerpt(type) + ", expected float64 or float32");
  array.big_endian = type[0] == '>';
  array.value_bytes = type[2] == '8' ? 8 : 4;
  const std::string order = value_of(header, "fortran_order", ",}");
  if (order != "True" && order != "False")
    refuse_file("its fortran_order is " + excerpt(order) + ", expected True or False");
  array.by_column = order == "True";
  read_shape(header, array);
  array.data = bytes.substr(start + header_bytes);
  if (const std::size_t wanted = array.rows * array.columns * array.value_bytes; array.data.size() != wanted) {
    refuse_file(std::string(array.data.size() < wanted ? "it is cut short" : "it is too long") + ": its shape needs " +
                std::to_string(wanted) + " bytes of data, and it has " + std::to_string(array.data.size()));
  }
  return array;
}

}  // namespace

ImportCircuit read_npy(std::string_view bytes) {
  const NpyArray array = open_array(bytes);
  ImportCircuit circuit;
  circuit.row_word = "row";
  circuit.repeats_first_point = true;
  circuit.gates.resize(array.rows);
  for (std::size_t row = 0; row < array.rows; ++row) {
    const auto point = [&](std::size_t column) { return Xy{array.at(row, column), array.at(row, column + 1)}; };
    Gate& gate = circuit.gates[row];
    gate.row = static_cast<int>(row);
    gate.center = point(0);
    if (array.columns == 6) gate.border = {point(2), point(4)};
  }
  if (array.columns == 6) {
    circuit.given = ImportCircuit::Given::borders;
    put_left_first(circuit.gates);  // The inner border is on the left only if the lap runs counter-clockwise.
  }
  return circuit;
}

}  // namespace trackgen::detail::exchange
