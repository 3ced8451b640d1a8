LINKS += cg_annotate:cg-sort callgrind_annotate:cg-sort
