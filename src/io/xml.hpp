#pragma once

// What the XML writers share.

#include <pugixml.hpp>

#include <initializer_list>
#include <new>
#include <sstream>
#include <string>
#include <utility>

namespace trackgen::detail {

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

inline pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlAttributes attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  // pugixml does not throw when memory runs out, and the file would lack a part.
  if (element.empty()) throw std::bad_alloc();
  for (const auto& [key, text] : attributes) {
    if (!element.append_attribute(key).set_value(text.c_str())) throw std::bad_alloc();
  }
  return element;
}

// In UTF-8, which the declaration says.
inline std::string encode_xml(pugi::xml_document& document) {
  pugi::xml_node declaration = document.prepend_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  std::ostringstream bytes;
  bytes.exceptions(std::ios::badbit);
  document.save(bytes, "  ");
  return bytes.str();
}

}  // namespace trackgen::detail
