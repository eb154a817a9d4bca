#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/fbx/write.h"

namespace gambol::detail::fbx {
namespace {

struct Video {
  std::int64_t id;
  std::string name;
  std::string file;
};

std::string extension_of(const Image& image) {
  std::string extension = std::filesystem::path(image.path).extension().string();
  if (!extension.empty()) return extension;
  if (image.mime_type == "image/jpeg") return ".jpg";
  return "." + plain_file_name(image.mime_type.substr(image.mime_type.find_last_of("/-") + 1));
}

/// Pictures are embedded. Readers unpack them under their file names, so no two may share one.
std::vector<Video> write_videos(Writing& writing) {
  std::vector<Video> videos;
  UniqueNames names;
  for (const Image& image : writing.character.images) {
    const std::string name = names.claim(plain_file_name(image.name.empty() ? "texture" : image.name));
    const std::string file = image.bytes.empty() ? image.path : name + extension_of(image);
    const NewObject video = writing.builder.add("Video", name, "Clip");
    video.node.add("Type", "Clip");
    set_property(video.node, "Path", {"KString", "XRefUrl", ""}, file);
    video.node.add("UseMipMap", 0);
    video.node.add("Filename", file);
    video.node.add("RelativeFilename", file);
    if (!image.bytes.empty()) video.node.add("Content", Value::of_type('R', 0, image.bytes));
    videos.push_back({video.id, name, file});
  }
  return videos;
}

void write_texture(Builder& builder, const Video& video, int uv_set, std::int64_t material, std::string_view property) {
  const NewObject texture = builder.add("Texture", video.name);
  const std::string full_name(texture.node.text(1));
  texture.node.add("Type", "TextureVideoClip");
  texture.node.add("Version", 202);
  texture.node.add("TextureName", full_name);
  set_property(texture.node, "UVSet", kText, uv_set_name(uv_set));
  set_property(texture.node, "UseMaterial", kBool, 1);
  texture.node.add("Media", video.name + std::string("\0\1Video", 7));
  texture.node.add("FileName", video.file);
  texture.node.add("RelativeFilename", video.file);
  builder.connect(video.id, texture.id);
  builder.connect(texture.id, material, property);
}

/// Phong, with roughness and metal where Blender looks for them.
void set_phong(Node& node, const Material& material) {
  node.add("Version", 102);
  node.add("ShadingModel", "phong");
  node.add("MultiLayer", 0);
  const double opacity = material.alpha_mode == AlphaMode::Opaque ? 1 : material.base_colour.w();
  const double shininess = square(10.0 * (1 - material.roughness));
  set_triple(node, "DiffuseColor", kColour, to_triple(material.base_colour));
  set_property(node, "DiffuseFactor", kNumber, 1.0);
  set_triple(node, "EmissiveColor", kColour, to_triple(material.emissive));
  set_property(node, "EmissiveFactor", kNumber, 1.0);
  set_triple(node, "AmbientColor", kColour, {});
  set_triple(node, "TransparentColor", kColour, {1, 1, 1});
  set_property(node, "TransparencyFactor", kNumber, 1 - opacity);
  set_property(node, "Opacity", kDouble, opacity);
  set_triple(node, "NormalMap", {"Vector3D", "Vector", ""}, {});
  set_property(node, "SpecularFactor", kNumber, 0.25);
  set_property(node, "ShininessExponent", kNumber, shininess);
  set_property(node, "Shininess", kDouble, shininess);
  set_property(node, "ReflectionFactor", kNumber, static_cast<double>(material.metallic));
}

/// What Phong has no place for.
void set_extras(Node& node, const Material& material) {
  add_property(node, "Gambol", {"Compound", "", ""});
  set_property(node, "Gambol|alphaMode", kInteger, static_cast<int>(material.alpha_mode));
  set_property(node, "Gambol|alphaCutoff", kDouble, static_cast<double>(material.alpha_cutoff));
  set_property(node, "Gambol|doubleSided", kBool, static_cast<int>(material.double_sided));
  set_triple(node, "Gambol|occlusionMap", kColour, {1, 1, 1});
  set_triple(node, "Gambol|metallicRoughnessMap", kColour, {1, 1, 1});
}

}  // namespace

void write_materials(Writing& writing) {
  const std::vector<Video> videos = write_videos(writing);
  for (const Material& material : writing.character.materials) {
    const NewObject object = writing.builder.add("Material", material.name.empty() ? "material" : material.name);
    set_phong(object.node, material);
    set_extras(object.node, material);
    const TextureUse cut_out = material.alpha_mode == AlphaMode::Opaque ? TextureUse{} : material.base_colour_texture;
    for (const auto& [property, use] : {std::pair("DiffuseColor", material.base_colour_texture),
                                        {"TransparentColor", cut_out},
                                        {"NormalMap", material.normal_texture},
                                        {"EmissiveColor", material.emissive_texture},
                                        {"Gambol|occlusionMap", material.occlusion_texture},
                                        {"Gambol|metallicRoughnessMap", material.metallic_roughness_texture}})
      if (use.image >= 0) write_texture(writing.builder, videos[use.image], use.uv_set, object.id, property);
    writing.materials.push_back(object.id);
  }
}

}  // namespace gambol::detail::fbx
