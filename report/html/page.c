#include "report/html/page.h"

static const char frame_style[] =
    ":root{color-scheme:light dark;--ink:#1c2128;--muted:#59636e;--line:#c8d1da;--paper:#fff;"
    "--panel:#f4f6f8;--pass:#1a7f37;--fail:#c4232d;--incomplete:#8a5a00;--accent:#0a5fc7}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6edf3;--muted:#9aa5b1;--line:#424b57;"
    "--paper:#0f1319;--panel:#1a2029;--pass:#4cc263;--fail:#ff7b72;--incomplete:#e0b040;"
    "--accent:#6cb0ff}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:76rem;margin:0 auto;padding:1rem 1.5rem 3rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.4rem;line-height:1.3}h2{font-size:1.15rem;margin:2rem 0 .5rem}\n"
    "h3{font-size:1rem;margin:1.5rem 0 .5rem}a{color:var(--accent)}\n"
    "code,pre{font:13px/1.5 ui-monospace,monospace}\n"
    "pre{background:var(--panel);padding:.6rem;border-radius:6px;overflow-x:auto}\n"
    "table{border-collapse:collapse}\n"
    "th,td{text-align:left;vertical-align:top;padding:.25rem 1rem .25rem 0;"
    "border-bottom:1px solid var(--line)}th{white-space:nowrap}\n"
    "figure{margin:0;overflow-x:auto}svg text{font:12px system-ui,sans-serif;fill:var(--ink)}\n"
    ".pass{color:var(--pass)}.fail{color:var(--fail)}.incomplete{color:var(--incomplete)}\n"
    ".muted{color:var(--muted)}\n";

void html_page_begin(GString *out, const char *title, const char *style) {
    markup_append(out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"/>\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
                  "<title>%s</title>\n",
                  title);
    g_string_append_printf(out, "<style>\n%s%s</style>\n</head>\n<body>\n", frame_style,
                           style != NULL ? style : "");
}

void html_page_end(GString *out) {
    g_string_append(out, "</body>\n</html>\n");
}
