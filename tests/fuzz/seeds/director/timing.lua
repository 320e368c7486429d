delay { from = 1, to = 0, tag = { 0, 1 }, by = "5ms" }
delay { rank = 2, call = "bcast", comm = "directed.c:32", by = 0.5 }
hold { from = 2, nth = 1, till = { rank = 0, call = "MPI_Recv", nth = 2 } }
hold { rank = 1, call = "send", nth = 2, till = { from = 2, tag = 1 } }
slow { host = 1, times = 10 }
slow { link = { 0, "host" }, times = 2.5 }
expect { verdict = "clean", runs = 1 }
