/* Headings, sentences and tables, written once for a terminal and for a page. */
#ifndef REPORT_ANALYSES_SHEET_H
#define REPORT_ANALYSES_SHEET_H

#include "report/text.h"

struct sheet {
    GString *out;
    bool html;
    struct text_style style; /* `every_step` also keeps long tables whole */
    GPtrArray *rows;         /* of the table in progress, or null */
};

/* For a page, these write its frame. For a terminal they write nothing. */
void sheet_begin(struct sheet *sheet, const char *title);
void sheet_end(struct sheet *sheet);

void sheet_heading(struct sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sheet_say(struct sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line to copy. */
void sheet_code(struct sheet *sheet, const char *text);

/* `cells` ends with null, and a table's first row names its columns. `verdict` colours the row, and
 * may be null. */
void sheet_row(struct sheet *sheet, const char *verdict, const char *const *cells);
void sheet_end_table(struct sheet *sheet);

#endif
