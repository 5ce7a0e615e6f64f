/* Surviving dlclose. */
#ifndef LAD_BRIDGE_PIN_H
#define LAD_BRIDGE_PIN_H

/// Keeps this code loaded until the process exits, whether it is in Lading's shared library or in a plug-in that
/// links the static one.
void lad_pin_code(void);

#endif
