#ifndef TESTS_REPORT_SUPPORT_RECORDS_H
#define TESTS_REPORT_SUPPORT_RECORDS_H

#include "harness/record/record.h"

/* Text that would be markup, a terminal command and bad UTF-8 if it were not escaped. */
#define HOSTILE_TEXT "<script>document.title='taken'</script> & \"]]>\x1b[2J \xff"

/* A race across two hubs with a story of `step_count` steps, a hang of three ranks of which two
 * wait for each other, a pass, and an incomplete search. */
GPtrArray *sample_records(unsigned step_count);

#endif
