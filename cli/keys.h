/* The preview's keys, as its window and the man page list them. */
#ifndef CLI_KEYS_H
#define CLI_KEYS_H

static const struct {
    const char *name, *meaning;
} PREVIEW_KEYS[] = {
    {"Space", "Pause or play"},
    {"Left, Right", "Step a frame; with Shift, a shot"},
    {"Home, End", "Go to the first or last frame"},
    {"L", "Loop this shot, or all"},
    {"V", "Next variant; with Shift, previous"},
    {"Tab", "Select the next control"},
    {"Up, Down", "Change it; Shift is fine, Ctrl coarse"},
    {"Backspace", "Put it back as it was"},
    {"M", "Mute"},
    {"F", "Fill the screen"},
    {"?, H", "List these keys"},
    {"Q, Esc", "Leave, and print the command"},
    {0},
};

#endif
