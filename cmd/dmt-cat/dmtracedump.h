/* dmt-cat under the name of dmtracedump, with that program's options. */
#ifndef DMT_CAT_DMTRACEDUMP_H
#define DMT_CAT_DMTRACEDUMP_H

#define LINK_NAME "dmtracedump"

int link_main(int argc, char **argv);

#endif
