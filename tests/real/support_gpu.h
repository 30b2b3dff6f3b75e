#ifndef TESTS_REAL_SUPPORT_GPU_H
#define TESTS_REAL_SUPPORT_GPU_H

/* For add_tests: skips, with the program's own reason, unless `run --backend cuda` works here. */
void test_require_cuda(void);

#endif
