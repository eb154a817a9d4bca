#pragma once

#include "gambol/puppet/detail/film/painter.h"
#include "gambol/puppet/performer.h"
#include "gambol/puppet/puppet_export.h"

namespace gambol::puppet::film {

/// The frames that the options ask of a take. The last moment is left out, so that a whole cycle loops.
struct Timing {
  double from = 0;
  double fps = 30;
  int frames = 1;

  Timing(const Take& take, const ExportOptions& options, double usual_fps);
  [[nodiscard]] double time(int frame) const { return from + frame / fps; }
};

/// A take, framed and ready to draw.
class Shooting {
 public:
  struct Format {
    int usual_side = 1080;  ///< The longer one, if the options give no size.
    double usual_fps = 30;
    bool even_sides = false;
    bool on_white = false;  ///< For formats without alpha.
  };

  Shooting(const Puppet& puppet, const ExportOptions& options, const Format& format, const Monitor& monitor);

  [[nodiscard]] const Timing& timing() const { return timing_; }
  [[nodiscard]] cv::Size size() const { return size_; }
  [[nodiscard]] Picture draw(double time);

 private:
  std::vector<Vec2> vertices_at(double time);
  void frame(const ExportOptions& options, const Format& format, const Monitor& monitor);

  const Puppet& puppet_;
  Take take_;
  Timing timing_;
  bool on_white_;
  std::optional<Performer> performer_;
  cv::Size size_;
  float scale_ = 1;
  Curve<Vec2> corner_;  ///< Of the frame, in the photo.
  std::optional<Painter> painter_;
};

}  // namespace gambol::puppet::film
