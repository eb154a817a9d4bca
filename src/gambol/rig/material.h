#pragma once

#include <string>

#include "gambol/core/math.h"

namespace gambol {

/// A picture as its file stores it, never decoded.
struct Image {
  std::string name;
  std::string mime_type;  ///< "image/png", "image/jpeg" and so on.
  std::string bytes;      ///< Empty where the picture's file is missing.
  std::string path;       ///< As the source file named it; empty if it was embedded.
};

struct TextureUse {
  int image = -1;  ///< In Character::images, or -1 for no texture.
  int uv_set = 0;
};

enum class AlphaMode { Opaque, Mask, Blend };

/// glTF's metallic-roughness model, with linear colours. Other formats are brought as near to it as they go.
struct Material {
  std::string name;
  Vec4 base_colour = Vec4::Ones();
  float metallic = 0;
  float roughness = 1;
  Vec3 emissive = Vec3::Zero();
  AlphaMode alpha_mode = AlphaMode::Opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false;
  TextureUse base_colour_texture;
  TextureUse metallic_roughness_texture;
  TextureUse normal_texture;
  TextureUse occlusion_texture;
  TextureUse emissive_texture;
};

}  // namespace gambol
