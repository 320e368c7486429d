#include "checker/text/terminal.h"

#include <string.h>
#include <unistd.h>

struct page page_new(FILE *stream)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool coloured = stream && isatty(fileno(stream)) && !(no_colour && *no_colour) &&
                    g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (struct page){g_string_new(NULL), coloured};
}

static G_GNUC_PRINTF(3, 0) void append(struct page *page, enum style style, const char *format,
                                       va_list arguments)
{
    static const char *const codes[] = {[STYLE_BOLD] = "1",
                                        [STYLE_RED] = "1;31",
                                        [STYLE_YELLOW] = "1;33",
                                        [STYLE_GREEN] = "1;32",
                                        [STYLE_BLUE] = "1;34"};
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = text_printable(raw);
    if (page->coloured && style != STYLE_PLAIN)
        g_string_append_printf(page->text, "\033[%sm%s\033[0m", codes[style], printable);
    else
        g_string_append(page->text, printable);
}

void page_print(struct page *page, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(page, style, format, arguments);
    va_end(arguments);
}

void page_line(struct page *page, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(page, style, format, arguments);
    va_end(arguments);
    page_end_line(page);
}

void page_end_line(struct page *page)
{
    while (page->text->len && page->text->str[page->text->len - 1] == ' ')
        g_string_truncate(page->text, page->text->len - 1);
    g_string_append_c(page->text, '\n');
}

void page_paragraph(struct page *page, int indent, const char *text)
{
    int column = indent;
    for (const char *word = text; *word;) {
        int length = (int)strcspn(word, " \n");
        bool broken = word > text && word[-1] == '\n';
        if (broken || (column > indent && column + length > PAGE_WIDTH)) {
            page_end_line(page);
            page_print(page, STYLE_PLAIN, "%*s", indent, "");
            column = indent;
        }
        page_print(page, STYLE_PLAIN, "%.*s ", length, word);
        column += length + 1;
        word += length + (word[length] != '\0');
    }
    page_end_line(page);
}

void page_flush(struct page *page, FILE *stream)
{
    fputs(page->text->str, stream);
    fflush(stream);
    g_string_free(g_steal_pointer(&page->text), true);
}

void say(enum voice voice, const char *format, ...)
{
    struct page page = page_new(stderr);
    if (voice == VOICE_MPISIM)
        page_print(&page, STYLE_BOLD, "mpisim: ");
    va_list arguments;
    va_start(arguments, format);
    append(&page, STYLE_PLAIN, format, arguments);
    va_end(arguments);
    page_end_line(&page);
    page_flush(&page, stderr);
}

char *text_printable(const char *text)
{
    const char *plain_end = text;
    while (g_ascii_isprint(*plain_end))
        plain_end++;
    if (!*plain_end)
        return g_strdup(text);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t')
            g_string_append(printable, "    ");
        else if (g_unichar_isprint(character))
            g_string_append_unichar(printable, character);
        else
            g_string_append_printf(printable, character <= 0xFF ? "\\x%02x" : "\\u%04x", character);
    }
    return g_string_free(printable, false);
}

int text_width(const char *text, size_t bytes)
{
    int width = 0;
    for (const char *at = text; at < text + bytes; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

char *text_shell_word(const char *word)
{
    size_t plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%");
    return plain > 0 && !word[plain] ? g_strdup(word) : g_shell_quote(word);
}

char *text_shell_line(char *const *words)
{
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *word = text_shell_word(*words);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, false);
}
