// The mesh as binary glTF 2.0.

#include "binary.hpp"
#include "mesh/mesh.hpp"

#include <nlohmann/json.hpp>

namespace trackgen::detail::exchange {
namespace {

class GltfScene {
 public:
  explicit GltfScene(const mesh::Model& model) {
    json_["asset"] = {{"version", "2.0"}, {"generator", "trackgen"}};
    if (!model.origin_remark.empty()) json_["asset"]["extras"]["comment"] = model.origin_remark;
    json_["scene"] = 0;
    json_["scenes"][0]["nodes"][0] = 0;
    json_["nodes"][0]["name"] = model.title;
    if (model.shift != Xy{}) json_["nodes"][0]["translation"] = mesh::coordinates({model.shift, 0}, true);
  }

  void add(const mesh::Part& part) {
    const std::size_t index = json_["meshes"].size();
    const std::size_t positions = add_vectors(part.vertices);
    const auto [least, greatest] = part.extent(true);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      json_["accessors"][positions]["min"][axis] = static_cast<float>(least[axis]);
      json_["accessors"][positions]["max"][axis] = static_cast<float>(greatest[axis]);
    }
    Json primitive;
    primitive["attributes"] = {{"POSITION", positions}, {"NORMAL", add_vectors(part.normals())}};
    primitive["indices"] = add_faces(part.faces);
    primitive["material"] = index;
    json_["meshes"][index] = {{"name", part.name}, {"primitives", Json::array({primitive})}};

    Json& material = json_["materials"][index];
    material = {{"name", part.name}, {"doubleSided", true}};
    material["pbrMetallicRoughness"] = {{"baseColorFactor", {part.colour[0], part.colour[1], part.colour[2], 1}},
                                        {"metallicFactor", 0}};
    json_["nodes"][index + 1] = {{"name", part.name}, {"mesh", index}};
    json_["nodes"][0]["children"][index] = index + 1;
  }

  std::string encoded() {
    json_["buffers"][0]["byteLength"] = buffer_.size();
    std::string text = json_.dump();
    text.append((4 - text.size() % 4) % 4, ' ');
    std::string bytes = "glTF";
    append_binary(bytes, std::uint32_t{2});
    append_binary(bytes, static_cast<std::uint32_t>(28 + text.size() + buffer_.size()));
    append_binary(bytes, static_cast<std::uint32_t>(text.size()));
    bytes.append("JSON").append(text);
    append_binary(bytes, static_cast<std::uint32_t>(buffer_.size()));
    return bytes.append("BIN\0", 4).append(buffer_);
  }

 private:
  using Json = nlohmann::ordered_json;

  // OpenGL's numbers, which glTF uses.
  enum Component { unsigned_int = 5125, single_float = 5126 };
  enum Target { vertex_buffer = 34962, index_buffer = 34963 };

  std::size_t add_vectors(const std::vector<mesh::Point>& vectors) {
    const std::size_t start = buffer_.size();
    for (const mesh::Point vector : vectors) {
      for (const double value : coordinates(vector, true)) append_binary(buffer_, static_cast<float>(value));
    }
    return add_accessor(start, vertex_buffer, single_float, "VEC3", vectors.size());
  }

  std::size_t add_faces(const std::vector<mesh::Face>& faces) {
    const std::size_t start = buffer_.size();
    for (const mesh::Face& face : faces) {
      for (const std::uint32_t vertex : face) append_binary(buffer_, vertex);
    }
    return add_accessor(start, index_buffer, unsigned_int, "SCALAR", 3 * faces.size());
  }

  // For the buffer from `start` to its end. Returns its index.
  std::size_t add_accessor(std::size_t start, int target, int component, const char* type, std::size_t count) {
    const std::size_t index = json_["accessors"].size();
    json_["bufferViews"][index] = {
        {"buffer", 0}, {"byteOffset", start}, {"byteLength", buffer_.size() - start}, {"target", target}};
    json_["accessors"][index] = {{"bufferView", index}, {"componentType", component}, {"type", type}, {"count", count}};
    return index;
  }

  Json json_;
  std::string buffer_;
};

ExportedFiles gltf_of(const mesh::Model& model) {
  GltfScene scene(model);
  for (const mesh::Part& part : model.parts) scene.add(part);
  return {{model.stem + ".glb", scene.encoded()}};
}

}  // namespace

ExportedFiles write_gltf(const ExportCircuit& circuit, const ExportOptions& options) {
  return gltf_of(mesh::model_of(circuit, options));
}

ExportedFiles write_gltf(const ExportCourse& course, const ExportOptions& /*options*/) {
  return gltf_of(mesh::model_of(course));
}

}  // namespace trackgen::detail::exchange
