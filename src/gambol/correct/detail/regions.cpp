#include "gambol/correct/detail/regions.h"

#include "gambol/core/error.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/likeness.h"
#include "gambol/correct/detail/point_tree.h"

namespace gambol::detail {
namespace {

/// What moved by more than this share of its piece's longest offset is the core of its region.
constexpr float kCore = 0.1f;
/// The margin round a core, in its radii.
constexpr float kMargin = 0.3f;
/// A piece that moved by less than this share of the whole sculpt follows the nearest larger one.
constexpr float kMinor = 0.05f;
/// A typical strain or angle that tells a pose clearly from rest, and one that is hardly more than rounding.
constexpr float kClearLook = 0.04f, kFaintestLook = 3e-4f;
constexpr std::size_t kMostPatches = 32;

struct Piece {
  std::vector<int> moved;
  std::vector<int> core;
  std::vector<int> region;
  float longest = 0;

  void take(const Piece& other) {
    for (const auto list : {&Piece::moved, &Piece::core, &Piece::region}) {
      (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
      sort_unique(this->*list);
    }
  }
};

class RegionFinder {
 public:
  RegionFinder(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> posed)
      : mesh_(mesh), rest_(rest), posed_(posed), loose_pieces_(mesh.pieces_of(mesh.points())) {}

  [[nodiscard]] std::vector<Piece> find(const std::vector<int>& moved, std::span<const Vec3> offsets) const {
    std::vector<Piece> pieces, minor;
    for (std::vector<int>& points : mesh_.pieces_of(moved)) {
      Piece& piece = pieces.emplace_back(Piece{std::move(points)});
      for (const int point : piece.moved) piece.longest = std::max(piece.longest, offsets[point].norm());
      std::ranges::copy_if(piece.moved, std::back_inserter(piece.core),
                           [&](int point) { return offsets[point].norm() >= kCore * piece.longest; });
    }
    std::ranges::stable_sort(pieces, std::greater{}, &Piece::longest);
    while (pieces.size() > kMostPatches || pieces.back().longest < kMinor * pieces.front().longest) {
      minor.push_back({std::move(pieces.back().moved)});
      pieces.pop_back();
    }
    for (Piece& piece : pieces) piece.region = mesh_.around(piece.core, rest_, margin_of(piece), 1);
    merge_neighbours(pieces);
    for (Piece& piece : pieces) widen_until_deformed(piece);
    attach(minor, pieces);
    return pieces;
  }

  [[nodiscard]] float deformation_of(const std::vector<int>& region) const {
    return Likeness(region, rest_, posed_).look_of(posed_).norm();
  }

 private:
  [[nodiscard]] float margin_of(const Piece& piece) const { return kMargin * radius_of(piece.core, rest_); }

  /// Whether the regions share a point, or the cores touch as those on two plates of an armour do.
  [[nodiscard]] bool are_neighbours(const Piece& a, const Piece& b) const {
    if (std::ranges::any_of(b.core, [&](int point) { return place_in(a.region, point) >= 0; })) return true;
    const float reach = std::min(margin_of(a), margin_of(b)) / 2;
    const PointTree tree(positions_of(a.core, rest_)), posed_tree(positions_of(a.core, posed_));
    return std::ranges::any_of(b.core, [&](int point) {
      return !tree.nearest(rest_[point], 1, reach).empty() && !posed_tree.nearest(posed_[point], 1, 2 * reach).empty();
    });
  }

  void merge_neighbours(std::vector<Piece>& pieces) const {
    for (std::size_t kept = 0; kept < pieces.size(); ++kept)
      for (std::size_t other = kept + 1; other < pieces.size(); ++other)
        if (are_neighbours(pieces[kept], pieces[other])) {
          pieces[kept].take(pieces[other]);
          pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(other));
          other = kept;
        }
  }

  /// `region`, and the points of other loose pieces that are within `reach` of it at rest.
  [[nodiscard]] std::vector<int> with_contacts(std::vector<int> region, float reach) const {
    std::vector<int> contacts;
    const PointTree tree(positions_of(region, rest_));
    for (const std::vector<int>& piece : loose_pieces_) {
      if (std::ranges::any_of(piece, [&](int point) { return place_in(region, point) >= 0; })) continue;
      std::ranges::copy_if(piece, std::back_inserter(contacts),
                           [&](int point) { return !tree.nearest(rest_[point], 1, reach).empty(); });
    }
    region.insert(region.end(), contacts.begin(), contacts.end());
    sort_unique(region);
    return region;
  }

  /// A bulge on a rigid stretch of a limb must be driven by the nearest joint, even one between two loose pieces.
  void widen_until_deformed(Piece& piece) const {
    std::vector<std::pair<float, std::vector<int>>> tries = {{deformation_of(piece.region), piece.region}};
    const float extent = extent_of(rest_), first = std::max(2 * margin_of(piece), 0.01f * extent);
    const auto is_done = [&] { return tries.back().first >= kClearLook; };
    float step = first / 2;
    while (!is_done()) {
      std::vector<int> region = mesh_.around(with_contacts(tries.back().second, 0.01f * extent), rest_, step, 1);
      if (region.size() == tries.back().second.size()) break;
      tries.emplace_back(deformation_of(region), std::move(region));
      step *= 1.4f;
    }
    if (std::ranges::all_of(tries, [](const auto& one) { return one.first < 10 * kFaintestLook; })) {
      const PointTree tree(positions_of(piece.core, rest_));
      std::vector<float> distances(rest_.size());
      for (const int point : mesh_.points()) distances[point] = tree.nearest(rest_[point], 1)[0].distance;
      for (float reach = first / 2; !is_done() && reach > 0 && reach < 2 * extent;) {
        std::vector<int> region;
        std::ranges::copy_if(mesh_.points(), std::back_inserter(region),
                             [&](int point) { return distances[point] <= reach; });
        tries.emplace_back(deformation_of(region), std::move(region));
        reach *= 1.5f;
      }
    }
    float most = 0;
    for (const auto& [deformation, region] : tries) most = std::max(most, deformation);
    if (!(most >= kFaintestLook))
      throw Error("the posed mesh has the rest shape, which is always left as it is",
                  "sculpt on a frame that is deformed; to change every frame, change the model itself");
    const float enough = std::min(kClearLook, most / 2);
    piece.region = std::ranges::find_if(tries, [&](const auto& one) { return one.first >= enough; })->second;
  }

  void attach(const std::vector<Piece>& minor, std::vector<Piece>& pieces) const {
    std::vector<Vec3> places;
    std::vector<Piece*> owners;
    for (Piece& piece : pieces)
      for (const int point : piece.core) {
        places.push_back(rest_[point]);
        owners.push_back(&piece);
      }
    const PointTree tree(places);
    for (const Piece& piece : minor) {
      std::vector<int>& moved = owners[tree.nearest(rest_[piece.moved[0]], 1)[0].index]->moved;
      moved.insert(moved.end(), piece.moved.begin(), piece.moved.end());
    }
  }

  const WeldedMesh& mesh_;
  std::span<const Vec3> rest_;
  std::span<const Vec3> posed_;
  std::vector<std::vector<int>> loose_pieces_;
};

}  // namespace

std::vector<SculptPatch> find_patches(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> posed,
                                      std::span<const Vec3> offsets, const std::vector<int>& given) {
  std::vector<int> moved;
  std::ranges::copy_if(mesh.points(), std::back_inserter(moved), [&](int point) { return !offsets[point].isZero(0); });
  const RegionFinder finder(mesh, rest, posed);
  if (!given.empty() && !(finder.deformation_of(given) >= kFaintestLook))
    throw Error("the given region looks as it does at rest, so it cannot tell this pose",
                "give one that takes in a part that bends or stretches");
  std::vector<Piece> pieces;
  if (!given.empty())
    pieces.push_back({.moved = moved, .region = given});
  else if (!moved.empty())
    pieces = finder.find(moved, offsets);

  std::vector<SculptPatch> patches;
  for (const Piece& piece : pieces) {
    SculptPatch& patch =
        patches.emplace_back(SculptPatch{mesh.vertices_of(piece.region), mesh.vertices_of(piece.moved)});
    for (const std::uint32_t vertex : patch.moved) patch.offsets.push_back(offsets[mesh.point_of(vertex)]);
  }
  return patches;
}

}  // namespace gambol::detail
