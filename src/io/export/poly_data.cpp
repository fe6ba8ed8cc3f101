#include "poly_data.hpp"

#include "io/xml.hpp"
#include "names.hpp"

#include <array>
#include <cfloat>
#include <charconv>

namespace trackgen::detail::exchange {
namespace {

// The fewest digits that give the same number again.
void append_value(std::string& text, double value, VtkArray::Type type) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  char* const last = first + digits.size();
  if (std::isnan(value)) {
    text += "nan";  // VTK does not read one with a sign
  } else if (type == VtkArray::Type::int32) {
    text.append(first, std::to_chars(first, last, static_cast<int>(value)).ptr);
  } else if (type == VtkArray::Type::float32) {
    // VTK would read -inf as inf.
    text.append(first, std::to_chars(first, last, std::max(static_cast<float>(value), -FLT_MAX)).ptr);
  } else {
    text.append(first, std::to_chars(first, last, value).ptr);
  }
}

void add_values(pugi::xml_node parent, const char* element, const char* type, const VtkArray& array, int tuples) {
  std::string text;
  for (int k = 0; k < count_of(array.values); ++k) {
    text += k % 12 == 0 ? '\n' : ' ';
    append_value(text, array.values[k], array.type);
  }
  const pugi::xml_node node = add_element(parent, element,
                                          {{"type", type},
                                           {"Name", xml_text(array.name)},
                                           {"NumberOfComponents", std::to_string(array.components)},
                                           {"NumberOfTuples", std::to_string(tuples)},
                                           {"format", "ascii"}});
  if (!node.text().set((text + '\n').c_str())) throw std::bad_alloc();
}

void add_array(pugi::xml_node parent, const VtkArray& array) {
  constexpr std::array types{"Float32", "Float64", "Int32"};
  add_values(parent, "DataArray", types.at(static_cast<std::size_t>(array.type)), array,
             count_of(array.values) / array.components);
}

// VTK holds a string as the numbers of its bytes, and a 0 after them.
void add_name(pugi::xml_node parent, const std::string& name) {
  VtkArray bytes{"name", VtkArray::Type::int32};
  for (const char byte : xml_text(name)) bytes.values.push_back(static_cast<unsigned char>(byte));
  bytes.values.push_back(0);
  add_values(parent, "Array", "String", bytes, 1);
}

}  // namespace

std::string PolyData::encoded() const {
  pugi::xml_document document;
  const pugi::xml_node file = add_element(document, "VTKFile", {{"type", "PolyData"}, {"version", "1.0"}});
  const pugi::xml_node data = add_element(file, "PolyData");
  const pugi::xml_node fields = add_element(data, "FieldData");
  if (!name.empty()) add_name(fields, name);
  for (const VtkArray& array : field_data) add_array(fields, array);

  const pugi::xml_node piece = add_element(data, "Piece",
                                           {{"NumberOfPoints", std::to_string(points.values.size() / 3)},
                                            {"NumberOfLines", std::to_string(lines.size())},
                                            {"NumberOfPolys", std::to_string(polygons.size())}});
  for (const auto& [element, arrays] : {std::pair("PointData", &point_data), std::pair("CellData", &cell_data)}) {
    const pugi::xml_node node = add_element(piece, element);
    for (const VtkArray& array : *arrays) add_array(node, array);
  }
  add_array(add_element(piece, "Points"), points);
  for (const auto& [element, cells] : {std::pair("Lines", &lines), std::pair("Polys", &polygons)}) {
    const pugi::xml_node node = add_element(piece, element);
    add_array(node, cells->connectivity());
    add_array(node, cells->offsets());
  }
  return encode_xml(document);
}

}  // namespace trackgen::detail::exchange
