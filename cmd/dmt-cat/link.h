/* dmt-cat under the name of dmtracedump, with that program's options. */
#ifndef LINK_H
#define LINK_H

#define LINK_NAME "dmtracedump"

int link_main(int argc, char **argv);

#endif
