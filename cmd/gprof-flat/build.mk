LINKS += gprof:gprof-flat
