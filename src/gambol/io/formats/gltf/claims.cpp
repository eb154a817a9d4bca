#include "gambol/io/formats/gltf/claims.h"

namespace gambol::detail::gltf {

std::set<Json> claimed_accessors(const Json& root) {
  std::set<Json> claimed;
  for (const Json& mesh : list(root, "meshes"))
    for (const Json& primitive : list(mesh, "primitives")) {
      claimed.insert(member(primitive, "indices"));
      for (const Json& index : member(primitive, "attributes")) claimed.insert(index);
      for (const Json& target : member(primitive, "targets")) claimed.insert(target.begin(), target.end());
    }
  for (const Json& skin : list(root, "skins")) claimed.insert(member(skin, "inverseBindMatrices"));
  for (const Json& animation : list(root, "animations"))
    for (const Json& sampler : list(animation, "samplers"))
      claimed.insert({member(sampler, "input"), member(sampler, "output")});
  return claimed;
}

std::set<Json> claimed_views(const Json& root) {
  std::set<Json> claimed;
  for (const Json& image : list(root, "images")) claimed.insert(member(image, "bufferView"));
  for (const Json& accessor : list(root, "accessors")) {
    const Json& sparse = member(accessor, "sparse");
    for (const Json* user : {&accessor, &member(sparse, "indices"), &member(sparse, "values")})
      claimed.insert(member(*user, "bufferView"));
  }
  return claimed;
}

}  // namespace gambol::detail::gltf
