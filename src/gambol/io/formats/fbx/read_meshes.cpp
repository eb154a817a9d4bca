#include <fmt/core.h>

#include <optional>

#include "gambol/io/detail/srgb.h"
#include "gambol/io/formats/fbx/read.h"
#include "gambol/rig/winding.h"

namespace gambol::detail::fbx {
namespace {

/// Moves a model's own mesh and not its children. 3ds Max stores pivots so.
Affined geometric_transform(const Object& model) {
  Affined transform = Affined::Identity();
  transform.linear() = from_euler(model.triple("GeometricRotation")).toRotationMatrix() *
                       to_vector(model.triple("GeometricScaling", {1, 1, 1})).asDiagonal();
  transform.translation() = to_vector(model.triple("GeometricTranslation"));
  return transform;
}

class MeshReader {
 public:
  MeshReader(Reading& reading, const Object& geometry, const Object& model, const Affined& geometric)
      : reading_(reading), geometry_(geometry), model_(model), geometric_(geometric) {}

  Mesh run() {
    mesh_.name = geometry_.name.empty() ? model_.name : geometry_.name;
    read_polygons();
    read_normals();
    read_colours();
    read_materials(read_uv_sets());
    if (geometric_.linear().determinant() < 0) reverse_faces(mesh_);  // A mirror turns a surface inside out.
    if (std::ranges::count(geometry_["LayerElementHole"]["Holes"].numbers<std::int64_t>(), 1) > 0)
      reading_.scene.note("holes in polygons are filled; triangulate on export", mesh_.name);
    return std::move(mesh_);
  }

 private:
  [[noreturn]] void fail(std::string cause) const {
    damaged({.place = "mesh \"" + mesh_.name + "\""}, std::move(cause));
  }

  void read_polygons() {
    const auto numbers = geometry_["Vertices"].numbers<double>();
    const auto indices = geometry_["PolygonVertexIndex"].numbers<std::int64_t>();
    if (numbers.size() % 3 != 0) fail(fmt::format("its vertices are {} numbers, which are not threes", numbers.size()));
    reading_.scene.spend(4.0 * static_cast<double>(numbers.size() + 8 * indices.size()), geometry_);
    for (std::size_t first = 0; first < numbers.size(); first += 3)
      mesh_.positions.emplace_back((geometric_ * Vec3d(&numbers[first])).cast<float>());
    std::uint32_t first = 0;
    for (const std::int64_t index : indices) {  // A polygon's last index is stored with its bits flipped.
      const std::int64_t vertex = index < 0 ? ~index : index;
      if (vertex >= std::ssize(mesh_.positions))
        fail(fmt::format("a polygon uses vertex {}, of {}", vertex, mesh_.positions.size()));
      mesh_.corners.push_back(static_cast<std::uint32_t>(vertex));
      if (index >= 0 && mesh_.corners.size() < indices.size()) continue;
      const auto end = static_cast<std::uint32_t>(mesh_.corners.size());
      mesh_.faces.push_back({.first = first, .size = end - first});
      first = end;
    }
  }

  /// For each corner, its place in a layer's list. Nothing if the layer's mapping is unknown.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> places(const Node& layer, std::size_t listed) const {
    const std::string_view mapping = layer["MappingInformationType"].text();
    if (mapping == "ByVertex" || mapping == "ByVertice" || mapping == "ByControlPoint") return mesh_.corners;
    std::vector<std::uint32_t> result(mesh_.corners.size());
    if (mapping == "AllSame") return result;
    // Some old exporters say ByPolygon and mean each corner.
    const bool by_corner = mapping == "ByPolygonVertex" || (mapping == "ByPolygon" && listed == result.size());
    if (!by_corner && mapping != "ByPolygon") return {};
    for (std::uint32_t face = 0; face < mesh_.faces.size(); ++face)
      for (std::uint32_t step = 0, corner = mesh_.faces[face].first; step < mesh_.faces[face].size; ++step, ++corner)
        result[corner] = by_corner ? corner : face;
    return result;
  }

  template <class T>
  Attribute<T> read_attribute(const Node& layer, const std::string& name, const std::string& index_name) {
    constexpr std::size_t kWidth = T::RowsAtCompileTime;
    auto numbers = layer[name].numbers<float>();
    std::ranges::replace_if(numbers, [](float number) { return !std::isfinite(number); }, 0.0f);
    Attribute<T> attribute;
    for (std::size_t first = 0; first + kWidth <= numbers.size(); first += kWidth)
      attribute.values.emplace_back(&numbers[first]);
    if (attribute.empty() || mesh_.corners.empty()) return {};
    reading_.scene.spend(4.0 * static_cast<double>(numbers.size() + mesh_.corners.size()), geometry_);
    const bool indexed = layer["ReferenceInformationType"].text() != "Direct" && layer[index_name].exists();
    const auto indices = indexed ? layer[index_name].numbers<std::int64_t>() : std::vector<std::int64_t>();
    auto found = places(layer, indexed ? indices.size() : attribute.values.size());
    if (!found) {
      reading_.scene.note(name + " with an unknown mapping are left out", mesh_.name);
      return {};
    }
    bool repaired = false;
    for (std::uint32_t& place : *found) {
      const std::int64_t index = !indexed ? place : place < indices.size() ? indices[place] : INT64_MAX;
      const bool usable = index >= 0 && index < std::ssize(attribute.values);
      repaired |= !usable && index != -1;  // -1 is how an unmapped corner is written.
      place = usable ? static_cast<std::uint32_t>(index) : 0;
    }
    if (repaired) reading_.scene.note(name + " that are missing were replaced by the first", mesh_.name);
    if (*found != mesh_.corners || attribute.values.size() != mesh_.positions.size())
      attribute.indices = std::move(*found);
    return attribute;
  }

  /// The layers of one kind, in the order of their numbers.
  [[nodiscard]] std::vector<const Node*> layers(std::string_view kind) const {
    std::vector<const Node*> found;
    for (const Node& child : geometry_.node->children)
      if (child.name == kind) found.push_back(&child);
    std::ranges::sort(found, {}, [](const Node* layer) { return std::pair(layer->integer(), layer); });
    return found;
  }

  void read_normals() {
    mesh_.normals = read_attribute<Vec3>(geometry_["LayerElementNormal"], "Normals", "NormalsIndex");
    const Mat3 turn = geometric_.linear().inverse().transpose().cast<float>();
    for (Vec3& normal : mesh_.normals.values) normal = (turn * normal).normalized();
    const auto unusable = [](const Vec3& normal) { return !(std::abs(normal.squaredNorm() - 1) < 1e-3f); };
    if (std::ranges::all_of(mesh_.normals.values, unusable)) mesh_.normals = {};
    std::ranges::replace_if(mesh_.normals.values, unusable, Vec3(0, 1, 0));
  }

  void read_colours() {
    const std::vector<const Node*> sets = layers("LayerElementColor");
    if (sets.empty()) return;
    mesh_.colours = read_attribute<Vec4>(*sets[0], "Colors", "ColorIndex");
    for (Vec4& colour : mesh_.colours.values) {
      colour = colour.cwiseMax(0).cwiseMin(1);
      for (int channel = 0; channel < 3; ++channel) colour[channel] = from_srgb(colour[channel]);
    }
  }

  /// Returns their names.
  std::vector<std::string> read_uv_sets() {
    std::vector<std::string> names;
    for (const Node* layer : layers("LayerElementUV")) {
      Attribute<Vec2> uvs = read_attribute<Vec2>(*layer, "UV", "UVIndex");
      if (uvs.empty()) continue;
      for (Vec2& uv : uvs.values) uv.y() = 1 - uv.y();
      mesh_.uv_sets.push_back(std::move(uvs));
      names.emplace_back((*layer)["Name"].text());
    }
    return names;
  }

  void read_materials(const std::vector<std::string>& uv_sets) {
    std::vector<int> materials;
    for (const Object* material : model_.members("Material"))
      materials.push_back(read_material(reading_, *material, uv_sets));
    const Node& layer = geometry_["LayerElementMaterial"];
    const auto slots = layer["Materials"].numbers<std::int64_t>();
    const bool all_same = layer["MappingInformationType"].text() == "AllSame";
    for (std::size_t face = 0; face < mesh_.faces.size(); ++face) {
      const std::int64_t slot = slots.empty() ? 0 : slots[all_same ? 0 : std::min(face, slots.size() - 1)];
      if (slot >= 0 && !materials.empty())
        mesh_.faces[face].material = materials[slot < std::ssize(materials) ? slot : 0];
    }
  }

  Reading& reading_;
  const Object& geometry_;
  const Object& model_;
  const Affined& geometric_;
  Mesh mesh_;
};

}  // namespace

void read_parts(Reading& reading) {
  struct Instance {
    Affined geometric;
    std::vector<const Object*> materials;
    Part part;
  };
  std::map<const Object*, std::vector<Instance>> instances;
  Character& character = reading.character;
  for (const Model& model : reading.hierarchy.models()) {
    for (const Object* geometry : model.object->members("Geometry", "Mesh")) {
      Instance instance{geometric_transform(*model.object), model.object->members("Material")};
      std::vector<Instance>& earlier = instances[geometry];
      const auto twin = std::ranges::find_if(earlier, [&](const Instance& other) {
        return other.geometric.matrix() == instance.geometric.matrix() && other.materials == instance.materials;
      });
      if (!earlier.empty() && earlier[0].part.skin >= 0)
        reading.scene.note("instances of a skinned mesh all lie where its joints put it", model.object->name);
      if (twin != earlier.end()) {
        instance.part = twin->part;
      } else {
        Mesh mesh = MeshReader(reading, *geometry, *model.object, instance.geometric).run();
        if (mesh.positions.empty()) continue;
        reading.channels.push_back(read_shapes(reading, *geometry, instance.geometric, mesh));
        instance.part = {.mesh = static_cast<int>(character.meshes.size()),
                         .skin = read_skin(reading, *geometry, model, mesh)};
        character.meshes.push_back(std::move(mesh));
        reading.document.geometries.push_back(geometry->id);
        earlier.push_back(instance);
      }
      instance.part.joint = model.scaled_joint;
      character.parts.push_back(instance.part);
    }
  }
}

}  // namespace gambol::detail::fbx
