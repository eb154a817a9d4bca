// Lambert and Phong materials, and the physical ones that Maya and 3ds Max store as properties of their own.

#include <set>

#include "gambol/core/text.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/fbx/read.h"
#include "gambol/io/formats/gltf/uri.h"

namespace gambol::detail::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

/// "3dsMax|main|base_color_map" is "base_color_map". Only a program's own properties have a prefix.
std::string_view without_prefix(std::string_view property) { return property.substr(property.rfind('|') + 1); }

const Node* physical_property(const Object& material, Names names) {
  for (const std::string_view name : names)
    for (const Node& entry : material["Properties70"].children)
      if (entry.text().size() > name.size() && without_prefix(entry.text()) == name) return &entry;
  return nullptr;
}

float unit_range(double number) { return number > 0 ? static_cast<float>(std::min(number, 1.0)) : 0; }

Vec3 colour_of(const Node& entry, double factor = 1, double otherwise = 0) {
  Vec3 colour;
  for (int channel = 0; channel < 3; ++channel)
    colour[channel] = unit_range(factor * entry.real(Object::kFirstValue + channel, otherwise));
  return colour;
}

void read_classic(const Scene& scene, const Object& source, Material& material) {
  material.base_colour.head<3>() = colour_of(source.property("DiffuseColor"), source.number("DiffuseFactor", 1), 0.8);
  material.emissive = colour_of(source.property("EmissiveColor"), source.number("EmissiveFactor", 1));
  // Maya varies the colour and 3ds Max the factor, but both also write the product as Opacity.
  const double see_through =
      source.number("TransparencyFactor", 0) * colour_of(source.property("TransparentColor")).mean();
  material.base_colour.w() = unit_range(source.own_property("Opacity").real(Object::kFirstValue, 1 - see_through));
  if (!equal_ignoring_case(source["ShadingModel"].text(), "lambert"))
    material.roughness =
        unit_range(1 - std::sqrt(source.number("ShininessExponent", source.number("Shininess", 20))) / 10);
  if (scene.written_by("Blender") || scene.written_by("Gambol"))
    material.metallic = unit_range(source.own_property("ReflectionFactor").real(Object::kFirstValue));
}

void read_physical(const Object& source, Material& material) {
  const auto number = [&](Names names, double otherwise) {
    const Node* entry = physical_property(source, names);
    return entry == nullptr ? otherwise : entry->real(Object::kFirstValue, otherwise);
  };
  const Node* colour = physical_property(source, {"baseColor", "base_color", "basecolor"});
  if (colour == nullptr) return;
  material.base_colour.head<3>() = colour_of(*colour, number({"base", "base_weight"}, 1));
  material.metallic = unit_range(number({"metalness", "metallic", "base_metalness"}, 0));
  material.roughness = unit_range(number({"specularRoughness", "specular_roughness", "roughness", "glossiness"}, 0.5));
  if (number({"roughness_inv"}, 0) == 1 || number({"useGlossiness"}, 0) == 1)
    material.roughness = 1 - material.roughness;
  if (const Node* glow = physical_property(source, {"emissionColor", "emission_color", "emit_color", "emissive"}))
    material.emissive = colour_of(*glow, number({"emission", "emission_weight", "emissive_intensity"}, 1));
}

/// Text files hold a picture as pieces of base64.
std::string embedded_bytes(const Node& content, bool binary) {
  std::string bytes;
  for (const Value& piece : content.values)
    if (piece.is_text()) bytes += binary ? piece.bytes : *gltf::decode_data_uri("data:;base64," + piece.bytes);
  return bytes;
}

std::string file_name_of(const Object& object) {
  for (const char* field : {"RelativeFilename", "FileName", "Filename"}) {
    std::string name = clean_text(object[field].text());
    std::ranges::replace(name, '\\', '/');
    if (!name.empty()) return name;
  }
  return {};
}

class TextureReader {
 public:
  TextureReader(Reading& reading, const Object& material, std::span<const std::string> uv_sets)
      : reading_(reading), material_(material), uv_sets_(uv_sets) {}

  /// The texture on the first of these properties that has one.
  TextureUse read(Names properties) {
    for (const std::string_view property : properties)
      for (const Link& link : material_.sources)
        if (const Object* texture = without_prefix(link.property) == property ? picture_below(link.other) : nullptr) {
          used_.insert(link.other);
          return use(*texture);
        }
    return {};
  }

  void note_unused() const {
    for (const Link& link : material_.sources)
      if (link.other->kind.ends_with("Texture") && !used_.contains(link.other))
        reading_.scene.note("textures on these properties are left out", clean_text(without_prefix(link.property)));
  }

 private:
  /// Layered and procedural textures lead to others: the first with a picture stands for them all.
  const Object* picture_below(const Object* texture) {
    for (int depth = 0; depth < 8 && texture->kind.ends_with("Texture"); ++depth) {
      if (!file_name_of(*texture).empty() || !texture->members("Video").empty()) return texture;
      const auto is_texture = [](const Link& link) { return link.other->kind.ends_with("Texture"); };
      const auto inner = std::ranges::find_if(texture->sources, is_texture);
      if (inner == texture->sources.end()) break;
      if (std::ranges::count_if(texture->sources, is_texture) > 1)
        reading_.scene.note("of layered textures only the first is used", texture->name);
      texture = inner->other;
    }
    return nullptr;
  }

  TextureUse use(const Object& texture) {
    if (texture.triple("Translation") != Triple{} || texture.triple("Rotation") != Triple{} ||
        texture.triple("Scaling", {1, 1, 1}) != Triple{1, 1, 1})
      reading_.scene.note("the placement of these textures is not applied", texture.name);
    const auto set = std::ranges::find(uv_sets_, texture.property("UVSet").text(Object::kFirstValue));
    return {image_of(texture), set == uv_sets_.end() ? 0 : static_cast<int>(set - uv_sets_.begin())};
  }

  int image_of(const Object& texture) {
    const std::vector<const Object*> videos = texture.members("Video");
    const std::string name = file_name_of(videos.empty() || file_name_of(*videos[0]).empty() ? texture : *videos[0]);
    const auto [entry, is_new] = reading_.images.try_emplace(name.empty() ? std::to_string(texture.id) : name, -1);
    if (!is_new) return entry->second;
    std::vector<Image>& images = reading_.character.images;
    // A picture that is used twice is embedded once, in either place.
    for (const Object& video : reading_.scene.objects()) {
      if (video.kind != "Video" ||
          (name.empty() ? std::ranges::count(videos, &video) == 0 : file_name_of(video) != name))
        continue;
      std::string bytes;
      try {
        bytes = embedded_bytes(video["Content"], reading_.scene.tree().binary);
      } catch (const Error&) {
        reading_.scene.note("these embedded pictures are damaged", video.name);
      }
      if (bytes.empty()) continue;
      reading_.scene.spend(static_cast<double>(bytes.size()), video);
      images.push_back({.name = name.empty() ? texture.name : std::filesystem::path(name).stem().string(),
                        .mime_type = mime_type_of(name, bytes),
                        .bytes = std::move(bytes)});
      return entry->second = static_cast<int>(images.size()) - 1;
    }
    if (name.empty()) return -1;
    return entry->second = add_image(images, reading_.job, name);
  }

  Reading& reading_;
  const Object& material_;
  std::span<const std::string> uv_sets_;
  std::set<const Object*> used_;
};

}  // namespace

int read_material(Reading& reading, const Object& source, std::span<const std::string> uv_sets) {
  const auto [entry, is_new] = reading.materials.emplace(&source, reading.character.materials.size());
  if (!is_new) return entry->second;
  Material material{.name = source.name};
  read_classic(reading.scene, source, material);
  read_physical(source, material);

  TextureReader textures(reading, source, uv_sets);
  material.base_colour_texture =
      textures.read({"baseColor", "base_color_map", "baseColorMap", "TEX_color_map", "DiffuseColor"});
  material.normal_texture = textures.read({"NormalMap", "normalCamera", "norm_map", "normalMap", "TEX_normal_map"});
  material.emissive_texture = textures.read(
      {"emissionColor", "emit_color_map", "emission_color_map", "emissionMap", "TEX_emissive_map", "EmissiveColor"});
  material.occlusion_texture = textures.read({"occlusionMap", "ao_map", "ambientOcclusionMap", "TEX_ao_map"});
  material.metallic_roughness_texture = textures.read({"metallicRoughnessMap"});
  const int cut_out = textures.read({"TransparentColor", "TransparencyFactor"}).image;
  if (cut_out >= 0 && cut_out != material.base_colour_texture.image)
    reading.scene.note("opacity maps apart from the colour map are not applied", material.name);
  textures.note_unused();

  // In FBX a texture stands in for its colour, where in glTF it multiplies it. Gambol's own files keep the tint.
  if (!reading.scene.written_by("Gambol")) {
    if (material.base_colour_texture.image >= 0) material.base_colour.head<3>().setOnes();
    if (material.emissive_texture.image >= 0) material.emissive.setOnes();
    if (cut_out >= 0) material.base_colour.w() = 1;
  }
  const bool see_through =
      material.base_colour.w() < 1 || (cut_out >= 0 && cut_out == material.base_colour_texture.image);
  material.alpha_mode =
      static_cast<AlphaMode>(std::clamp<std::int64_t>(source.integer("Gambol|alphaMode", see_through ? 2 : 0), 0, 2));
  material.alpha_cutoff = unit_range(source.number("Gambol|alphaCutoff", 0.5));
  material.double_sided = source.integer("Gambol|doubleSided", 0) != 0;
  reading.character.materials.push_back(std::move(material));
  return entry->second;
}

}  // namespace gambol::detail::fbx
