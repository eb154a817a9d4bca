// Poser for JavaScript. Pointers are offsets into the module's memory.

#ifdef __wasm__

#include <cstdlib>

#include "gambol/puppet/poser.h"

using gambol::puppet::Poser;

#define EXPORT(name) __attribute__((export_name(#name))) name

extern "C" {

char* EXPORT(reserve_bytes)(unsigned size) { return static_cast<char*>(std::malloc(size)); }
void EXPORT(free_bytes)(char* bytes) { std::free(bytes); }

/// 0 if the bytes are not a pose model. They may be freed afterwards.
Poser* EXPORT(poser_open)(const char* bytes, unsigned size) {
  std::optional<Poser> poser = Poser::open({bytes, size});
  return poser ? new Poser(std::move(*poser)) : nullptr;
}
void EXPORT(poser_close)(Poser* poser) { delete poser; }

bool EXPORT(poser_hold)(Poser* poser, int handle, float x, float y) { return poser->hold(handle, x, y); }
void EXPORT(poser_release)(Poser* poser, int handle) { poser->release(handle); }
bool EXPORT(poser_place)(Poser* poser, float x, float y) { return poser->place(x, y); }
void EXPORT(poser_step)(Poser* poser, float seconds) { poser->step(seconds); }
void EXPORT(poser_settle)(Poser* poser) { poser->settle(); }

const float* EXPORT(poser_transforms)(const Poser* poser) { return poser->transforms().data(); }
unsigned EXPORT(poser_transform_count)(const Poser* poser) { return poser->transforms().size() / 6; }
const float* EXPORT(poser_handles)(const Poser* poser) { return poser->handles().data(); }
unsigned EXPORT(poser_handle_count)(const Poser* poser) { return poser->handles().size() / 2; }
}

#endif
