/* The map's key, on a panel in its lower left corner. Sizes are in pens. */
#include "core/error.h"
#include "core/maths.h"
#include "world/map/chart.h"

#define MARGIN 12.0
#define PANEL_WIDTH 250.0
#define LETTER 8.0
#define ROW 19.0
#define SYMBOL 28.0
#define SCALE_ROWS 1.5
#define MAX_TITLE 60
/* The legend is left out if it would cover more than this share of the map's width. */
#define LEGEND_SHARE 0.36

typedef struct key {
    wold_chart *chart;
    double left, width, y; /* in pixels; y is the middle of the row being written */
    wold_buffer text;
} key;

static void write_at(key *k, double x, double anchor, double height, const char *text)
{
    const double pen = k->chart->pen;
    const wold_lettering style = {x, k->y, anchor, height * pen, height * pen / 7, 1, 0};
    wold_paper_write(&k->chart->paper, &style, text);
    wold_paper_paint(&k->chart->paper, WOLD_BLACK_INK, 1);
}

/* Valid until the next call. */
static const char *measure(key *k, const char *before, double value, int decimals, const char *unit)
{
    wold_buffer_truncate(&k->text, 0);
    wold_buffer_add_text(&k->text, before);
    wold_buffer_add_fixed(&k->text, value, decimals);
    wold_buffer_add_text(&k->text, unit);
    return wold_buffer_text(&k->text);
}

static void fill(key *k, wold_rect box, wold_ink ink, float opacity)
{
    wold_paper_box(&k->chart->paper, box);
    wold_paper_paint(&k->chart->paper, ink, opacity);
}

static void draw_north(key *k, double x)
{
    const double pen = k->chart->pen, top = k->y - 5 * pen;
    const double ends[3][2] = {{0, 17}, {-3, 6}, {3, 6}};
    for (int i = 0; i < 3; i++)
        wold_paper_stroke(&k->chart->paper, &(wold_pen_stroke){{x, x + ends[i][0] * pen},
                                                               {top, top + ends[i][1] * pen},
                                                               1.3 * pen});
    write_at(k, x - 7 * pen, 1, LETTER, "N");
}

static void draw_scale(key *k, double longest)
{
    const double pen = k->chart->pen, metres = wold_chart_round_down(longest * k->chart->pixel);
    const double length = metres / k->chart->pixel, line = wold_max(round(pen), 1);
    write_at(k, k->left, 0, LETTER, "0");
    write_at(k, k->left + length, 1, LETTER,
             metres >= 1000 ? measure(k, "", metres / 1000, 0, " km")
                            : measure(k, "", metres, 3, " m"));
    const double top = round(k->y + 8 * pen), bottom = top + 2 * line + round(3 * pen);
    fill(k, (wold_rect){k->left, top, k->left + length, bottom}, WOLD_BLACK_INK, 1);
    /* 2 divides into quarters, and 1 and 5 into fifths. */
    const int parts = wold_chart_round_down(0.7 * metres) < 0.45 * metres ? 5 : 4;
    for (int part = 1; part < parts; part += 2)
        fill(k,
             (wold_rect){k->left + length * part / parts, top + line,
                         k->left + length * (part + 1) / parts - line, bottom - line},
             WOLD_PAPER_COLOUR, 1);
}

/* The world's name in capitals; false if it has none, or one that the alphabet cannot write. */
static bool make_title(const char *name, char title[MAX_TITLE + 1])
{
    /* The plain letters under U+00C0 to U+00DF, and so under their small forms. */
    static const char unaccented[] = "AAAAAA?CEEEEIIIIDNOOOOO?OUUUUY??";
    size_t length = 0;
    for (; name && *name && length < MAX_TITLE; name++) {
        char letter = (char)(*name >= 'a' && *name <= 'z' ? *name - 'a' + 'A' : *name);
        if ((uint8_t)*name == 0xC3 && name[1])
            letter = unaccented[*++name & 0x1F];
        title[length++] = letter;
    }
    title[length] = '\0';
    return wold_lettering_length(title) > 0;
}

static void draw_tints(key *k)
{
    const wold_chart *chart = k->chart;
    const double from = k->left + k->width * 0.25, length = k->width * 0.5, half = 5 * chart->pen;
    for (int i = 0; i < (int)length; i++)
        fill(k, (wold_rect){from + i, k->y - half, from + i + 1, k->y + half},
             wold_chart_tint((float)(i / length)), 1);
    write_at(k, k->left, 0, LETTER, measure(k, "", chart->lowest, 0, " m"));
    write_at(k, k->left + k->width, 1, LETTER, measure(k, "", chart->highest, 0, " m"));
}

/* The first four are wold_structure's values. */
enum {
    FOREST = WOLD_CAUSEWAY + 1,
    WATER,
    SYMBOLS
};

static size_t list_symbols(const wold_chart *chart, int symbols[SYMBOLS])
{
    const wold_world_info *world = &chart->world->info;
    bool shown[SYMBOLS] = {[FOREST] = (chart->parts & WOLD_MAP_FOREST) && chart->world->forest,
                           [WATER] = chart->parts & WOLD_MAP_WATER};
    for (size_t r = 0; (chart->parts & WOLD_MAP_ROADS) && r < world->road_count; r++) {
        const wold_road_line *line = wold_road_describe(world->roads[r]);
        for (size_t i = 0; i + 1 < line->count; i++)
            shown[line->structure[i]] = true;
    }
    size_t count = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        if (shown[symbol])
            symbols[count++] = symbol;
    return count;
}

static void draw_symbol(key *k, int symbol, double x)
{
    static const char *const names[SYMBOLS] = {"ROAD",     "BRIDGE", "TUNNEL",
                                               "CAUSEWAY", "FOREST", "WATER"};
    const double pen = k->chart->pen;
    if (symbol < FOREST)
        wold_chart_draw_road_sample(k->chart, (wold_structure)symbol, x, k->y, SYMBOL * pen);
    else
        fill(k, (wold_rect){x, k->y - 5 * pen, x + SYMBOL * pen, k->y + 5 * pen},
             symbol == FOREST ? WOLD_FOREST_INK : WOLD_WATER_INK, symbol == FOREST ? 0.7F : 1);
    write_at(k, x + (SYMBOL + 8) * pen, 0, LETTER, names[symbol]);
}

/* Draws the panel for this many rows, and moves to the first. */
static void draw_panel(key *k, double rows, double width)
{
    const double pen = k->chart->pen, bottom = k->chart->paper.rows - MARGIN * pen;
    const double top = bottom - (rows * ROW + MARGIN) * pen;
    fill(k, (wold_rect){MARGIN * pen, top, k->left + width + MARGIN * pen, bottom},
         WOLD_PAPER_COLOUR, 0.9F);
    k->width = width;
    k->y = top + (MARGIN + ROW) / 2 * pen;
}

static void draw_legend(key *k)
{
    const wold_chart *chart = k->chart;
    const double pen = chart->pen, row = ROW * pen;
    char title[MAX_TITLE + 1];
    int symbols[SYMBOLS];
    const bool titled = make_title(chart->world->info.name, title);
    const bool tinted = chart->parts & WOLD_MAP_TINT, scaled = chart->parts & WOLD_MAP_SCALE;
    const bool contoured = chart->parts & WOLD_MAP_CONTOURS;
    const size_t count = list_symbols(chart, symbols), symbol_rows = (count + 1) / 2;
    draw_panel(k, 1.5 * titled + (double)symbol_rows + tinted + contoured + SCALE_ROWS * scaled,
               (PANEL_WIDTH - 2 * MARGIN) * pen);
    if (titled) {
        k->y += row / 4;
        write_at(k, k->left, 0, wold_min(15, k->width / pen / wold_lettering_length(title)), title);
        k->y += 1.25 * row;
    }
    for (size_t i = 0; i < count; i++) {
        draw_symbol(k, symbols[i], k->left + (i % 2 ? k->width / 2 : 0));
        k->y += i % 2 || i + 1 == count ? row : 0;
    }
    if (tinted)
        draw_tints(k);
    k->y += tinted * row;
    if (contoured)
        write_at(k, k->left, 0, LETTER, measure(k, "CONTOURS EVERY ", chart->interval, 3, " m"));
    k->y += contoured * row;
    if (scaled) {
        draw_scale(k, k->width - 36 * pen);
        draw_north(k, k->left + k->width - 3 * pen);
    }
}

wold_status wold_chart_draw_key(wold_chart *chart, wold_error *err)
{
    const double pen = chart->pen, room = wold_min(chart->paper.columns, chart->paper.rows);
    key k = {chart, round(2 * MARGIN * pen), .text = {chart->ctx}};
    if ((chart->parts & WOLD_MAP_LEGEND) && PANEL_WIDTH * pen <= LEGEND_SHARE * room) {
        draw_legend(&k);
    } else if (chart->parts & WOLD_MAP_SCALE) {
        const double longest = 150 * pen;
        draw_panel(&k, SCALE_ROWS, wold_chart_round_down(longest * chart->pixel) / chart->pixel);
        draw_scale(&k, longest);
    }
    const wold_status status = wold_buffer_status(&k.text, err);
    wold_buffer_free(&k.text);
    return status;
}
