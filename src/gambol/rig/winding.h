#pragma once

#include "gambol/rig/mesh.h"

namespace gambol {

/// Makes every face wind the other way, from the same first corner. A mirrored surface needs it to face outwards again.
void reverse_faces(Mesh& mesh);

}  // namespace gambol
