#pragma once

#include <span>

#include "gambol/puppet/detail/cut/pixels.h"
#include "gambol/puppet/puppet.h"

namespace gambol::puppet::film {

/// The figure's pixels, and the page's with the figure painted out. The page is empty if there is none.
struct Artwork {
  cv::Mat4b figure;
  cv::Mat4b page;

  Artwork(const Puppet& puppet, bool whiten);
};

cv::Mat4b premultiplied(const cv::Mat4b& image);
cv::Mat4b straightened(const cv::Mat4b& image);

/// A puppet's rig, or for one that has none a rectangle that nothing bends.
FlatMesh mesh_of(const Puppet& puppet);

/// Draws frames of one size, in which a pixel of the photo is `scale` pixels.
class Painter {
 public:
  /// A backdrop's picture fills the frame whose top left corner is at `home` in the photo, and is mirrored beyond.
  Painter(const Puppet& puppet, const Artwork& artwork, const Backdrop& backdrop, cv::Size size, float scale,
          const Vec2& home);

  /// The mesh with its vertices at `posed`, in the frame whose top left corner is at `corner` in the photo.
  [[nodiscard]] Picture draw(std::span<const Vec2> posed, const Vec2& corner, bool on_white) const;

 private:
  [[nodiscard]] cv::Mat4b backdrop_at(const Vec2& corner) const;

  cv::Size size_;
  float scale_;
  int samples_;  ///< To a pixel, along each side.
  FlatMesh texels_;
  cv::Mat4b texture_;  // Premultiplied, like the rest.
  cv::Mat4b backdrop_;
  Vec2 backdrop_zoom_ = Vec2::Ones();  ///< Pixels of the frame to one of its own.
  Vec2 backdrop_corner_ = Vec2::Zero();
  Vec2 home_;
  cv::Mat4b at_home_;
};

}  // namespace gambol::puppet::film
