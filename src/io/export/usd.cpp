// The mesh as a USD stage in text, whose parts are static colliders.

#include "mesh/mesh.hpp"

namespace trackgen::detail::exchange {
namespace {

std::string usd_string(std::string_view text) {
  std::string literal = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= 0x20 && byte != 0x7F && character != '"' && character != '\\') {
      literal += character;
      continue;
    }
    literal += '\\';
    for (const unsigned shift : {6U, 3U, 0U}) literal += static_cast<char>('0' + (byte >> shift & 7U));
  }
  return literal + '"';
}

// The fewest digits that give the same float32 again.
std::string usd_vector(const std::array<double, 3>& vector) {
  std::string text;
  for (const double value : vector) {
    std::array<char, 32> digits{};
    text += text.empty() ? "(" : ", ";
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(value)).ptr);
  }
  return text + ')';
}

template <class Values, class Spell>
std::string usd_array(const Values& values, Spell spell) {
  std::string text = "[";
  for (const auto& value : values) text.append(text.size() > 1 ? ", " : "").append(spell(value));
  return text + ']';
}

std::string usd_mesh(const mesh::Part& part) {
  const auto vectors = [](const std::vector<mesh::Point>& points) {
    return usd_array(points, [](mesh::Point point) { return usd_vector(coordinates(point, false)); });
  };
  const auto corners = [](const mesh::Face& face) {
    return std::to_string(face[0]) + ", " + std::to_string(face[1]) + ", " + std::to_string(face[2]);
  };
  std::string text = "\n    def Mesh " + usd_string(part.name) + " (\n";
  text += "        prepend apiSchemas = [\"PhysicsCollisionAPI\", \"PhysicsMeshCollisionAPI\"]\n    )\n    {\n";
  const auto add = [&](const char* attribute, const std::string& value) {
    text.append(8, ' ').append(attribute).append(" = ").append(value) += '\n';
  };
  add("uniform token physics:approximation", usd_string("none"));
  add("uniform token subdivisionScheme", usd_string("none"));
  add("uniform bool doubleSided", "1");
  add("color3f[] primvars:displayColor", '[' + usd_vector(part.colour) + ']');
  add("float3[] extent", usd_array(part.extent(false), usd_vector));
  add("int[] faceVertexCounts", usd_array(part.faces, [](const mesh::Face& /*face*/) { return "3"; }));
  add("int[] faceVertexIndices", usd_array(part.faces, corners));
  add("point3f[] points", vectors(part.vertices));
  add("normal3f[] normals", vectors(part.normals()) + " (interpolation = \"vertex\")");
  return text + "    }\n";
}

ExportedFiles usd_of(const mesh::Model& model) {
  std::string text =
      "#usda 1.0\n(\n    defaultPrim = " + usd_string(model.kind) + "\n    metersPerUnit = 1\n    upAxis = \"Z\"\n";
  if (!model.origin_remark.empty()) text += "    doc = " + usd_string(model.origin_remark) + '\n';
  text += ")\n\ndef Xform " + usd_string(model.kind) +
          " (\n    kind = \"component\"\n    displayName = " + usd_string(model.title) + "\n)\n{\n";
  text += "    double3 xformOp:translate = (" + decimals(model.shift, ", ") + ", 0)\n";
  text += "    uniform token[] xformOpOrder = [\"xformOp:translate\"]\n";
  for (const mesh::Part& part : model.parts) text += usd_mesh(part);
  return {{model.stem + ".usda", text + "}\n"}};
}

}  // namespace

ExportedFiles write_usd(const ExportCircuit& circuit, const ExportOptions& options) {
  return usd_of(mesh::model_of(circuit, options));
}

ExportedFiles write_usd(const ExportCourse& course, const ExportOptions& /*options*/) {
  return usd_of(mesh::model_of(course));
}

}  // namespace trackgen::detail::exchange
