lading_program(heat lading heat.c)
lading_mpi_test(example.heat heat RANKS 1 2 3 4 6)
