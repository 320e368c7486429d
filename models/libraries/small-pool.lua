-- A library with a fixed table of requests, where a program that loses requests soon fails.
---@type mpisim.Model
return {
  description = "has room for 64 requests in each process",
  request_limit = 64,
}
