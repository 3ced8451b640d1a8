LINKS += ms_print:massif-cat
