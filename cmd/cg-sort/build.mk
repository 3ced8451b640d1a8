LINKS += cg_annotate:cg-sort
