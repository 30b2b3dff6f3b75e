#include "model/witness/hangs.h"

#include "harness/driver/dispatch.h"

/* The earlier kinds are more likely to be the cause. */
enum wait_kind { WAIT_POLLS, WAIT_BLOCKS, WAIT_RUNS, WAIT_APPLICATION, WAIT_UNHEARD, WAIT_NONE };

struct wait {
    enum wait_kind kind;
    struct told_line told;
};

typedef LIST(struct wait) wait_list;

static enum wait_kind describe_silent_source(struct walk *walk, uint32_t number,
                                             struct remark *remark) {
    const struct source *source = &walk->machine->sources.items[number];
    const bool has_items = walk->machine->values.items[source->slot] != 0;
    struct phrase text;
    remark->origin = (struct origin){source->key.rank, (int)source->key.a, PATH_HARNESS, {NULL, 0}};
    if (source->key.kind == KEY_LANE && has_items) {
        text = phrase_of("never gets to handle a message from rank %d", remark->origin.peer);
    } else if (source->key.kind == KEY_ANNOUNCEMENTS && has_items) {
        text = phrase_of("never matches a send that rank %d announced", remark->origin.peer);
    } else {
        return WAIT_NONE;
    }
    g_strlcpy(remark->text, text.text, sizeof remark->text);
    return WAIT_UNHEARD;
}

static enum wait_kind describe_source(struct walk *walk, uint32_t source, struct remark *remark) {
    const struct move *move = walk_move(walk, source);
    const struct narration *narration =
        walk_tell(walk, source, move != NULL ? move->outcomes : NULL);
    if (narration->wait.text[0] != '\0') {
        *remark = narration->wait;
        if (narration->polls) {
            return WAIT_POLLS;
        }
        return remark->origin.site.file != NULL ? WAIT_BLOCKS : WAIT_APPLICATION;
    }
    if (move == NULL) {
        return describe_silent_source(walk, source, remark);
    }
    const int rank = walk->machine->sources.items[source].key.rank;
    remark->origin = narration->remarks.count > 0
                         ? LIST_LAST(narration->remarks).origin
                         : (struct origin){rank, -1, PATH_HARNESS, {NULL, 0}};
    g_strlcpy(remark->text, "keeps polling or retrying, and gets nowhere", sizeof remark->text);
    return WAIT_RUNS;
}

static void collect_waits(struct story *story, wait_list *waits) {
    struct walk *walk = story->walk;
    for (enum wait_kind kind = WAIT_POLLS; kind < WAIT_NONE; kind++) {
        for (uint32_t source = SOURCE_QUIET + 1; source < walk->machine->sources.count; source++) {
            struct remark remark = {0};
            if (!machine_source_is_idle(walk->machine, source) &&
                describe_source(walk, source, &remark) == kind) {
                remark.role = STORY_WAIT;
                LIST_ADD(*waits, (struct wait){kind, story_line_of(story, source, &remark)});
            }
        }
    }
}

static void append_pollers(GString *message, const wait_list *waits) {
    uint32_t count = 0;
    while (count < waits->count && waits->items[count].kind == WAIT_POLLS) {
        count++;
    }
    g_string_append(message, count > 1 ? "ranks" : "rank");
    for (uint32_t i = 0; i < count; i++) {
        const char *separator = i + 1 == count ? " and " : ", ";
        g_string_append_printf(message, "%s%d", i == 0 ? " " : separator,
                               waits->items[i].told.line.rank);
    }
    g_string_append(message, count > 1 ? " poll for ever" : " polls for ever");
}

static char *summarise(const wait_list *waits) {
    GString *message = g_string_new("the run can never finish");
    if (waits->count == 0) {
        return g_string_free(message, FALSE);
    }
    g_string_append(message, ": ");
    const struct story_line *first = &waits->items[0].told.line;
    if (waits->items[0].kind == WAIT_POLLS) {
        append_pollers(message, waits);
    } else if (strcmp(first->actor, "host") == 0) {
        g_string_append_printf(message, "rank %d %s", first->rank, first->text);
    } else {
        g_string_append_printf(message, "rank %d's %s %s", first->rank, first->actor, first->text);
    }
    return g_string_free(message, FALSE);
}

/* An application's wait has no line of the protocol, so the rank's last call stands in. */
static struct origin origin_of(const struct story *story, const wait_list *waits) {
    struct origin origin = {-1, -1, PATH_HARNESS, {NULL, 0}};
    if (waits->count > 0) {
        origin = waits->items[0].told.origin;
    }
    for (uint32_t i = story->lines.count; i > 0 && origin.site.file == NULL; i--) {
        const struct origin last = story->lines.items[i - 1].origin;
        if (last.rank == origin.rank) {
            origin.site = last.site;
            origin.path = last.path;
        }
    }
    return origin;
}

struct finding *hang_describe(struct story *story) {
    wait_list waits = {0};
    collect_waits(story, &waits);
    g_autofree char *message = summarise(&waits);
    struct finding *finding = story_finding(story, FINDING_HANG, origin_of(story, &waits), message);

    LIST(bool) is_waiting = {0}; /* by rank */
    for (uint32_t i = 0; i < waits.count; i++) {
        LIST_AT(is_waiting, (uint32_t)waits.items[i].told.line.rank) = true;
    }
    id_list last_steps = {0}; /* of each source of those ranks, as none of them ended the wait */
    LIST(bool) is_listed = {0};
    for (uint32_t i = story->steps.count; i > 0; i--) {
        const uint32_t number = story->steps.items[i - 1]->source;
        const struct source *source = &story->walk->machine->sources.items[number];
        const bool has_started =
            source->key.kind == KEY_INIT && story->walk->machine->values.items[source->slot] != 0;
        if (LIST_AT(is_waiting, (uint32_t)source->key.rank) && !LIST_AT(is_listed, number) &&
            !has_started) {
            is_listed.items[number] = true;
            LIST_ADD(last_steps, i - 1);
        }
    }
    story_explain(story, last_steps.items, last_steps.count, finding);
    for (uint32_t i = 0; i < waits.count; i++) {
        finding_add_story(finding, &waits.items[i].told.line);
    }
    LIST_FREE(is_waiting);
    LIST_FREE(is_listed);
    LIST_FREE(last_steps);
    LIST_FREE(waits);
    return finding;
}
