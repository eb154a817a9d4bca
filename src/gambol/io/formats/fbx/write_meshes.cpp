#include "gambol/io/detail/srgb.h"
#include "gambol/io/formats/fbx/write.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail::fbx {
namespace {

std::vector<double> flattened(const auto& vectors, double factor = 1) {
  std::vector<double> numbers;
  for (const auto& vector : vectors)
    for (int axis = 0; axis < vector.size(); ++axis) numbers.push_back(factor * vector[axis]);
  return numbers;
}

class GeometryWriter {
 public:
  GeometryWriter(const Mesh& mesh, Node& node) : mesh_(mesh), node_(node) {}

  /// Returns the materials in the order of their slots, with -1 for faces that have none.
  std::vector<int> run(double scale) {
    std::vector<std::int32_t> polygons, slots;
    std::vector<int> materials;
    for (const Face& face : mesh_.faces) {
      if (face.size < 3) continue;
      for (std::uint32_t corner = face.first; corner < face.first + face.size; ++corner) {
        corners_.push_back(corner);
        polygons.push_back(static_cast<std::int32_t>(mesh_.corners[corner]));
      }
      polygons.back() = ~polygons.back();
      slots.push_back(static_cast<int>(std::ranges::find(materials, face.material) - materials.begin()));
      if (slots.back() == std::ssize(materials)) materials.push_back(face.material);
    }
    if (materials == std::vector{-1}) materials.clear();
    node_.add("Vertices", Value::array(flattened(mesh_.positions, scale)));
    node_.add("PolygonVertexIndex", Value::array(polygons));
    node_.add("GeometryVersion", 124);
    add_attributes();
    if (materials.size() == 1) slots.resize(1);
    if (!materials.empty())
      add_layer("LayerElementMaterial", 0, "", materials.size() == 1 ? "AllSame" : "ByPolygon", "IndexToDirect")
          .add("Materials", Value::array(slots));
    node_.children.insert(node_.children.end(), layers_.children.begin(), layers_.children.end());
    return materials;
  }

 private:
  Node& add_layer(const char* kind, int index, const std::string& name, const char* mapping, const char* reference) {
    while (index >= std::ssize(layers_.children))
      layers_.add("Layer", static_cast<int>(layers_.children.size())).add("Version", 100);
    Node& entry = layers_.children[index].add("LayerElement");
    entry.add("Type", kind);
    entry.add("TypedIndex", index);
    Node& layer = node_.add(kind, index);
    layer.add("Version", 101);
    layer.add("Name", name);
    layer.add("MappingInformationType", mapping);
    layer.add("ReferenceInformationType", reference);
    return layer;
  }

  Value corner_indices(const std::vector<std::uint32_t>& own) const {
    std::vector<std::int32_t> indices;
    indices.reserve(corners_.size());
    for (const std::uint32_t corner : corners_)
      indices.push_back(static_cast<std::int32_t>((own.empty() ? mesh_.corners : own)[corner]));
    return Value::array(indices);
  }

  void add_attributes() {
    if (corners_.empty()) return;
    if (!mesh_.normals.empty()) {
      const bool by_vertex = mesh_.normals.indices.empty();
      std::vector<Vec3> by_corner;
      for (std::size_t place = 0; place < corners_.size() && !by_vertex; ++place)
        by_corner.push_back(mesh_.normals.at(corners_[place], 0));
      add_layer("LayerElementNormal", 0, "", by_vertex ? "ByVertice" : "ByPolygonVertex", "Direct")
          .add("Normals", Value::array(flattened(by_vertex ? mesh_.normals.values : by_corner)));
    }
    if (!mesh_.colours.empty()) {
      std::vector<double> numbers = flattened(mesh_.colours.values);
      for (std::size_t place = 0; place < numbers.size(); ++place)
        if (place % 4 < 3) numbers[place] = to_srgb(static_cast<float>(numbers[place]));
      Node& layer = add_layer("LayerElementColor", 0, "colorSet1", "ByPolygonVertex", "IndexToDirect");
      layer.add("Colors", Value::array(numbers));
      layer.add("ColorIndex", corner_indices(mesh_.colours.indices));
    }
    for (int set = 0; set < std::ssize(mesh_.uv_sets); ++set) {
      std::vector<double> numbers = flattened(mesh_.uv_sets[set].values);
      if (numbers.empty()) continue;
      for (std::size_t place = 1; place < numbers.size(); place += 2) numbers[place] = 1 - numbers[place];
      Node& layer = add_layer("LayerElementUV", set, uv_set_name(set), "ByPolygonVertex", "IndexToDirect");
      layer.add("UV", Value::array(numbers));
      layer.add("UVIndex", corner_indices(mesh_.uv_sets[set].indices));
    }
  }

  const Mesh& mesh_;
  Node& node_;
  Node layers_;
  std::vector<std::uint32_t> corners_;  ///< Those of the faces that are written.
};

/// Returns the slider's ID.
std::int64_t write_shape(Writing& writing, const MorphTarget& target, const std::string& name, float weight) {
  std::vector<std::int32_t> vertices;
  std::vector<Vec3> offsets;
  for (std::size_t vertex = 0; vertex < target.offsets.size(); ++vertex) {
    // Readers drop a shape that lists no vertex.
    if (target.offsets[vertex].isZero(0) && (vertex + 1 < target.offsets.size() || !vertices.empty())) continue;
    vertices.push_back(static_cast<std::int32_t>(vertex));
    offsets.push_back(target.offsets[vertex]);
  }
  const NewObject shape = writing.builder.add("Geometry", name, "Shape");
  shape.node.add("Version", 100);
  shape.node.add("Indexes", Value::array(vertices));
  shape.node.add("Vertices", Value::array(flattened(offsets, writing.scale)));
  shape.node.add("Normals", Value::array(std::vector<double>(3 * offsets.size())));
  const NewObject slider = writing.builder.add("Deformer", name, "BlendShapeChannel", "SubDeformer");
  slider.node.add("Version", 100);
  set_property(slider.node, "DeformPercent", kNumber, 100.0 * weight);
  slider.node.add("DeformPercent", 100.0 * weight);
  slider.node.add("FullWeights", Value::array(std::vector{100.0}));
  writing.builder.connect(shape.id, slider.id);
  return slider.id;
}

std::vector<std::int64_t> write_shapes(Writing& writing, const Part& part, std::int64_t geometry) {
  const std::vector<MorphTarget>& targets = writing.character.meshes[part.mesh].morph_targets;
  if (targets.empty()) return {};
  const NewObject deformer =
      writing.builder.add("Deformer", writing.character.skeleton[part.joint].name + "_shapes", "BlendShape");
  deformer.node.add("Version", 100);
  writing.builder.connect(deformer.id, geometry);
  const Weights weights = morph_weights(writing.character, part, nullptr, 0);
  std::vector<std::int64_t> sliders;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const std::string name = targets[index].name.empty() ? "target" + std::to_string(index) : targets[index].name;
    sliders.push_back(write_shape(writing, targets[index], name, weights[index]));
    writing.builder.connect(sliders.back(), deformer.id);
  }
  return sliders;
}

}  // namespace

void write_meshes(Writing& writing) {
  struct Geometry {
    std::int64_t id = 0;
    std::vector<int> materials;
  };
  const Character& character = writing.character;
  std::map<int, Geometry> shared;
  std::int64_t plain_material = 0;
  for (std::size_t index = 0; index < character.parts.size(); ++index) {
    const Part& part = character.parts[index];
    const Mesh& mesh = character.meshes[part.mesh];
    // Deformers belong to a geometry, so only parts with none can share one.
    Geometry own;
    Geometry& geometry = part.skin < 0 && mesh.morph_targets.empty() ? shared[part.mesh] : own;
    if (geometry.id == 0) {
      const NewObject object = writing.builder.add("Geometry", mesh.name, "Mesh");
      geometry = {object.id, GeometryWriter(mesh, object.node).run(writing.scale)};
      if (std::ranges::any_of(mesh.faces, [](const Face& face) { return face.size < 3; }))
        writing.job.monitor.warn({writing.job.file}, "the points and lines of mesh \"" + mesh.name + "\" are left out");
    }
    writing.geometries.push_back(geometry.id);
    writing.builder.connect(geometry.id, writing.holders[index]);
    for (const int material : geometry.materials) {
      if (material < 0 && plain_material == 0) plain_material = writing.builder.add("Material", "default").id;
      writing.builder.connect(material < 0 ? plain_material : writing.materials[material], writing.holders[index]);
    }
    writing.sliders.push_back(write_shapes(writing, part, geometry.id));
  }
}

}  // namespace gambol::detail::fbx
