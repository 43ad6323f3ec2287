/* The topics of `rasterfx help`, which the completions offer too. */
#ifndef CLI_TOPICS_H
#define CLI_TOPICS_H

enum { MOST_GROUPS_IN_A_TOPIC = 4 };

typedef struct topic {
    const char *name, *introduction, *example;
    const char *groups[MOST_GROUPS_IN_A_TOPIC + 1]; /* by their titles */
} topic;

static const topic TOPICS[] = {
    {"output",
     "The extension of each -o chooses its format.",
     "rasterfx water city.png --max-size 2MB -o water.gif -o water.mp4",
     {"Output", "Destination", "Encoding"}},
    {"frame",
     "The frame has the size of the input, unless an option sets another.",
     "rasterfx darius lava.png -s 1280x720 --then crt -o lava.mp4",
     {"Frame", "More effects"}},
    {"time",
     "Without a length, the clip is one seamless loop.",
     "rasterfx gradius stars.png -d 8 --seamless -r 30 -o stars.mp4",
     {"Time"}},
    {"layers",
     "Several inputs are layers, from back to front. Give an option once for all of them, or once "
     "for each.",
     "rasterfx scroll sky.png trees.png --speed 0.02 --speed 0.1 -o out.mp4",
     {"Layer"}},
    {"text",
     "--text draws a title, alone or in front of the inputs.",
     "rasterfx darius --text 'GAME OVER' --text-color gold -o over.gif",
     {"Text"}},
    {"audio",
     "--audio adds a track. `rasterfx help output` has --mute and --loudness.",
     "rasterfx xexex bg.png -d 6 --audio theme.wav --audio-fade-out 1 -o out.mp4",
     {"Audio"}},
    {"3d",
     "Any effect takes a 3D model or a YAML scene as its input. Depths are measured in the "
     "\"units\" that --unit sets.",
     "rasterfx still walker.glb --camera turntable --look studio -o walker.gif",
     {"3D scene", "Mirage", "Look"}},
    {"films",
     "These choose what to render of a film or an effect. `rasterfx help render` shows a film.",
     "rasterfx darius bg.png --each depth=0.02,0.05 --sheet -o depths.png",
     {"Films and parts", "Batches"}},
    {"checks",
     "--check compares a render with a stored reference, and exits with 1 if they differ. Add "
     "--update to write the reference.",
     "rasterfx xexex bg.png --check xexex.framehash --update",
     {"References", "Comparing"}},
    {"running",
     "These say how a job runs, and what it prints.",
     "rasterfx render trailer.yaml --cache .cache --dry-run -o trailer.mp4",
     {"Reporting", "Cache", "Machine", "GPU"}},
    {0},
};

#endif
