/* Any tool's TSV as input. */
#include "cg-sort/sum/derive.h"
#include "cg-sort/sum/views.h"

#include "table/read/tsv.h"
#include "text/lex.h"

/* What one input gives to one view. */
struct intake {
    struct summary *summary;
    struct header first;           /* the first table that it took */
    struct derivation *derivation; /* from its stacks, in case no table fits; else NULL */
    bool is_open, is_deriving;
};

static bool has_labels_of(const struct header *header, const struct header *other)
{
    for (size_t i = 0; i < other->count; i++)
        if (other->columns[i].role == ROLE_LABEL && strcmp(other->columns[i].name, "source") != 0 &&
            !header_has(header, other->columns[i].name))
            return false;
    return true;
}

/* Two views of one profile hold the same costs under other labels. */
static bool is_another_view(const struct header *header, const struct header *first)
{
    bool shares_a_cost = false;

    for (size_t i = 0; i < first->count; i++)
        shares_a_cost |=
            first->columns[i].role != ROLE_LABEL && header_has(header, first->columns[i].name);
    return shares_a_cost && !(has_labels_of(header, first) && has_labels_of(first, header));
}

static bool fits_view(const struct header *header, const struct view *view)
{
    struct span labels = span_of(view_labels(view));

    return view == &views[LINES] ? header_has(header, "file line")
                                 : header_find(header, lex_until(&labels, ',')) != NO_COLUMN;
}

/* Under -v, the view's labels as far as the table has them; else NULL. */
static const char *labels_for(const struct summary *summary, const struct header *header,
                              struct buffer *labels)
{
    for (struct span rest = span_of(view_labels(summary->view)); rest.size;) {
        const struct span label = lex_until(&rest, ',');

        if (header_find(header, label) != NO_COLUMN)
            put_format(labels, "%s%.*s", labels->size ? "," : "", SPAN_QUOTE(label));
    }
    return summary->choices->has_view ? buffer_string(labels) : NULL;
}

static void begin_table(struct intake *intake, const struct header *header, struct input *in)
{
    const bool picks = intake->summary->choices->has_view;
    struct buffer labels = {0};

    intake->is_open = intake->is_deriving = false;
    if (can_derive(intake->summary, header)) {
        if (!intake->derivation)
            intake->derivation = derivation_open(intake->summary, in);
        intake->is_deriving =
            !intake->first.count && derivation_begin_table(intake->derivation, header);
        return;
    }
    if (picks && !fits_view(header, intake->summary->view))
        return;
    if (is_another_view(header, &intake->first)) {
        if (!picks)
            input_error(in, "a table with other labels is left out, as it may hold the same costs "
                            "again; pick one with -v");
        return;
    }
    if (intake->first.count == 0)
        intake->first = header_copy(header);
    intake->is_open = summary_begin_table(intake->summary, header,
                                          labels_for(intake->summary, header, &labels), in);
    buffer_free(&labels);
}

static void take_table(struct tsv *tsv, const struct header *header, struct intake *intakes,
                       size_t count, struct renamer *renamer)
{
    for (const struct cell *cells; (cells = tsv_next_row(tsv));) {
        const struct cell *renamed = rename_row(renamer, header, cells);

        for (size_t i = 0; i < count; i++)
            if (intakes[i].is_open)
                summary_add(intakes[i].summary, renamed, cells);
            else if (intakes[i].is_deriving)
                derivation_add(intakes[i].derivation, renamed);
    }
    for (size_t i = 0; i < count; i++)
        if (intakes[i].is_open)
            summary_end_table(intakes[i].summary);
}

static void describe(struct rows *meta, const struct header *header, struct span source)
{
    struct buffer columns = {0};

    put_header(&columns, header, " ");
    rows_add_meta(meta, "format", cell_string("table"), source);
    rows_add_meta(meta, "columns", cell_text(buffer_span(&columns)), source);
    buffer_free(&columns);
}

void read_tsv(struct input *in, const struct cg_request *request)
{
    struct summaries *tables = request->target;
    struct intake intakes[MOST_VIEWS] = {0};
    struct rows *meta = request->meta ? rows_open(request->meta, NULL) : NULL;
    struct tsv *tsv = tsv_open(in, request->settings->input.columns);
    struct renamer renamer;

    renamer_open(&renamer, &request->settings->names);

    for (const struct header *header; (header = tsv_next_table(tsv));) {
        describe(meta, header, in->source);
        for (size_t i = 0; i < tables->count; i++) {
            intakes[i].summary = &tables->summaries[i];
            begin_table(&intakes[i], header, in);
        }
        take_table(tsv, header, intakes, tables->count, &renamer);
    }
    for (size_t i = 0; i < tables->count; i++) {
        if (intakes[i].derivation)
            derivation_close(intakes[i].derivation, intakes[i].first.count == 0);
        else if (intakes[i].summary && intakes[i].first.count == 0)
            input_error_at(in, 0, "no table has the labels of the %s view",
                           intakes[i].summary->view->name);
        header_free(&intakes[i].first);
    }
    tsv_close(tsv);
    renamer_close(&renamer);
    rows_close(meta);
}
