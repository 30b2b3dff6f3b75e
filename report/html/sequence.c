/* Time runs down. The lanes are on the left, and each step's words are beside them. */
#include "report/html/figures.h"
#include "report/markup.h"

#include <string.h>

enum { LANE = 86, HEAD = 44, TEXT_LINE = 16, ROW_GAP = 9, WORDS_WIDTH = 640, WORDS_LETTERS = 96 };
enum { ROWS_AT_START = 40, ROWS_AT_END = 260 };

struct lane {
    int rank;
    const char *actor;
};

struct diagram {
    const struct finding *finding;
    GArray *lanes;
    GString *body;
    int y;
    int access_x; /* of the race's first access, once that is drawn */
    int access_y;
};

static const struct story_line *line_at(const struct finding *finding, guint index) {
    return &g_array_index(finding->story, struct story_line, index);
}

static bool is_marked(const struct story_line *line) {
    return line->role != STORY_STEP && line->role != STORY_LOG;
}

static bool is_shown(const struct finding *finding, guint index) {
    return index < ROWS_AT_START || index + ROWS_AT_END >= finding->story->len ||
           is_marked(line_at(finding, index));
}

static struct lane lane_of(int rank, const char *actor) {
    return (struct lane){.rank = rank, .actor = actor != NULL ? actor : "host"};
}

/* By rank, with its host first. */
static int compare_lanes(const void *left_item, const void *right_item) {
    const struct lane *left = left_item;
    const struct lane *right = right_item;
    if (left->rank != right->rank) {
        return left->rank < right->rank ? -1 : 1;
    }
    const int hosts = g_str_equal(right->actor, "host") - g_str_equal(left->actor, "host");
    return hosts != 0 ? hosts : strcmp(left->actor, right->actor);
}

static void add_lane(GArray *lanes, struct lane lane) {
    if (lane.rank >= 0 && !g_array_binary_search(lanes, &lane, compare_lanes, NULL)) {
        g_array_append_val(lanes, lane);
        g_array_sort(lanes, compare_lanes);
    }
}

static int x_of(const struct diagram *diagram, struct lane lane) {
    guint index = 0;
    g_array_binary_search(diagram->lanes, &lane, compare_lanes, &index);
    return LANE / 2 + LANE * (int)index;
}

/* Whether `from` waits for `to`, itself or through others. */
static bool waits_for(const struct finding *finding, int from, int to, bool *followed) {
    for (guint i = 0; i < finding->story->len; i++) {
        const struct story_line *line = line_at(finding, i);
        if (line->role == STORY_WAIT && line->rank == from && line->peer >= 0 && !followed[i]) {
            followed[i] = true;
            if (line->peer == to || waits_for(finding, line->peer, to, followed)) {
                return true;
            }
        }
    }
    return false;
}

static const char *tag_of(const struct finding *finding, const struct story_line *line) {
    if (line->role == STORY_WAIT) {
        g_autofree bool *followed = g_new0(bool, finding->story->len);
        const bool cycle = line->peer >= 0 && waits_for(finding, line->peer, line->rank, followed);
        return cycle ? "In the wait-for cycle: " : "Stuck: ";
    }
    if (line->role == STORY_ACCESS) {
        return "Racing access: ";
    }
    return line->role == STORY_LOG ? "log: " : "";
}

/* Where the first line of `text` ends: at a space if it can. */
static const char *wrap_point(const char *text) {
    const char *space = NULL;
    const char *end = text;
    for (int letters = 0; *end != '\0' && letters < WORDS_LETTERS; letters++) {
        space = *end == ' ' && end != text ? end : space;
        end = g_utf8_next_char(end);
    }
    return *end != '\0' && space != NULL ? space + 1 : end;
}

static void draw_words(struct diagram *diagram, const char *look, const char *words,
                       const char *where) {
    const int x = LANE * (int)diagram->lanes->len + ROW_GAP;
    g_autofree char *valid = g_utf8_make_valid(words, -1);
    g_autofree char *place = where != NULL ? g_path_get_basename(where) : g_strdup("");
    const char *start = valid;
    do {
        const char *end = wrap_point(start);
        g_autofree char *part = g_strndup(start, (size_t)(end - start));
        markup_append(diagram->body,
                      "<text class=\"%s\" x=\"%d\" y=\"%d\">%s"
                      "<tspan class=\"muted\" dx=\"8\">%s</tspan></text>\n",
                      look, x, diagram->y + 4, part, *end == '\0' ? place : "");
        diagram->y += TEXT_LINE;
        start = end;
    } while (*start != '\0');
    diagram->y += ROW_GAP;
}

static void draw_arrow(struct diagram *diagram, const char *look, int from_x, int to_x) {
    const int back = to_x > from_x ? -7 : 7;
    markup_append(diagram->body, "<path class=\"%s\" d=\"M%d %dH%dm%d -4l%d 4l%d 4\"/>\n", look,
                  from_x, diagram->y, to_x, back, -back, back);
}

static void draw_race(struct diagram *diagram, int x) {
    if (diagram->access_y != 0) {
        const int bulge = MIN(x, diagram->access_x) - LANE / 2;
        markup_append(diagram->body,
                      "<path class=\"lit unordered\" d=\"M%d %dC%d %d %d %d %d %d\">"
                      "<title>Nothing orders these two</title></path>\n",
                      diagram->access_x, diagram->access_y, bulge, diagram->access_y, bulge,
                      diagram->y, x, diagram->y);
    }
    diagram->access_x = x;
    diagram->access_y = diagram->y;
}

static void draw_step(struct diagram *diagram, const struct story_line *line) {
    const char *look = is_marked(line) ? "marked" : "";
    if (line->rank >= 0) {
        const int x = x_of(diagram, lane_of(line->rank, line->actor));
        if (line->role == STORY_ACCESS) {
            draw_race(diagram, x);
        } else if (line->peer >= 0 && line->peer != line->rank) {
            draw_arrow(diagram, line->role == STORY_WAIT ? "lit waiting" : "message", x,
                       x_of(diagram, lane_of(line->peer, NULL)));
        }
        markup_append(diagram->body, "<circle class=\"%s\" cx=\"%d\" cy=\"%d\" r=\"%d\"/>\n", look,
                      x, diagram->y, is_marked(line) ? 6 : 4);
    }
    g_autofree char *words = g_strconcat(tag_of(diagram->finding, line), line->text, NULL);
    draw_words(diagram, look, words, line->where);
}

static void draw_steps(struct diagram *diagram) {
    guint skipped = 0;
    for (guint i = 0; i < diagram->finding->story->len; i++) {
        if (!is_shown(diagram->finding, i)) {
            skipped++;
            continue;
        }
        if (skipped > 0) {
            g_autofree char *words =
                g_strdup_printf("... %u more steps, which replay shows", skipped);
            draw_words(diagram, "muted", words, NULL);
            skipped = 0;
        }
        draw_step(diagram, line_at(diagram->finding, i));
    }
}

static void draw_lanes(GString *out, const struct diagram *diagram) {
    bool banded = false;
    for (guint i = 0; i < diagram->lanes->len; i++) {
        const struct lane *lane = &g_array_index(diagram->lanes, struct lane, i);
        const int x = x_of(diagram, *lane);
        banded ^= i == 0 || lane[-1].rank != lane->rank;
        if (banded) {
            markup_append(out, "<rect class=\"band\" x=\"%d\" width=\"%d\" height=\"%d\"/>\n",
                          x - LANE / 2, LANE, diagram->y);
        }
        markup_append(out,
                      "<g class=\"lane\"><text class=\"middle strong\" x=\"%d\" y=\"14\">rank %d"
                      "</text><text class=\"middle\" x=\"%d\" y=\"29\">%s</text>"
                      "<path d=\"M%d 35V%d\"/></g>\n",
                      x, lane->rank, x, lane->actor, x, diagram->y);
    }
}

void html_append_sequence(GString *out, const struct finding *finding) {
    if (finding->story->len == 0) {
        return;
    }
    g_autoptr(GArray) lanes = g_array_new(FALSE, FALSE, sizeof(struct lane));
    for (guint i = 0; i < finding->story->len; i++) {
        const struct story_line *line = line_at(finding, i);
        if (is_shown(finding, i)) {
            add_lane(lanes, lane_of(line->rank, line->actor));
            add_lane(lanes, lane_of(line->peer, NULL));
        }
    }
    g_autoptr(GString) body = g_string_new(NULL);
    struct diagram diagram = {
        .finding = finding, .lanes = lanes, .body = body, .y = HEAD + ROW_GAP};
    draw_steps(&diagram);
    markup_append(out,
                  "<h2>What led to it</h2>\n<figure><svg class=\"sequence\" role=\"img\" "
                  "aria-label=\"Sequence diagram\" width=\"%d\" height=\"%d\">\n",
                  LANE * (int)lanes->len + WORDS_WIDTH + LANE, diagram.y);
    draw_lanes(out, &diagram);
    g_string_append_printf(out, "%s</svg></figure>\n", body->str);
}
