#include "gambol/io/formats/fbx/read.h"

namespace gambol::detail {

Format fbx_format() {
  return {.name = "FBX", .extensions = {".fbx"}, .recognises = fbx::is_fbx, .read = fbx::read_fbx};
}

}  // namespace gambol::detail
