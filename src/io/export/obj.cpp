// The mesh in Wavefront's format.

#include "mesh/mesh.hpp"

namespace trackgen::detail::exchange {
namespace {

ExportedFiles obj_of(const mesh::Model& model, const ExportOptions& options) {
  const bool y_is_up = options.up == ExportOptions::UpAxis::y;
  std::string text = y_is_up ? "# In metres, with y up\n" : "# In metres, with z up\n";
  if (!model.origin_remark.empty()) text += "# " + model.origin_remark + '\n';
  text += "o " + model.stem + '\n';
  std::size_t first_vertex = 1;
  for (const mesh::Part& part : model.parts) {
    for (const mesh::Point vertex : part.vertices)
      text += "v " + decimals(coordinates(vertex + mesh::Point{model.shift, 0}, y_is_up), " ") + '\n';
    for (const mesh::Point normal : part.normals())
      text += "vn " + decimals(coordinates(normal, y_is_up), " ", 5) + '\n';
    text += "g " + part.name + '\n';
    for (const mesh::Face& face : part.faces) {
      text += 'f';
      for (const std::uint32_t vertex : face) {
        const std::string number = std::to_string(first_vertex + vertex);
        text.append(" ").append(number).append("//").append(number);
      }
      text += '\n';
    }
    first_vertex += part.vertices.size();
  }
  return {{model.stem + ".obj", std::move(text)}};
}

}  // namespace

ExportedFiles write_obj(const ExportCircuit& circuit, const ExportOptions& options) {
  return obj_of(mesh::model_of(circuit, options), options);
}

ExportedFiles write_obj(const ExportCourse& course, const ExportOptions& options) {
  return obj_of(mesh::model_of(course), options);
}

}  // namespace trackgen::detail::exchange
