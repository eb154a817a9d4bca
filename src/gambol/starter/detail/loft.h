#pragma once

#include <functional>
#include <vector>

#include "gambol/rig/mesh.h"

namespace gambol::detail {

/// A cross-section of a loft.
struct Station {
  float along = 0;
  float width = 0;  ///< Half of it. The first and last station have none: they are the poles.
  float depth = 0;  ///< Half of it, towards the loft's front.
  float shift = 0;  ///< Of its centre, towards the front.
};

/// A closed surface round a straight line.
struct Loft {
  Vec3 origin;
  Vec3 axis;        ///< From `along` 0 to 1.
  Vec3 front;       ///< Need not be square to the axis.
  float girth = 1;  ///< Multiplies widths, depths and shifts.
  std::vector<Station> stations;
  int sides = 12;
  float squareness = 0;  ///< 0 for ellipses, towards 1 for rectangles.
  int material = 0;
};

/// `pieces` stations for each inner one of `controls`, on the quadratic B-spline that they span.
[[nodiscard]] std::vector<Station> smoothed(const std::vector<Station>& controls, int pieces = 2);

/// The stations of a sphere of radius 1.
[[nodiscard]] std::vector<Station> sphere_stations(int bands);

using Weigher = std::function<std::vector<Influence>(const Vec3& vertex)>;

/// Adds the surface to `mesh`. Each vertex keeps as many of its heaviest influences as the mesh has room for.
void add_loft(Mesh& mesh, const Loft& loft, const Weigher& weigh);

}  // namespace gambol::detail
