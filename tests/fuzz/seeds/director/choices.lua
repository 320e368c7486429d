order { to = 0, from = { 2, 1 } }
match { rank = 0, call = "waitany", from = 1 }
buffer { from = 1, never = true, comm = "world" }
synchronise { rank = 1, always = true }
choose { kind = "cancel", answer = function(choice) print(choice.call) return choice.default end }
choose {
  kind = "match",
  call = "iprobe",
  where = function(event) return not event.peer end,
  answer = "none",
}
