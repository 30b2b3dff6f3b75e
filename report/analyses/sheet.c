#include "report/analyses/sheet.h"

#include "harness/names.h"
#include "report/html/page.h"

enum { COLUMNS_MAX = 8 };

static const char page_style[] =
    ":root{--s0:#0a5fc7;--s1:#c75b00;--s2:#8a3ffc;--s3:#00837a;--s4:#c2187a;--s5:#6b6b00}\n"
    "@media(prefers-color-scheme:dark){:root{--s0:#6cb0ff;--s1:#ffa24d;--s2:#c9a4ff;"
    "--s3:#3ddbd0;--s4:#ff8ac4;--s5:#d2d24a}}\n"
    "td{overflow-wrap:normal}td:not(:last-child){white-space:nowrap}figure{margin:.8rem 0}\n"
    ".charts{display:flex;flex-wrap:wrap;gap:0 1rem}svg .grid{stroke:var(--line)}\n"
    "svg text.fail,svg text.incomplete{fill:var(--paper)}svg rect.pass{opacity:.3}\n"
    ".key{margin:.1rem 0}.key svg{vertical-align:middle}\n";

struct row {
    int verdict; /* or -1 */
    GStrv cells;
};

void sheet_begin(struct sheet *sheet, const char *title) {
    if (sheet->html) {
        html_page_begin(sheet->out, title, page_style);
        markup_append(sheet->out, "<h1>%s</h1>\n", title);
    }
}

void sheet_end(struct sheet *sheet) {
    if (sheet->html) {
        html_page_end(sheet->out);
    }
}

void sheet_heading(struct sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sheet->html) {
        markup_append(sheet->out, "<h2>%s</h2>\n", text);
        return;
    }
    g_string_append(sheet->out, sheet->out->len > 0 ? "\n" : "");
    text_append(sheet->out, &sheet->style, "1", "%s", text);
    g_string_append_c(sheet->out, '\n');
}

void sheet_say(struct sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sheet->html) {
        markup_append(sheet->out, "<p>%s</p>\n", text);
    } else {
        text_append(sheet->out, &sheet->style, NULL, "%s\n", text);
    }
}

void sheet_code(struct sheet *sheet, const char *text) {
    if (sheet->html) {
        markup_append(sheet->out, "<pre>%s</pre>\n", text);
    } else {
        text_append(sheet->out, &sheet->style, NULL, "  %s\n", text);
    }
}

static void row_free(void *item) {
    g_strfreev(((struct row *)item)->cells);
    g_free(item);
}

void sheet_row(struct sheet *sheet, const char *verdict, const char *const *cells) {
    const struct row row = {verdict != NULL ? names_find(verdict_names, verdict) : -1,
                            g_strdupv((char **)cells)};
    g_assert(g_strv_length(row.cells) <= COLUMNS_MAX);
    if (sheet->rows == NULL) {
        sheet->rows = g_ptr_array_new_with_free_func(row_free);
    }
    g_ptr_array_add(sheet->rows, g_memdup2(&row, sizeof row));
}

static void append_html_table(GString *out, const GPtrArray *rows) {
    g_string_append(out, "<figure><table>\n");
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = g_ptr_array_index(rows, i);
        markup_append(out, "<tr class=\"%s\">",
                      row->verdict >= 0 ? verdict_names[row->verdict] : "");
        for (char **cell = row->cells; *cell != NULL; cell++) {
            markup_append(out, i == 0 ? "<th>%s</th>" : "<td>%s</td>", *cell);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></figure>\n");
}

static void append_text_table(const struct sheet *sheet, const GPtrArray *rows) {
    static const char *const colours[] = {
        [VERDICT_INCOMPLETE] = "33", [VERDICT_PASS] = "32", [VERDICT_FAIL] = "31"};
    size_t widths[COLUMNS_MAX] = {0};
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = g_ptr_array_index(rows, i);
        for (size_t column = 0; row->cells[column] != NULL; column++) {
            widths[column] = MAX(widths[column], strlen(row->cells[column]));
        }
    }
    for (guint i = 0; i < rows->len; i++) {
        const struct row *row = g_ptr_array_index(rows, i);
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t column = 0; row->cells[column] != NULL; column++) {
            g_string_append_printf(line, "  %-*s", (int)widths[column], row->cells[column]);
        }
        text_append(sheet->out, &sheet->style, row->verdict >= 0 ? colours[row->verdict] : NULL,
                    "%s", g_strchomp(line->str));
        g_string_append_c(sheet->out, '\n');
    }
}

void sheet_end_table(struct sheet *sheet) {
    g_autoptr(GPtrArray) rows = g_steal_pointer(&sheet->rows);
    if (sheet->html) {
        append_html_table(sheet->out, rows);
    } else {
        append_text_table(sheet, rows);
    }
}
