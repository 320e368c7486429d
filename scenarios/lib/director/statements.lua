-- The statements of a director. Each reads its table and files rules with the run.
local duration = require "scenarios.lib.duration"
local schema = require "models.sandbox.schema"
local script = require "models.sandbox.script"
local selector = require "scenarios.lib.director.selector"

---@class Statement
---@field fields table<string, schema.Kind>
---@field needs? string[] the fields that it cannot do without
---@field idle string why such a rule may never apply
---@field define fun(run: Run, read: table, given: table)

---@type table<string, Statement>
local statements = {}

local yes = schema.kind("true", function(value)
  return value == true or nil
end)

---A selector with `from` or `to` is about messages; any other is about calls.
local function topic_of(read)
  return (read.from or read.to) and "message" or "call"
end

local NO_EVENT = "no message or call fits it (local calls, such as MPI_Comm_rank, are not seen)"
local NO_RACE = "no wildcard receive, or wait for any request, fits it and that sender"

statements.delay = {
  idle = NO_EVENT,
  fields = selector.fields { by = duration },
  needs = { "by" },
  define = function(run, read, given)
    run:add_rule(topic_of(read), read, given, function()
      run.host.delay(read.by)
    end)
  end,
}

statements.hold = {
  idle = NO_EVENT,
  fields = selector.fields { till = schema.record("till", selector.fields {}) },
  needs = { "till" },
  define = function(run, read, given)
    local waiting, released = {}, false
    local rule
    rule = run:add_rule(topic_of(read), read, given, function()
      if not released then
        waiting[#waiting + 1] = run:hold(rule)
      end
    end)
    run:add_trigger(topic_of(read.till), read.till, given.till, function()
      released = true
      for _, held in ipairs(waiting) do
        run:release(held)
      end
      waiting = {}
    end)
  end,
}

statements.kill = {
  idle = NO_EVENT,
  fields = selector.fields {},
  define = function(run, read, given)
    run:add_rule("call", read, given, run.host.kill)
  end,
}

---A statement that answers one kind of choice with yes, or with `never` with no.
local function switch(kind, idle)
  return {
    idle = idle,
    fields = selector.fields { never = yes, always = yes },
    define = function(run, read, given)
      if read.never and read.always then
        script.fail(script.line(), "a rule cannot have both 'never' and 'always'")
      end
      run:add_rule(kind, read, given, function()
        return not read.never
      end)
    end,
  }
end

statements.buffer = switch("buffer", "no standard send fits it")
statements.synchronise = switch("synchronise", "no collective fits it")
statements.synchronize = statements.synchronise

---The answer that makes a receive, or a wait for any request, take its message from `sender`.
local function answer_for(run, choice, sender)
  if choice.kind == "match" then
    return not choice.peer and run.host.source_of(sender) or nil
  end
  for position, request in ipairs(choice.requests) do
    if request.from == sender and request.receives then
      return position - 1
    end
  end
end

local function take(read, key)
  local value = read[key]
  read[key] = nil
  return value
end

statements.match = {
  idle = NO_RACE,
  fields = selector.fields { from = schema.integer(0) },
  needs = { "from" },
  define = function(run, read, given)
    local sender = take(read, "from")
    run:add_rule({ "match", "complete" }, read, given, function(choice)
      return answer_for(run, choice, sender)
    end)
  end,
}

local rank_list = schema.kind("a list of ranks", function(value)
  if type(value) ~= "table" or #value == 0 then
    return nil
  end
  local ranks = {}
  for position = 1, #value do
    ranks[position] = schema.integer(0).read(value[position])
  end
  return #ranks == #value and ranks or nil
end)

statements.order = {
  idle = NO_RACE,
  fields = selector.fields { from = rank_list, to = schema.integer(0) },
  needs = { "from", "to" },
  define = function(run, read, given)
    local senders, receiver, taken = take(read, "from"), take(read, "to"), 0
    read.rank = function(rank)
      return rank == receiver
    end
    local filed = { rank = receiver, ordinal = given.ordinal }
    run:add_rule({ "match", "complete" }, read, filed, function(choice)
      local answer = senders[taken + 1] and answer_for(run, choice, senders[taken + 1])
      taken = taken + (answer and 1 or 0)
      return answer
    end)
  end,
}

statements.choose = {
  idle = "no choice of that kind fits it",
  fields = selector.fields {
    kind = schema.string,
    answer = schema.kind("an answer or a function", function(value)
      return value
    end),
  },
  needs = { "kind", "answer" },
  define = function(run, read, given)
    local kind = read.kind:lower()
    if run.host.yes_or_no[kind] == nil then
      local advice = schema.suggest(kind, run.host.yes_or_no)
      script.fail(script.line(), "there is no kind of choice '%s'; %s", kind, advice)
    end
    run:add_rule(kind, read, given, function(choice)
      if type(read.answer) == "function" then
        return read.answer(choice)
      end
      return read.answer
    end)
  end,
}

local host = schema.kind("a host's name, or a rank for its host", function(value)
  return type(value) == "string" and value or schema.integer(0).read(value)
end)

statements.slow = {
  idle = "no rank runs on that host, or nothing crosses that link",
  fields = {
    host = host,
    link = schema.kind("two hosts, each a name or a rank", function(value)
      local pair = type(value) == "table" and #value == 2
      return pair and host.read(value[1]) and host.read(value[2]) and value or nil
    end),
    times = schema.kind("a number from 1 to 1000000", function(value)
      return type(value) == "number" and value >= 1 and value <= 1e6 and value or nil
    end),
  },
  needs = { "times" },
  define = function(run, read)
    if (read.host == nil) == (read.link == nil) then
      script.fail(script.line(), "slow needs either 'host' or 'link'")
    end
    local ends = read.link or { read.host }
    run.host.slow(run:number_rule().number, read.times, ends[1], ends[2])
  end,
}

return statements
