#include "gambol/starter/detail/loft.h"

namespace gambol::detail {
namespace {

void add_vertex(Mesh& mesh, const Vec3& position, const Weigher& weigh) {
  std::vector<Influence> influences;
  for (const Influence& influence : weigh(position)) {
    const auto same = std::ranges::find(influences, influence.slot, &Influence::slot);
    if (same != influences.end())
      same->weight += influence.weight;
    else if (influence.weight > 1e-3f)
      influences.push_back(influence);
  }
  std::ranges::sort(influences, {}, [](const Influence& own) { return std::pair(-own.weight, own.slot); });
  influences.resize(mesh.influences_per_vertex);
  float total = 0;
  for (const Influence& influence : influences) total += influence.weight;
  for (const Influence& influence : influences) mesh.influences.push_back({influence.slot, influence.weight / total});
  mesh.positions.push_back(position);
}

}  // namespace

std::vector<Station> smoothed(const std::vector<Station>& controls, int pieces) {
  const auto control = [&](std::size_t index) {
    return Vec4(controls[index].along, controls[index].width, controls[index].depth, controls[index].shift);
  };
  std::vector<Station> stations{controls.front()};
  for (std::size_t index = 1; index + 1 < controls.size(); ++index) {
    const Vec4 middle = control(index);
    const Vec4 from = index == 1 ? control(0) : Vec4((control(index - 1) + middle) / 2);
    const Vec4 to = index + 2 == controls.size() ? control(index + 1) : Vec4((control(index + 1) + middle) / 2);
    for (int piece = 0; piece < pieces; ++piece) {
      const float t = (piece + 0.5f) / pieces;
      const Vec4 point = square(1 - t) * from + 2 * t * (1 - t) * middle + t * t * to;
      stations.push_back({point[0], point[1], point[2], point[3]});
    }
  }
  stations.push_back(controls.back());
  return stations;
}

std::vector<Station> sphere_stations(int bands) {
  std::vector<Station> stations;
  for (int band = 0; band <= bands; ++band) {
    const float angle = kPi * band / bands;
    stations.push_back({-std::cos(angle), std::sin(angle), std::sin(angle)});
  }
  return stations;
}

void add_loft(Mesh& mesh, const Loft& loft, const Weigher& weigh) {
  if (loft.axis.norm() < 1e-3f * loft.girth) return;
  const Vec3 along = loft.axis.normalized();
  const Vec3 across = along.cross(loft.front);
  const Vec3 side = across.norm() > 1e-3f ? across.normalized() : along.unitOrthogonal();
  const Vec3 front = side.cross(along);
  const auto squared_off = [&](float x) { return std::copysign(std::pow(std::abs(x), 1 - loft.squareness), x); };

  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const int rings = static_cast<int>(loft.stations.size());
  for (int ring = 0; ring < rings; ++ring) {
    const Station& station = loft.stations[ring];
    const Vec3 centre = loft.origin + station.along * loft.axis + station.shift * loft.girth * front;
    if (ring == 0 || ring == rings - 1) {
      add_vertex(mesh, centre, weigh);
      continue;
    }
    for (int step = 0; step < loft.sides; ++step) {
      const float angle = 2 * kPi * step / loft.sides;
      const Vec3 out =
          station.depth * squared_off(std::cos(angle)) * front + station.width * squared_off(std::sin(angle)) * side;
      add_vertex(mesh, centre + loft.girth * out, weigh);
    }
  }

  const auto vertex = [&](int ring, int step) -> std::uint32_t {
    return ring == 0 ? first : first + 1 + (ring - 1) * loft.sides + (ring == rings - 1 ? 0 : step % loft.sides);
  };
  for (int ring = 0; ring + 1 < rings; ++ring)
    for (int step = 0; step < loft.sides; ++step) {
      std::vector<std::uint32_t> face{vertex(ring, step), vertex(ring, step + 1), vertex(ring + 1, step + 1),
                                      vertex(ring + 1, step)};
      face.erase(std::unique(face.begin(), face.end()), face.end());  // Triangles at the poles.
      mesh.add_face(face, loft.material);
    }
}

}  // namespace gambol::detail
