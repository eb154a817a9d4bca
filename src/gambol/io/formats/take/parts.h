#pragma once

// The parts of a .take. docs/takes.md describes them.

#include "gambol/io/detail/byte_stream.h"
#include "gambol/io/formats/take/index.h"

namespace gambol::detail::take {

void transfer_role(auto& stream, auto& body, auto& base) {
  stream(body.hips, body.chest, body.head);
  for (auto& leg : body.legs) stream(leg.upper, leg.middle, leg.end, leg.toe);
  for (auto& arm : body.arms) stream(arm.upper, arm.middle, arm.end, arm.collar);
  stream.each(base, [&](auto& transform) { stream(transform); });
}

void write_reel(ByteWriter& stream, const Role& role, const Index::Clip& clip);
[[nodiscard]] std::shared_ptr<const Reel> read_reel(ByteReader& stream, const Role& role);

}  // namespace gambol::detail::take
