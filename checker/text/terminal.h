/* terminal.h: text for a person to read, in which nothing from a user can act on the terminal. */
#ifndef MPISIM_TERMINAL_H
#define MPISIM_TERMINAL_H

#include "core/common/base.h"

#include <glib.h>
#include <stdio.h>

enum { PAGE_WIDTH = 100 };

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_BLUE };

struct page {
    GString *text;
    bool coloured;
};

/* In colour only if `stream` is a terminal and NO_COLOR is unset. NULL gives plain text. */
struct page page_new(FILE *stream);

/* Appends text, with any control character in it spelt out. */
void page_print(struct page *page, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, and ends the line. */
void page_line(struct page *page, enum style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_end_line(struct page *page);

/* Appends words to a line that is `indent` columns long so far, and to further lines that are
 * indented as far. A line feed in the text starts a new line. */
void page_paragraph(struct page *page, int indent, const char *text);

/* Writes the page and frees it. */
void page_flush(struct page *page, FILE *stream);

enum voice { VOICE_PLAIN, VOICE_MPISIM };

/* Writes one line to standard error. VOICE_MPISIM begins it with "mpisim: ". */
void say(enum voice voice, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Valid UTF-8 with tabs as spaces, and control and direction characters spelt out, as in "\x1b".
 * The caller frees it. */
char *text_printable(const char *text);

/* The columns that the first `bytes` of a printable text take. */
int text_width(const char *text, size_t bytes);

/* The word itself if a shell would leave it alone, or else quoted. The caller frees it. */
char *text_shell_word(const char *word);

/* The same for each word, with spaces between them. */
char *text_shell_line(char *const *words);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
