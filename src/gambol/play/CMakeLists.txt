find_package(hwy 1.0 REQUIRED GLOBAL)
gambol_module(play PUBLIC gambol::rig PRIVATE hwy::hwy)

# Each target costs build time. SSSE3 adds little to SSE4, and the kernels need vectors of a size known to the compiler.
target_compile_definitions(gambol_play PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
