#ifndef HARNESS_LOADER_FORBIDDEN_H
#define HARNESS_LOADER_FORBIDDEN_H

/* Why calling this C library function would make a verdict wrong, or null if it would not. */
const char *forbidden_reason(const char *function);

#endif
