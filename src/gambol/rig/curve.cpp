#include "gambol/rig/curve.h"

namespace gambol {

template class Curve<float>;
template class Curve<Vec3>;
template class Curve<Quat>;
template class Curve<Weights>;

}  // namespace gambol
