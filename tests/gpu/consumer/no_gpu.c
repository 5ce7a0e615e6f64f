/* Run with no GPU in sight. That the error is the runtime's shows that linking alone has added the space. */
#include <lading/core.h>
#ifdef WITH_HEADER
#include WITH_HEADER
#endif

#include <stdio.h>

int main(void) {
    int a[1] = {0}, b[1];
    const lad_err err = lad_copy(lad_device(a), b);
    puts(lad_last_error()->message);
    return err != LAD_ERR_DEVICE;
}
