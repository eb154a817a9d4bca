#pragma once

// The steps of a cut. All but the last work on a copy of at most kWorkingSide pixels.

#include "gambol/puppet/cut_out.h"
#include "gambol/puppet/detail/cut/pixels.h"

namespace gambol::puppet::cut {

inline constexpr int kWorkingSide = 1024;

struct Sheet {
  Mask area;  ///< Convex.
  cv::Vec3f colour;
  Mask lighter;  ///< A four-sided part of it that may be the real sheet, on a pale table. Usually empty.
};

/// The paper, lit or shaded, apart from the table round it.
Sheet find_sheet(const cv::Mat3b& image, const Mask& within);
/// How far two colours differ once brightness is set aside, as a difference of logarithms. Shade changes it little.
float tint_difference(const cv::Vec3f& a, const cv::Vec3f& b);

struct Ink {
  Mask marks;
  Mask blank;         ///< Bare paper, inside the figure or outside.
  int threshold = 0;  ///< The faintest mark that stands out of the grain, in 255ths of the paper's brightness.
};

Ink find_ink(const cv::Mat3b& image, const Sheet& sheet);
/// Clears the printed lines of ruled or squared paper from `strength`, which is how much darker than paper a pixel is.
void erase_ruling(cv::Mat1b& strength, const Mask& sheet, int threshold);

/// The marks and all that they enclose, or nearly enclose. Near `wanted`, wider gaps in an outline are closed.
Mask enclosed_by(const Mask& marks, const Mask& wanted = {});

/// Takes away a drawn line of ground, and paper that is shut in between the legs.
void free_legs(Mask& figure, const Mask& blank);

/// What is known of a photo before any stroke.
struct Scene {
  cv::Mat3b image;
  Mask allowed;  ///< The user's box.
  Ink ink;
  bool on_paper = true;  ///< Otherwise the ground is too busy to tell marks from it, and colours alone decide.
  Mask figure;
  Mask bridges;  ///< Bare paper that holds loose parts to the figure.
};

Scene study(const cv::Mat3b& image, const Mask& allowed);

/// The figure after some strokes.
struct Selection {
  Mask figure;
  Mask kept;     ///< Under inside strokes.
  Mask dropped;  ///< Under outside strokes.
};

/// Inside `allowed`, what differs from the rest of the picture.
Mask grab_box(const cv::Mat3b& image, const Mask& allowed);
/// The stroke is in the scene's pixels.
Selection after_stroke(const Scene& scene, const Selection& before, const CutStroke& stroke);
/// Decides the pixels in `band` again, from the colours on each side of it.
void grab_band(const cv::Mat3b& image, const Mask& band, Mask& figure, const Monitor& monitor);

/// The figure at full size, cropped. `photo` is what the scene is a small copy of.
Cutout matte(const cv::Mat4b& photo, const Scene& scene, const Selection& selection, const Monitor& monitor);

}  // namespace gambol::puppet::cut
