#include <fmt/core.h>

#include "gambol/core/detail/limits.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/assimp/collada.h"
#include "gambol/io/formats/assimp/library.h"

namespace gambol::detail {
namespace assimp {
namespace {

constexpr std::size_t kMostInfluences = 256;

Affine to_affine(const aiMatrix4x4& matrix) {
  Affine result = Affine::Identity();
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column) result(row, column) = matrix[row][column];
  return result;
}

Vec4 to_vector(const aiColor4D& colour) { return {colour.r, colour.g, colour.b, colour.a}; }

/// Keeps one of each value. assimp gives one for every corner.
template <class T>
class AttributeBuilder {
 public:
  void add(const T& given) {
    const T value = given.allFinite() ? given : T::Zero();
    std::array<float, T::SizeAtCompileTime> key;
    std::copy_n(value.data(), key.size(), key.begin());
    const auto [entry, is_new] = numbers_.emplace(key, attribute.values.size());
    if (is_new) attribute.values.push_back(value);
    attribute.indices.push_back(entry->second);
  }

  Attribute<T> attribute;

 private:
  std::map<std::array<float, T::SizeAtCompileTime>, std::uint32_t> numbers_;
};

/// Joins the pieces, one for each material, that assimp cuts a geometry into.
class MeshBuilder {
 public:
  MeshBuilder(const Geometry& geometry, std::vector<const aiMesh*> pieces)
      : mesh_(geometry.mesh), pieces_(std::move(pieces)) {}

  Mesh build() {
    for (const aiMesh* piece : pieces_)
      for (const aiFace& face : std::span(piece->mFaces, piece->mNumFaces)) {
        std::vector<std::uint32_t> vertices;
        for (const unsigned corner : std::span(face.mIndices, face.mNumIndices))
          vertices.push_back(vertex_at(*piece, corner));
        mesh_.add_face(vertices, static_cast<int>(piece->mMaterialIndex));
      }
    mesh_.normals = attribute<Vec3>(
        [](const aiMesh& piece) { return piece.mNormals; },
        [](const aiVector3D& normal) { return Vec3(Vec3(normal.x, normal.y, normal.z).normalized()); }, Vec3::UnitY());
    mesh_.colours = attribute<Vec4>([](const aiMesh& piece) { return piece.mColors[0]; }, to_vector, Vec4::Ones());
    for (unsigned set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; ++set) {
      auto uvs = attribute<Vec2>(
          [=](const aiMesh& piece) { return piece.HasTextureCoords(set) ? piece.mTextureCoords[set] : nullptr; },
          [](const aiVector3D& uv) { return Vec2(uv.x, 1 - uv.y); }, Vec2::Zero());
      if (!uvs.empty()) mesh_.uv_sets.push_back(std::move(uvs));
    }
    return std::move(mesh_);
  }

  /// Call before `build`. `joint_of` gives a bone's joint.
  Skin read_skin(auto joint_of) {
    Skin skin{.name = mesh_.name};
    std::map<std::string, int> slots;
    std::vector<std::vector<Influence>> by_vertex(mesh_.positions.size());
    for (const aiMesh* piece : pieces_)
      for (const aiBone* bone : std::span(piece->mBones, piece->mNumBones)) {
        const auto [slot, is_new] = slots.emplace(bone->mName.C_Str(), static_cast<int>(slots.size()));
        if (is_new) skin.joints.push_back(joint_of(slot->first));
        if (is_new) skin.inverse_binds.push_back(to_affine(bone->mOffsetMatrix));
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
          std::vector<Influence>& known = by_vertex[vertex_at(*piece, weight.mVertexId)];
          if (known.size() < kMostInfluences && std::ranges::count(known, slot->second, &Influence::slot) == 0)
            known.push_back({slot->second, weight.mWeight});
          mesh_.influences_per_vertex = std::max(mesh_.influences_per_vertex, static_cast<int>(known.size()));
        }
      }
    for (std::vector<Influence>& influences : by_vertex) {
      influences.resize(mesh_.influences_per_vertex);
      mesh_.influences.insert(mesh_.influences.end(), influences.begin(), influences.end());
    }
    return skin;
  }

 private:
  [[nodiscard]] std::uint32_t vertex_at(const aiMesh& piece, unsigned corner) const {
    const float number = corner < piece.mNumVertices ? piece.mVertices[corner].x : -1;
    if (!(number >= 0 && number < static_cast<float>(mesh_.positions.size())))
      throw Error({.place = "mesh " + quoted_word(mesh_.name)}, "a face uses a vertex that is not there",
                  "export the file again");
    return static_cast<std::uint32_t>(number);
  }

  template <class T>
  Attribute<T> attribute(auto list_of, auto convert, const T& otherwise) const {
    if (std::ranges::none_of(pieces_, [&](const aiMesh* piece) { return list_of(*piece) != nullptr; })) return {};
    AttributeBuilder<T> builder;
    for (const aiMesh* piece : pieces_)
      for (const aiFace& face : std::span(piece->mFaces, piece->mNumFaces))
        for (const unsigned corner : std::span(face.mIndices, face.mNumIndices))
          builder.add(list_of(*piece) != nullptr ? convert(list_of(*piece)[corner]) : otherwise);
    return std::move(builder.attribute);
  }

  Mesh mesh_;
  std::vector<const aiMesh*> pieces_;
};

class SceneReader {
 public:
  SceneReader(const aiScene& scene, const Prepared& prepared, const ReadJob& job)
      : scene_(scene), prepared_(prepared), job_(job) {}

  Character read(const Quat& turn) {
    for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials)) add_material(*material);
    add_children(*scene_.mRootNode, -1);  // The root is assimp's own, and holds only the unit and up axis.
    if (joints_.empty()) throw Error("its scene is empty", "export the file again with something selected");
    if (!turn.vec().isZero(0)) {
      for (Joint& joint : joints_) ++joint.parent;
      joints_.insert(joints_.begin(), {.name = "x_up", .rest = {.rotation = turn}});
      nodes_.insert(nodes_.begin(), nullptr);
      targets.nodes.insert(targets.nodes.begin(), nullptr);
    }
    for (int joint = 0; joint < std::ssize(nodes_); ++joint)
      if (nodes_[joint] != nullptr) joint_numbers_.emplace(nodes_[joint]->mName.C_Str(), joint);
    for (int joint = 0; joint < std::ssize(nodes_); ++joint)
      if (nodes_[joint] != nullptr) add_parts(joint, *nodes_[joint]);
    character_.skeleton = Skeleton(std::move(joints_));
    return std::move(character_);
  }

  Targets targets;

 private:
  void add_children(const aiNode& parent, int parent_joint) {
    for (const aiNode* node : std::span(parent.mChildren, parent.mNumChildren)) {
      const auto known = prepared_.nodes.find(node->mName.C_Str());
      const Node* source = known == prepared_.nodes.end() ? nullptr : &known->second;
      const int joint = static_cast<int>(joints_.size());
      require_joint_count(joints_.size() + 1);
      joints_.push_back({source == nullptr || source->name.empty() ? fmt::format("node{}", joint) : source->name,
                         parent_joint, Transform::from_matrix(to_affine(node->mTransformation))});
      nodes_.push_back(node);
      targets.nodes.push_back(source);
      add_children(*node, joint);
    }
  }

  void add_parts(int joint, const aiNode& node) {
    std::map<const Geometry*, std::vector<const aiMesh*>> pieces;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh* piece = scene_.mMeshes[index];
      const float number = piece->mNumVertices > 0 ? piece->mVertices[0].y : -1;
      if (number >= 0 && number < static_cast<float>(prepared_.geometries.size()))
        pieces[&prepared_.geometries[static_cast<std::size_t>(number)]].push_back(piece);
    }
    for (const auto& [geometry, its_pieces] : pieces) {
      const auto [known, is_new] = parts_.try_emplace(its_pieces);
      if (is_new) known->second = add_mesh(*geometry, its_pieces);
      character_.parts.push_back(known->second);
      character_.parts.back().joint = joint;
    }
  }

  Part add_mesh(const Geometry& geometry, const std::vector<const aiMesh*>& pieces) {
    Part part{.mesh = static_cast<int>(character_.meshes.size())};
    MeshBuilder builder(geometry, pieces);
    Skin skin = builder.read_skin([&](const std::string& id) {
      const auto found = joint_numbers_.find(id);
      if (found == joint_numbers_.end())
        throw Error({.place = "mesh " + quoted_word(geometry.mesh.name)},
                    fmt::format("its skin uses the joint {}, which is not in the scene", quoted_word(id)),
                    "export it again together with its skeleton");
      return found->second;
    });
    if (!skin.joints.empty()) {
      part.skin = static_cast<int>(character_.skins.size());
      character_.skins.push_back(std::move(skin));
    }
    character_.meshes.push_back(builder.build());
    targets.geometries.push_back(&geometry);
    return part;
  }

  TextureUse texture(const aiMaterial& material, aiTextureType type) {
    const std::string named = text_of(material, AI_MATKEY_TEXTURE(type, 0));
    if (named.empty()) return {};
    for (unsigned index = 0; index < scene_.mNumTextures; ++index) {
      const aiTexture& embedded = *scene_.mTextures[index];
      if (named != embedded.mFilename.C_Str() && named != fmt::format("*{}", index)) continue;
      std::string bytes(reinterpret_cast<const char*>(embedded.pcData), embedded.mWidth);
      character_.images.push_back({named, mime_type_of(named, bytes), std::move(bytes)});
      return {static_cast<int>(character_.images.size()) - 1};
    }
    return {add_image(character_.images, job_, named)};
  }

  void add_material(const aiMaterial& source) {
    const auto colour = [](const aiColor4D& given) {
      return Vec4(to_vector(given).allFinite() ? to_vector(given).cwiseMax(0).cwiseMin(1).eval() : Vec4::Ones().eval());
    };
    Material material{.name = text_of(source, AI_MATKEY_NAME),
                      .base_colour = colour(colour_of(source, aiColor4D(0.6f), AI_MATKEY_COLOR_DIFFUSE)),
                      // The usual match between a Blinn-Phong exponent and a microfacet roughness.
                      .roughness = std::pow(2 / (std::max(number_of(source, 0, AI_MATKEY_SHININESS), 0.0f) + 2), 0.25f),
                      .emissive = colour(colour_of(source, aiColor4D(0), AI_MATKEY_COLOR_EMISSIVE)).head<3>(),
                      .double_sided = number_of(source, 0, AI_MATKEY_TWOSIDED) != 0,
                      .base_colour_texture = texture(source, aiTextureType_DIFFUSE),
                      .normal_texture = texture(source, aiTextureType_NORMALS),
                      .emissive_texture = texture(source, aiTextureType_EMISSIVE)};
    if (material.base_colour_texture.image >= 0) material.base_colour.setOnes();
    if (material.emissive_texture.image >= 0) material.emissive.setOnes();
    // Exporters disagree on which way transparency runs, and none means a wholly invisible surface.
    const float opacity = number_of(source, 1, AI_MATKEY_OPACITY);
    material.base_colour.w() = opacity > 0 && opacity < 1 ? opacity : 1;
    if (material.base_colour.w() < 1) material.alpha_mode = AlphaMode::Blend;
    character_.materials.push_back(std::move(material));
  }

  const aiScene& scene_;
  const Prepared& prepared_;
  const ReadJob& job_;
  Character character_;
  std::vector<Joint> joints_;
  std::vector<const aiNode*> nodes_;  ///< By joint.
  std::map<std::string, int> joint_numbers_;
  std::map<std::vector<const aiMesh*>, Part> parts_;
};

/// What has been taken from the document, or is not wanted, and would only give assimp more to stumble on.
bool is_kept_from_assimp(const Element& element) {
  const std::string_view tag = element.tag();
  return tag == "library_animations" || tag == "library_animation_clips" || tag == "library_cameras" ||
         tag == "library_lights" || (tag == "controller" && !element.child("skin"));
}

bool recognises(std::string_view bytes) {
  const std::string start = decode_text(std::string(bytes.substr(0, 2048)));
  return trimmed(start).starts_with('<') && start.find("<COLLADA") != std::string::npos;
}

Character read(ReadJob& job) {
  const XmlFile file(std::move(job.bytes));
  const Element top = file.top().child("COLLADA"), asset = top.child("asset");
  if (!top) throw Error("it has no <COLLADA> element", "export the file again as Collada");
  const std::string meter = asset.child("unit").attribute("meter");
  const double unit = meter.empty() ? 1 : parse_number(trimmed(meter)).value_or(0);
  if (unit < 1e-12 || unit > 1e12)
    throw Error("its unit is " + quoted_word(meter), "write the metres in a unit, such as 0.01");
  const std::string_view up = asset.child("up_axis").text();

  const Prepared prepared = prepare(file);
  const Scene scene = import_collada(file.print(is_kept_from_assimp));
  SceneReader reader(*scene, prepared, job);
  Character character =
      reader.read(up == "X_UP" && !job.options.native ? rotation_about(Vec3::UnitZ(), kPi / 2) : Quat::Identity());
  character.clips = read_clips(file, character, reader.targets, job);
  character.source = {.unit = unit, .up = up == "Z_UP" ? UpAxis::Z : UpAxis::Y};
  return character;
}

}  // namespace
}  // namespace assimp

Format assimp_format() {
  return {.name = "Collada", .extensions = {".dae"}, .recognises = assimp::recognises, .read = assimp::read};
}

}  // namespace gambol::detail
