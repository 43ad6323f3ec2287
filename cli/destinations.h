/* The table of --for, as `rasterfx list` shows it. */
#ifndef CLI_DESTINATIONS_H
#define CLI_DESTINATIONS_H

void print_destinations(void);
void put_destinations_as_json(void);

#endif
