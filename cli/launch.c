#include "launch.h"

#include "text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM "rasterfx-preview"

/* It is looked for only beside this program, since another build's might draw other pixels. */
exit_status launch_preview(const arguments *given)
{
    char own[PATH_MAX] = "", path[PATH_MAX + sizeof PROGRAM];
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) {
        print_message("--preview needs Linux's /proc; " SHEET_ADVICE);
        return EXIT_TROUBLE;
    }
    snprintf(path, sizeof path, "%s/" PROGRAM, dirname(own));
    execv(path, given->line);
    if (errno == ENOENT)
        print_message("--preview needs %s: install the package " PROGRAM
                      ", or build with SDL2; " SHEET_ADVICE,
                      path);
    else
        print_message("--preview cannot start %s: %s; " SHEET_ADVICE, path, strerror(errno));
    return EXIT_TROUBLE;
}
