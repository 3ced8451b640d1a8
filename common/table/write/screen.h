/* Drawing on a terminal. Text given here is already escaped (ESCAPE_TERMINAL). */
#ifndef TABLE_WRITE_SCREEN_H
#define TABLE_WRITE_SCREEN_H

#include "base/buffer.h"

#define STYLE_BOLD "1"
#define STYLE_DIM "2"
#define STYLE_RED "31"
#define STYLE_GREEN "32"
#define STYLE_YELLOW "33"
#define STYLE_CYAN "36"

enum cut { CUT_MIDDLE, CUT_START, CUT_END };

/* What stands for text that is left out. */
const char *ellipsis(void);

/* How many columns the text takes. */
size_t screen_width(struct span text);

/* Writes the text, with an ellipsis for what does not fit. Returns the columns taken. */
size_t put_cut(struct buffer *out, struct span text, size_t width, enum cut cut);

/* Plain if `style` is NULL or the output has no colour. */
void put_styled(struct buffer *out, struct span text, const char *style);

/* Fills `width` columns, a `fraction` of them (of either sign) with a bar. */
void put_bar(struct buffer *out, double fraction, size_t width, const char *style);

/* Fills `width` columns with a series, given as the bytes of doubles. NaN is a gap. */
void put_sparkline(struct buffer *out, struct span series, size_t width, const char *style);

#endif
