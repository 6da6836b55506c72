/* A line of standard input as byte strings. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "pclib.h"

enum { MOST_WORDS = 16, LONGEST_LINE = 1 << 15 };

/* Each word is hex, after an optional letter x. Returns how many there are, or 0 at the end. */
static size_t read_hex_words(pclib_bytes words[MOST_WORDS]) {
    static char line[LONGEST_LINE];
    static uint8_t room[LONGEST_LINE / 2];
    uint8_t *next = room;
    size_t n = 0;
    if (!fgets(line, sizeof line, stdin)) return 0;
    for (char *text = strtok(line, " \n"); text && n < MOST_WORDS; text = strtok(NULL, " \n")) {
        text += *text == 'x';
        words[n] = (pclib_bytes){next, strlen(text) / 2};
        for (size_t i = 0; i < words[n].size; i++) sscanf(text + 2 * i, "%2hhx", next++);
        n++;
    }
    return n;
}
