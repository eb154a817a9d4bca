#include "gambol/puppet/detail/outline.h"

#include "gambol/puppet/flat_mesh.h"

namespace gambol::puppet {
namespace {

constexpr float kClearance = 0.45f;  // Between edges, in cells. Those of the full outline are 0.7 apart or more.

/// Through the middle of every side that a solid cell shares with an empty one. Cells that meet at a corner are joined.
std::vector<Loop> full_outline(const Silhouette& shape) {
  const auto steps = shape.neighbours();
  std::vector<std::uint8_t> seen(shape.cells());
  std::vector<Loop> loops;
  for (int start = 0; start < shape.cells(); ++start) {
    if (!shape.solid[start] || shape.solid[start + 1] || seen[start]) continue;
    Loop& loop = loops.emplace_back();
    int cell = start, side = 0;
    do {
      if (side == 0) seen[cell] = 1;
      loop.emplace_back((shape.centre(cell) + shape.centre(cell + steps[side])) / 2);
      if (shape.solid[cell + steps[side + 1]]) {
        cell += steps[side + 1];
        side = (side + 6) % 8;
      } else if (shape.solid[cell + steps[(side + 2) % 8]]) {
        cell += steps[(side + 2) % 8];
      } else {
        side = (side + 2) % 8;
      }
    } while (cell != start || side != 0);
  }
  return loops;
}

/// Stands for a loop's points from `first` to `last`, which may be its size.
struct Chord {
  const Loop* loop;
  std::size_t first;
  std::size_t last;

  [[nodiscard]] const Vec2& from() const { return (*loop)[first]; }
  [[nodiscard]] const Vec2& to() const { return (*loop)[last % loop->size()]; }
  [[nodiscard]] float left() const { return std::min(from().x(), to().x()); }
};

/// Douglas and Peucker's method. With `forced`, the chord is split at least once.
void simplify(const Chord& chord, float tolerance, bool forced, std::vector<Chord>& chords) {
  std::size_t farthest = chord.first;
  float most = forced ? -1 : tolerance;
  for (std::size_t point = chord.first + 1; point < chord.last; ++point) {
    const float distance = distance_to_segment((*chord.loop)[point], chord.from(), chord.to());
    if (distance <= most) continue;
    most = distance;
    farthest = point;
  }
  if (farthest == chord.first) {
    chords.push_back(chord);
    return;
  }
  simplify({chord.loop, chord.first, farthest}, tolerance, false, chords);
  simplify({chord.loop, farthest, chord.last}, tolerance, false, chords);
}

bool clash(const Chord& a, const Chord& b) {
  const auto grazes = [](const Chord& edge, const Vec2& point) {
    return point != edge.from() && point != edge.to() &&
           distance_to_segment(point, edge.from(), edge.to()) < kClearance;
  };
  const auto straddles = [](const Chord& edge, const Chord& other) {
    return signed_area(edge.from(), edge.to(), other.from()) * signed_area(edge.from(), edge.to(), other.to()) < 0;
  };
  return grazes(a, b.from()) || grazes(a, b.to()) || grazes(b, a.from()) || grazes(b, a.to()) ||
         (straddles(a, b) && straddles(b, a));
}

/// Splits the chords that come too near another. False if there are none.
bool part_clashes(std::vector<Chord>& chords, float tolerance) {
  std::ranges::sort(chords, {}, &Chord::left);
  std::vector<bool> clashing(chords.size());
  for (std::size_t a = 0; a < chords.size(); ++a) {
    const float right = std::max(chords[a].from().x(), chords[a].to().x()) + kClearance;
    for (std::size_t b = a + 1; b < chords.size() && chords[b].left() < right; ++b)
      if (clash(chords[a], chords[b])) clashing[a] = clashing[b] = true;
  }
  std::vector<Chord> finer;
  for (std::size_t chord = 0; chord < chords.size(); ++chord)
    simplify(chords[chord], tolerance, clashing[chord], finer);
  std::swap(chords, finer);
  return chords.size() > finer.size();
}

}  // namespace

float distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
  const Vec2 along = to - from;
  const float fraction = std::clamp((point - from).dot(along) / std::max(along.squaredNorm(), 1e-12f), 0.0f, 1.0f);
  return (from + fraction * along - point).norm();
}

std::vector<Loop> trace_outline(const Silhouette& shape, float tolerance) {
  const std::vector<Loop> full = full_outline(shape);
  std::vector<Chord> chords;
  for (const Loop& loop : full)
    for (std::size_t third = 0; third < 3; ++third)
      simplify({&loop, loop.size() * third / 3, loop.size() * (third + 1) / 3}, tolerance, false, chords);
  while (part_clashes(chords, tolerance)) {
  }
  std::ranges::sort(chords, {}, &Chord::first);
  std::vector<Loop> loops(full.size());
  for (const Chord& chord : chords) loops[chord.loop - full.data()].push_back(chord.from());
  return loops;
}

}  // namespace gambol::puppet
