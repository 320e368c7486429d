kill { rank = 2, line = 33 }
expect { class = { "crash", "deadlock" }, rank = 2, line = "directed.c", message = "rank" }
