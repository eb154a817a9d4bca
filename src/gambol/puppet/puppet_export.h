#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gambol/puppet/puppet.h"
#include "gambol/rig/character.h"

namespace gambol::puppet {

enum class Framing {
  Auto,    ///< Page, unless the figure is tiny on it (Figure) or travels far (Follow).
  Page,    ///< The whole photo, and beyond it as far as the figure goes.
  Figure,  ///< All of the figure's motion, and little more.
  Follow,  ///< Close, and moving with the figure.
};

struct ExportOptions {
  std::string take;  ///< By default the last. For a 3D file, all.
  int width = 0;     ///< In pixels. If one side is 0, it follows from the other and from what is framed.
  int height = 0;
  std::optional<double> fps;   ///< 30, or 25 for a GIF.
  std::optional<double> from;  ///< In seconds.
  std::optional<double> to;
  std::optional<double> time;  ///< Of a still; 0 by default.
  Framing framing = Framing::Auto;
  std::optional<Backdrop> backdrop;  ///< In place of the puppet's own. PNG frames have none unless this is set.
  bool whiten = false;               ///< Take the photo's shadows and tint out of the figure and the page.
};

/// One moment, framed as the film is. A puppet with no take is shown as it was drawn.
[[nodiscard]] Picture draw_still(const Puppet& puppet, const ExportOptions& options = {});

/// A flat, textured, skinned mesh that faces +Z and stands 1 m tall at the origin, with a clip for each take.
[[nodiscard]] Character to_character(const Puppet& puppet, const ExportOptions& options = {},
                                     const Monitor& monitor = {});

/// Writes what the name asks for: a film (.mp4, .webm, .gif), a still (.png, .jpg), PNG frames (a folder, or a name
/// such as walk-####.png) or a skinned mesh (.glb, .gltf). Each file is replaced whole or not at all.
void export_puppet(const Puppet& puppet, const std::filesystem::path& file, const ExportOptions& options = {},
                   const Monitor& monitor = {});
/// Whether the name is that of a still. One that `export_puppet` doesn't know is an Error.
[[nodiscard]] bool names_a_still(const std::filesystem::path& file);

}  // namespace gambol::puppet
