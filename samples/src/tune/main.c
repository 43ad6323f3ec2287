/* Writes the theme as a WAV file that loops. All arithmetic is in integers, so every machine
 * writes the same bytes. */
#include "voices.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { PEAK = 23197 }; /* -3 dBFS */
enum { BYTES_PER_SAMPLE = 2, DATA_BYTES = SAMPLES * BYTES_PER_SAMPLE };

/* A moving average one sample long, which has a null wherever a tone would alias to 0 Hz. */
static void smooth(const int32_t from[TICKS], int32_t to[TICKS])
{
    for (int tick = 0; tick < TICKS; tick++) {
        int32_t sum = 0;
        for (int i = 0; i < TICKS_PER_SAMPLE; i++)
            sum += from[(tick + TICKS - i) % TICKS];
        to[tick] = sum / TICKS_PER_SAMPLE;
    }
}

static void mix_down(int32_t loop[TICKS], int32_t samples[SAMPLES])
{
    static int32_t smoothed[TICKS];
    smooth(loop, smoothed);
    smooth(smoothed, loop);
    smooth(loop, smoothed);
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = smoothed[i * TICKS_PER_SAMPLE];
}

static void normalise(int32_t samples[SAMPLES])
{
    int64_t sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += samples[i];
    int32_t loudest = 1;
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] -= (int32_t)(sum / SAMPLES);
        loudest = abs(samples[i]) > loudest ? abs(samples[i]) : loudest;
    }
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = (int32_t)((int64_t)samples[i] * PEAK / loudest);
}

static void put_little_endian(FILE *file, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        (void)fputc((int)(value >> 8 * i & 0xff), file);
}

static bool save_wav(const int32_t samples[SAMPLES], const char *path)
{
    enum { HEADER_REST = 36, FORMAT_BYTES = 16, PCM = 1, CHANNELS = 1 };
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    (void)fputs("RIFF", file);
    put_little_endian(file, HEADER_REST + DATA_BYTES, 4);
    (void)fputs("WAVEfmt ", file);
    put_little_endian(file, FORMAT_BYTES, 4);
    put_little_endian(file, PCM, 2);
    put_little_endian(file, CHANNELS, 2);
    put_little_endian(file, SAMPLE_RATE, 4);
    put_little_endian(file, SAMPLE_RATE * BYTES_PER_SAMPLE, 4);
    put_little_endian(file, BYTES_PER_SAMPLE, 2);
    put_little_endian(file, 8 * BYTES_PER_SAMPLE, 2);
    (void)fputs("data", file);
    put_little_endian(file, DATA_BYTES, 4);
    for (int i = 0; i < SAMPLES; i++)
        put_little_endian(file, (uint32_t)samples[i], BYTES_PER_SAMPLE);
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    if (argc != 2 || !argv[1][0]) {
        (void)fputs("usage: make_theme OUT.wav\n", stderr);
        return EXIT_FAILURE;
    }
    static int32_t loop[TICKS];
    static int32_t samples[SAMPLES];
    play_lead(loop);
    play_arpeggio(loop);
    play_bass(loop);
    play_drums(loop);
    mix_down(loop, samples);
    normalise(samples);
    if (!save_wav(samples, argv[1])) {
        (void)fprintf(stderr, "make_theme: cannot write %s\n", argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
