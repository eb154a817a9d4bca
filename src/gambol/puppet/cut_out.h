#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gambol/core/math.h"
#include "gambol/core/monitor.h"
#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// Whole pixels of the upright photo, from its top left.
struct PixelBox {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  friend bool operator==(const PixelBox&, const PixelBox&) = default;
};

/// A line drawn over what belongs to the figure, or over what doesn't. One point is a tap.
struct CutStroke {
  bool inside = true;
  float radius = 4;  ///< In the photo's pixels, like the points.
  std::vector<Vec2> points;

  friend bool operator==(const CutStroke&, const CutStroke&) = default;
};

/// All the help that a user gave. The cut follows from the photo and these alone, so to undo is to drop a stroke.
struct CutHints {
  std::optional<PixelBox> box;     ///< Nothing outside it is figure.
  std::vector<CutStroke> strokes;  ///< Later ones overrule earlier ones.

  friend bool operator==(const CutHints&, const CutHints&) = default;
};

/// A figure at its photo's full resolution.
struct Cutout {
  /// Soft-edged, with the paper's colour taken out of the edge, and a transparent margin where the photo has room.
  Picture figure{1, 1, {0, 0, 0, 0}};
  int left = 0;  ///< Where `figure` lies in the photo.
  int top = 0;
};

/// A coarse cut, to show while the user draws.
struct CutPreview {
  Picture picture;  ///< At most 1,024 pixels a side, with the figure in its alpha. All transparent for a blank page.
  PixelBox area;    ///< The part of the photo that it shows.
};

/// Cuts one photo again and again as its hints change. It keeps the result of each stroke, so a stroke more costs one
/// small GrabCut (Rother, Kolmogorov and Blake, 2004) and a stroke less costs nothing. Use it from one thread at a
/// time.
class Cutter {
 public:
  explicit Cutter(Picture photo);
  Cutter(Cutter&&) noexcept;
  Cutter& operator=(Cutter&&) noexcept;
  ~Cutter();

  [[nodiscard]] const Picture& photo() const;
  [[nodiscard]] CutPreview preview(const CutHints& hints = {});
  /// A blank page is an Error.
  [[nodiscard]] Cutout finish(const CutHints& hints = {}, const Monitor& monitor = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The whole photo with the figure in its alpha.
[[nodiscard]] Picture with_figure_in_alpha(Picture photo, const Cutout& cutout);

/// The photo with the figure and its cast shadow painted out. Artwork on a transparent ground stays transparent there.
[[nodiscard]] Picture without_figure(Picture photo, const Cutout& cutout);

}  // namespace gambol::puppet
