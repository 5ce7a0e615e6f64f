/* HIP, on AMD's GPUs, as a memory space. Link with lading::hip, which adds it as the program starts. See
 * docs/devices.md. */
#ifndef LADING_HIP_H
#define LADING_HIP_H

#include "device.h"

LAD_BEGIN_

extern const lad_space lad_hip_space;

/* Nothing else names the library, so without this a linker would leave it out. */
__attribute__((used)) static const lad_space *const lad_hip_anchor_ = &lad_hip_space;

LAD_END_

#endif
