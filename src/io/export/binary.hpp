#pragma once

// Numbers as bytes, the least significant first.

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

namespace trackgen::detail::exchange {

template <class Number>
void append_binary(std::string& bytes, Number value) {
  std::conditional_t<sizeof value == 8, std::uint64_t,
                     std::conditional_t<sizeof value == 4, std::uint32_t, std::uint16_t>>
      bits = 0;
  static_assert(sizeof bits == sizeof value);
  std::memcpy(&bits, &value, sizeof bits);
  for (unsigned k = 0; k < sizeof bits; ++k) bytes += static_cast<char>(bits >> (8 * k) & 0xFFU);
}

// NumPy's format 1.0, for a table of float or double. The data begins at a multiple of 64 bytes.
template <class Real>
std::string npy_header(std::size_t rows, int columns) {
  std::string bytes("\x93NUMPY\x01\x00", 8);
  std::string fields = "{'descr': '<f" + std::to_string(sizeof(Real)) + "', 'fortran_order': False, 'shape': (" +
                       std::to_string(rows) + ", " + std::to_string(columns) + "), }";
  fields.append(63 - (bytes.size() + 2 + fields.size()) % 64, ' ') += '\n';
  append_binary(bytes, static_cast<std::uint16_t>(fields.size()));
  return bytes + fields;
}

}  // namespace trackgen::detail::exchange
