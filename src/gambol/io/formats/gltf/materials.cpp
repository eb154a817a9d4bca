// Materials and their pictures, read and written from one table of where each texture sits.

#include <fmt/core.h>
#include <zlib.h>

#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/gltf/placement.h"
#include "gambol/io/formats/gltf/reader.h"
#include "gambol/io/formats/gltf/uri.h"
#include "gambol/io/formats/gltf/writer.h"

namespace gambol::detail::gltf {
namespace {

constexpr const char* kPbr = "pbrMetallicRoughness";
constexpr std::array<std::string_view, 3> kAlphaModes = {"OPAQUE", "MASK", "BLEND"};

using Colour = std::array<unsigned char, 3>;
constexpr Colour kWhite = {255, 255, 255};

struct TextureSlot {
  TextureUse Material::* use;
  bool in_pbr;
  const char* key;
  Colour neutral;  ///< Stands in for a missing picture.
};

constexpr std::array<TextureSlot, 5> kSlots = {
    {{&Material::base_colour_texture, true, "baseColorTexture", kWhite},
     {&Material::metallic_roughness_texture, true, "metallicRoughnessTexture", {255, 255, 0}},
     {&Material::normal_texture, false, "normalTexture", {128, 128, 255}},
     {&Material::occlusion_texture, false, "occlusionTexture", kWhite},
     {&Material::emissive_texture, false, "emissiveTexture", {0, 0, 0}}}};

TextureUse read_texture_use(const Json& root, const Json& info) {
  if (info.is_null()) return {};
  const Json& textures = list(root, "textures");
  const Json& texture = textures[index_among(member(info, "index"), textures.size(), "texture")];
  const Json* source = &member(texture, "source");
  for (const Json& extension : member(texture, "extensions"))  // WebP and KTX2 pictures are named there.
    if (source->is_null()) source = &member(extension, "source");
  if (source->is_null()) return {};
  return {index_among(*source, list(root, "images").size(), "image"), uv_set_of(info)};
}

/// What stands in for a material's metal and roughness, if it has none.
const Json& glossiness_of(const Json& material) {
  static const Json none;
  if (!member(material, kPbr).is_null()) return none;
  return member(member(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
}

std::string sniff_mime_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
  return bytes.starts_with("RIFF") && bytes.size() > 12 && bytes.substr(8, 4) == "WEBP" ? "image/webp" : "";
}

std::vector<unsigned char> one_pixel_png(const Colour& colour) {
  using Bytes = std::vector<unsigned char>;
  const auto append_word = [](Bytes& bytes, unsigned long word) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(static_cast<unsigned char>(word >> shift));
  };
  Bytes png = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  const auto append_chunk = [&](const Bytes& chunk) {
    append_word(png, chunk.size() - 4);
    for (const unsigned char byte : chunk) png.push_back(byte);
    append_word(png, crc32_z(0, chunk.data(), chunk.size()));
  };
  append_chunk({'I', 'H', 'D', 'R', 0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0});
  // A zlib header, then one stored block with the row: its filter and its pixel.
  Bytes data = {'I', 'D', 'A', 'T', 0x78, 1, 1, 4, 0, 0xFB, 0xFF, 0, colour[0], colour[1], colour[2]};
  append_word(data, adler32_z(1, &data[data.size() - 4], 4));
  append_chunk(data);
  append_chunk({'I', 'E', 'N', 'D'});
  return png;
}

Colour stand_in_colour(const Character& character, int image) {
  for (const TextureSlot& slot : kSlots)
    for (const Material& material : character.materials)
      if ((material.*slot.use).image == image) return slot.neutral;
  return kWhite;
}

/// Every picture goes inside the file. One that can't is replaced by a neutral pixel, so that the file stays valid.
void write_image(Draft& draft, int index, int old) {
  const Image& image = draft.character.images[index];
  Json json = draft.entry("images", old, image.name);
  json.erase("uri");
  std::string mime_type = sniff_mime_type(image.bytes);
  // Other types need an extension, which only the source can have.
  const bool is_core = mime_type == "image/png" || mime_type == "image/jpeg";
  const bool usable = is_core || (old >= 0 && !image.bytes.empty() && draft.source.contains("extensionsUsed"));
  if (!usable && !image.bytes.empty())
    draft.job.monitor.warn({draft.job.file}, fmt::format("the picture \"{}\" is left out: glTF takes PNG and JPEG",
                                                         image.path.empty() ? image.name : image.path));
  if (mime_type.empty()) mime_type = image.mime_type;
  json["mimeType"] = usable ? mime_type : "image/png";
  json["bufferView"] =
      draft.output.add_view(usable ? std::string_view(image.bytes)
                                   : draft.output.keep(one_pixel_png(stand_in_colour(draft.character, index))));
  put_note(json, "missing", usable ? Json() : Json(image.path));
  draft.append("images", std::move(json));
}

int texture_for(Draft& draft, int image) {
  const Json plain = {{"source", image}};
  const Json& textures = list(draft.root, "textures");
  const auto same = std::find(textures.begin(), textures.end(), plain);
  return same != textures.end() ? static_cast<int>(same - textures.begin()) : draft.append("textures", plain);
}

void put_factors(Json& object, const char* key, std::span<const float> values, std::initializer_list<float> usual) {
  std::vector<float> factors(values.begin(), values.end());
  for (float& factor : factors) factor = std::clamp(factor, 0.0f, 1.0f);
  put_numbers(object, key, factors, usual);
}

void write_material(Draft& draft, const Material& material, int old) {
  Json json = draft.entry("materials", old, material.name);
  const Material before = read_material(draft.source, json);
  Json& pbr = json[kPbr];
  if (material.base_colour != before.base_colour)
    put_factors(pbr, "baseColorFactor", {material.base_colour.data(), 4}, {1, 1, 1, 1});
  if (material.metallic != before.metallic) put_factors(pbr, "metallicFactor", {&material.metallic, 1}, {1});
  put_factors(pbr, "roughnessFactor", {&material.roughness, 1}, {1});
  put_factors(json, "emissiveFactor", {material.emissive.data(), 3}, {0, 0, 0});
  if (material.alpha_mode != before.alpha_mode) json["alphaMode"] = kAlphaModes[static_cast<int>(material.alpha_mode)];
  if (material.alpha_mode == AlphaMode::Mask) put_factors(json, "alphaCutoff", {&material.alpha_cutoff, 1}, {0.5f});
  if (material.double_sided != before.double_sided) json["doubleSided"] = material.double_sided;
  for (const TextureSlot& slot : kSlots) {
    const TextureUse &use = material.*slot.use, &was = before.*slot.use;
    Json& holder = slot.in_pbr ? pbr : json;
    if (use.image != was.image && use.image < 0 && holder.is_object()) holder.erase(slot.key);
    if (use.image < 0) continue;
    if (use.image != was.image) holder[slot.key]["index"] = texture_for(draft, use.image);
    if (use.uv_set == was.uv_set) continue;
    Json& info = holder[slot.key];
    info["texCoord"] = use.uv_set;
    if (texture_transform(info).is_object()) info["extensions"]["KHR_texture_transform"].erase("texCoord");
  }
  if (pbr.is_null()) json.erase(kPbr);
  draft.append("materials", std::move(json));
}

}  // namespace

Material read_material(const Json& root, const Json& json) {
  Material material{.name = text(json, "name"), .metallic = 1, .double_sided = member(json, "doubleSided") == true};
  const Json& pbr = member(json, kPbr);
  read_numbers(pbr, "baseColorFactor", {material.base_colour.data(), 4});
  read_numbers(pbr, "metallicFactor", {&material.metallic, 1});
  read_numbers(pbr, "roughnessFactor", {&material.roughness, 1});
  read_numbers(json, "emissiveFactor", {material.emissive.data(), 3});
  read_numbers(json, "alphaCutoff", {&material.alpha_cutoff, 1});
  if (const auto* mode = std::ranges::find(kAlphaModes, text(json, "alphaMode")); mode != kAlphaModes.end())
    material.alpha_mode = static_cast<AlphaMode>(mode - kAlphaModes.begin());
  for (const TextureSlot& slot : kSlots)
    material.*slot.use = read_texture_use(root, member(slot.in_pbr ? pbr : json, slot.key));
  if (const Json& glossy = glossiness_of(json); !glossy.is_null()) {
    material.metallic = 0;
    read_numbers(glossy, "diffuseFactor", {material.base_colour.data(), 4});
    material.base_colour_texture = read_texture_use(root, member(glossy, "diffuseTexture"));
  }
  return material;
}

std::vector<const Json*> texture_infos(const Json& material) {
  std::vector<const Json*> infos = {&member(glossiness_of(material), "diffuseTexture")};
  for (const TextureSlot& slot : kSlots)
    infos.push_back(&member(slot.in_pbr ? member(material, kPbr) : material, slot.key));
  std::erase_if(infos, [](const Json* info) { return info->is_null(); });
  return infos;
}

Image read_image(const GltfDocument& document, const Json& json, const ReadJob& job) {
  Image image{.name = text(json, "name")};
  const std::string uri = text(json, "uri");
  if (const Json& missing = note(json, "missing"); missing.is_string()) {
    image.path = missing.get<std::string>();
    return image;
  }
  if (uri.empty()) {
    image.bytes = document.views[index_among(member(json, "bufferView"), document.views.size(), "buffer view")];
  } else {
    if (!uri.starts_with("data:")) image.path = decode_percent(uri);
    image.bytes = fetch(uri, job).value_or("");
    warn_if_absent(image, job);
  }
  image.mime_type = sniff_mime_type(image.bytes);
  if (image.mime_type.empty()) image.mime_type = text(json, "mimeType");
  return image;
}

void write_materials(Draft& draft) {
  const Character& character = draft.character;
  // The source's textures name images by index, and its materials name those textures.
  const std::size_t old_images = list(draft.source, "images").size();
  const bool keeps_textures = character.images.size() >= old_images;
  if (!keeps_textures)
    for (const char* key : {"textures", "samplers"}) draft.root.erase(key);
  for (int image = 0; image < std::ssize(character.images); ++image)
    write_image(draft, image, keeps_textures && std::cmp_less(image, old_images) ? image : -1);
  std::vector<int> old = draft.match("materials", names_of(character.materials));
  if (!keeps_textures) std::ranges::fill(old, -1);
  std::size_t in_place = 0;
  for (int material = 0; material < std::ssize(old); ++material) {
    write_material(draft, character.materials[material], old[material]);
    if (old[material] == material) ++in_place;
  }
  draft.keeps_materials = in_place == list(draft.source, "materials").size();
}

}  // namespace gambol::detail::gltf
