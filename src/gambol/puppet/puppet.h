#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/puppet/cut_out.h"
#include "gambol/puppet/rig.h"
#include "gambol/puppet/take.h"

namespace gambol::puppet {

/// What is behind the figure.
struct Backdrop {
  enum class Kind { Page, Colour, Picture };

  Kind kind = Kind::Page;
  Colour colour = {255, 255, 255};  ///< With an alpha of 0 there is nothing behind the figure.
  std::string picture;              ///< The bytes of a PNG or JPEG, which fills the frame.
};

/// A drawing and all that was done to it. Every position, in the rig and the takes too, is in pixels of the upright
/// photo, so that any step can be done again without losing those after it.
struct Puppet {
  std::string photo;  ///< The bytes of a PNG or JPEG.
  int width = 0;      ///< Of the upright photo.
  int height = 0;
  CutHints hints;
  Cutout cutout;
  std::string page;  ///< A small PNG or JPEG of the photo with the figure painted out.
  Backdrop backdrop;
  std::optional<Rig> rig;
  std::vector<Take> takes;

  /// The take with this name, or the last for an empty name. A missing one is an Error that lists the rest.
  [[nodiscard]] const Take& take(std::string_view name = {}) const;
};

/// Throws unless the parts fit together. What passes can be drawn, and read back once it is saved.
void validate(const Puppet& puppet);

/// A puppet with nothing cut out yet. `cutter` holds the photo whose bytes these are. Their metadata is left out.
[[nodiscard]] Puppet new_puppet(std::string_view photo, const Cutter& cutter);

/// Finishes the cut. A rig is built again on the same handles, less any that the figure no longer reaches.
/// Like `set_handles`, it leaves the puppet as it was if it throws.
void cut_figure(Puppet& puppet, Cutter& cutter, const CutHints& hints, const Monitor& monitor = {});

[[nodiscard]] Handles suggest_handles(const Puppet& puppet, BodyPlan plan = BodyPlan::Auto);

/// Builds the rig. Each gesture goes on with the handle of the same name, or else in the same place, shifted as far as
/// that handle was. Gestures of handles that are gone are dropped with a warning.
void set_handles(Puppet& puppet, const Handles& handles, const Monitor& monitor = {});

/// Adds a take at the end, in place of any with its name.
void put_take(Puppet& puppet, Take take);

}  // namespace gambol::puppet
