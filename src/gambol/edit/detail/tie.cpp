#include "gambol/edit/detail/tie.h"

namespace gambol::detail {

std::vector<TieRow> tie_rows(const Tie& tie, const Root& a, const Root& b) {
  const Vec2 apart = b.position - a.position;
  if (tie.kind == Tie::Kind::Facing) {
    constexpr float kNearest = 0.2f;  // Metres. Any nearer, and the bearing would swing without limit.
    const Vec2 swing = Vec2(apart.y(), -apart.x()) / std::max(apart.squaredNorm(), square(kNearest));
    return {{wrap_angle(a.heading - heading_of(apart)), {swing.x(), swing.y(), 1, -swing.x(), -swing.y(), 0}}};
  }
  const bool own = tie.kind == Tie::Kind::OwnOffset;
  const Vec2 wanted = own ? turned(tie.offset, a.heading) : tie.offset, miss = apart - wanted;
  return {{miss.x(), {-1, 0, own ? -wanted.y() : 0, 1, 0, 0}}, {miss.y(), {0, -1, own ? wanted.x() : 0, 0, 1, 0}}};
}

}  // namespace gambol::detail
