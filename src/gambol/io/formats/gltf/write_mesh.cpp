#include <fmt/core.h>

#include "gambol/io/formats/gltf/fit_mesh.h"
#include "gambol/io/formats/gltf/placement.h"
#include "gambol/io/formats/gltf/reader.h"
#include "gambol/io/formats/gltf/writer.h"

namespace gambol::detail::gltf {
namespace {

constexpr int kPointsMode = 0, kLinesMode = 1, kTrianglesMode = 4;

/// Whether `mesh` still has the vertices and faces of the source's, with one material to each primitive.
bool has_layout_of(const Mesh& mesh, const MeshReading& old) {
  const auto same_face = [](const Face& a, const Face& b) { return a.first == b.first && a.size == b.size; };
  if (mesh.positions.size() != old.mesh.positions.size() || mesh.corners != old.mesh.corners ||
      !std::ranges::equal(mesh.faces, old.mesh.faces, same_face))
    return false;
  return std::ranges::all_of(old.spans, [&](const PrimitiveSpan& span) {
    const auto faces = std::span(mesh.faces).subspan(span.first_face, span.faces);
    return !faces.empty() &&
           std::ranges::all_of(faces, [&](const Face& face) { return face.material == faces[0].material; });
  });
}

/// Writes the attributes of one run of vertices. Those that equal the source's are copied from it as they are
/// stored, with all those that a Mesh has no place for.
class VertexWriter {
 public:
  VertexWriter(Output& output, const Mesh& mesh, const Mesh& old, const PrimitiveSpan& span)
      : output_(output), mesh_(mesh), old_(old), span_(span) {}

  /// A primitive's "attributes" and "targets".
  Json run() {
    static const Json none = Json::object();
    const Json& primitive = span_.primitive != nullptr ? *span_.primitive : none;
    Json result = {{"attributes", attributes(member(primitive, "attributes"))}};
    const Json& old_targets = list(primitive, "targets");
    const bool same_targets = old_targets.size() == mesh_.morph_targets.size();
    for (std::size_t index = 0; index < mesh_.morph_targets.size(); ++index)
      result["targets"].push_back(target(mesh_.morph_targets[index],
                                         same_targets ? old_.morph_targets[index] : MorphTarget{},
                                         same_targets ? old_targets[index] : none, result["attributes"]));
    return result;
  }

 private:
  template <class T>
  [[nodiscard]] std::span<const T> part_of(const std::vector<T>& values, std::size_t width = 1) const {
    return values.empty() ? std::span<const T>()
                          : std::span(values).subspan(span_.first_vertex * width, span_.vertices * width);
  }

  template <class T>
  void put(const std::string& name, const std::vector<T>& values, const std::vector<T>& old_values) {
    const std::span<const T> part = part_of(values);
    if (bytes_of(part) == bytes_of(part_of(old_values))) return;
    drop(name);
    if (part.empty()) return;
    const std::string_view bytes = output_.keep(std::vector<T>(part.begin(), part.end()));
    written_[name] = output_.add_accessor(bytes, kFloat, T::RowsAtCompileTime, Use::Vertices);
  }

  void drop(const std::string& name) { carried_.erase(name); }

  void begin(const Json& given) {
    carried_ = given.is_object() ? given : Json::object();
    written_ = Json::object();
  }

  Json finish() {
    for (auto entry = carried_.begin(); entry != carried_.end(); ++entry)
      written_[entry.key()] = output_.carry_accessor(entry.value(), Use::Vertices);
    if (written_.contains("POSITION")) output_.add_bounds(written_["POSITION"].get<int>());
    return std::move(written_);
  }

  void put_influences() {
    const std::size_t width = mesh_.influences_per_vertex;
    const std::span<const Influence> part = part_of(mesh_.influences, width);
    if (bytes_of(part) == bytes_of(part_of(old_.influences, old_.influences_per_vertex))) return;
    for (int set = 0; set < old_.influences_per_vertex / 4; ++set)
      for (const char* name : {"JOINTS", "WEIGHTS"}) drop(fmt::format("{}_{}", name, set));
    for (std::size_t set = 0; set < width / 4; ++set) {
      std::vector<std::uint16_t> slots(4 * span_.vertices);
      std::vector<float> weights(slots.size());
      for (std::size_t at = 0; at < slots.size(); ++at) {
        const Influence& influence = part[at / 4 * width + 4 * set + at % 4];
        if (influence.slot > std::numeric_limits<std::uint16_t>::max())
          throw Error(fmt::format("mesh \"{}\" has more joints than glTF's 65536", mesh_.name), "split the mesh");
        slots[at] = static_cast<std::uint16_t>(influence.slot);
        weights[at] = influence.weight;
      }
      written_[fmt::format("JOINTS_{}", set)] =
          output_.add_accessor(output_.keep(std::move(slots)), kUnsignedShort, 4, Use::Vertices);
      written_[fmt::format("WEIGHTS_{}", set)] =
          output_.add_accessor(output_.keep(std::move(weights)), kFloat, 4, Use::Vertices);
    }
  }

  Json attributes(const Json& given) {
    begin(given);
    put("POSITION", mesh_.positions, old_.positions);
    put("NORMAL", mesh_.normals.values, old_.normals.values);
    put("COLOR_0", mesh_.colours.values, old_.colours.values);
    const std::vector<Vec2> none;
    const auto uvs = [&](const Mesh& mesh, std::size_t set) -> auto& {
      return set < mesh.uv_sets.size() ? mesh.uv_sets[set].values : none;
    };
    for (std::size_t set = 0; set < std::max(mesh_.uv_sets.size(), old_.uv_sets.size()); ++set)
      put(fmt::format("TEXCOORD_{}", set), uvs(mesh_, set), uvs(old_, set));
    put_influences();
    return finish();
  }

  Json target(const MorphTarget& target, const MorphTarget& old, const Json& given, const Json& base) {
    begin(given);
    put("POSITION", target.offsets, old.offsets);
    if (base.contains("NORMAL"))
      put("NORMAL", target.normal_offsets, old.normal_offsets);
    else
      drop("NORMAL");
    return finish();
  }

  Output& output_;
  const Mesh& mesh_;
  const Mesh& old_;
  const PrimitiveSpan& span_;
  Json carried_;  ///< The source's attributes that still hold.
  Json written_;
};

Json carried_primitives(Draft& draft, const Mesh& mesh, const MeshReading& old) {
  Json primitives = Json::array();
  std::map<std::size_t, Json> vertex_runs;
  for (const PrimitiveSpan& span : old.spans) {
    Json& vertices = vertex_runs[span.first_vertex];
    if (vertices.is_null()) vertices = VertexWriter(draft.output, mesh, old.mesh, span).run();
    Json primitive = *span.primitive;
    for (const char* key : {"targets", "material"}) primitive.erase(key);
    primitive.update(vertices);
    if (primitive.contains("indices"))
      primitive["indices"] = draft.output.carry_accessor(primitive["indices"], Use::Indices);
    if (const int material = mesh.faces[span.first_face].material; material >= 0) primitive["material"] = material;
    if (!draft.keeps_materials && member(primitive, "extensions").is_object())
      primitive["extensions"].erase("KHR_materials_variants");
    primitives.push_back(std::move(primitive));
  }
  return primitives;
}

int add_indices(Output& output, std::vector<std::uint32_t> indices, std::size_t vertices) {
  if (vertices > std::numeric_limits<std::uint16_t>::max())
    return output.add_accessor(output.keep(std::move(indices)), kUnsignedInt, 1, Use::Indices);
  return output.add_accessor(output.keep(std::vector<std::uint16_t>(indices.begin(), indices.end())), kUnsignedShort, 1,
                             Use::Indices);
}

/// A primitive for each material and kind of face. All share one set of vertices, which keeps their order.
Json new_primitives(Draft& draft, const Mesh& mesh) {
  using Kind = std::pair<int, int>;  // Mode and material.
  std::vector<Kind> order;
  std::map<Kind, std::vector<std::uint32_t>> indices;
  const auto add = [&](const Kind& kind, std::uint32_t corner) {
    std::vector<std::uint32_t>& own = indices[kind];
    if (own.empty()) order.push_back(kind);
    own.push_back(mesh.corners[corner]);
  };
  for (const Triangle& triangle : triangulate(mesh))
    for (const std::uint32_t corner : triangle.corners)
      add({kTrianglesMode, mesh.faces[triangle.face].material}, corner);
  for (const Face& face : mesh.faces)
    for (std::uint32_t corner = 0; corner < face.size && face.size < 3; ++corner)
      add({face.size == 1 ? kPointsMode : kLinesMode, face.material}, face.first + corner);
  if (order.empty()) order.emplace_back(kPointsMode, -1);
  const Json vertices = VertexWriter(draft.output, mesh, {}, {.vertices = mesh.positions.size()}).run();
  Json primitives = Json::array();
  for (const Kind& kind : order) {
    Json primitive = vertices;
    if (!indices[kind].empty())
      primitive["indices"] = add_indices(draft.output, std::move(indices[kind]), mesh.positions.size());
    if (kind.first != kTrianglesMode) primitive["mode"] = kind.first;
    if (kind.second >= 0) primitive["material"] = kind.second;
    primitives.push_back(std::move(primitive));
  }
  return primitives;
}

/// glTF demands every UV set that a mesh's materials name.
void add_missing_uv_sets(Mesh& mesh, const std::vector<Material>& materials) {
  std::vector<bool> seen(materials.size());
  for (const Face& face : mesh.faces) {
    if (face.material < 0 || seen[face.material]) continue;
    seen[face.material] = true;
    const Material& material = materials[face.material];
    for (const TextureUse& use : {material.base_colour_texture, material.metallic_roughness_texture,
                                  material.normal_texture, material.occlusion_texture, material.emissive_texture})
      if (use.image >= 0 && use.uv_set >= std::ssize(mesh.uv_sets)) mesh.uv_sets.resize(use.uv_set + 1);
  }
}

void describe_targets(Json& json, const Mesh& mesh, const Mesh& old) {
  Weights weights;
  weights.reserve(mesh.morph_targets.size());
  for (const MorphTarget& target : mesh.morph_targets) weights.push_back(target.weight);
  put_numbers(json, "weights", weights, {});
  const std::vector<std::string> names = names_of(mesh.morph_targets);
  const Json& extras = member(json, "extras");
  if (names != names_of(old.morph_targets) && (extras.is_null() || extras.is_object()))
    json["extras"]["targetNames"] = names;
}

WrittenMesh write_mesh(Draft& draft, Mesh mesh, int old_index) {
  if (mesh.positions.empty()) return {};
  MeshReading old;
  if (old_index >= 0) {
    Accessors accessors(*draft.document);
    old = read_mesh(accessors, draft.source["meshes"][old_index]);
  }
  unplace_textures(mesh, draft.root, old.mesh);
  split_vertices(mesh);
  add_missing_uv_sets(mesh, draft.character.materials);
  const int loose_slot = make_values_legal(mesh);
  Json json = draft.entry("meshes", old_index, mesh.name);
  json["primitives"] = has_layout_of(mesh, old) ? carried_primitives(draft, mesh, old) : new_primitives(draft, mesh);
  describe_targets(json, mesh, old.mesh);
  return {draft.append("meshes", std::move(json)), loose_slot};
}

}  // namespace

void write_meshes(Draft& draft) {
  const std::vector<Mesh>& meshes = draft.character.meshes;
  const std::vector<int> old = draft.match("meshes", names_of(meshes));
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
    draft.meshes.push_back(write_mesh(draft, meshes[mesh], old[mesh]));
}

}  // namespace gambol::detail::gltf
