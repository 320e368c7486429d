-- A director that has work to do for every message and every wildcard, in `patterns gather-any`.
delay { from = function(rank) return rank % 2 == 1 end, by = "1us" }
choose { kind = "match", answer = function(choice) return choice.default end }
