#include "gambol/io/formats/fbx/read.h"
#include "gambol/io/formats/fbx/write.h"

namespace gambol::detail {

Format fbx_format() {
  return {
      .name = "FBX", .extensions = {".fbx"}, .recognises = fbx::is_fbx, .read = fbx::read_fbx, .write = fbx::write_fbx};
}

}  // namespace gambol::detail
