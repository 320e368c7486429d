-- The state of a director in one run: its rules, what it holds, and what it has forced.
local answers = require "scenarios.lib.director.answers"
local rulebook = require "scenarios.lib.director.rulebook"
local script = require "models.sandbox.script"
local selector = require "scenarios.lib.director.selector"

---@class Run
---@field host table the functions of scenarios/director/host.c
---@field book table the rulebook
---@field rules director.Rule[]
---@field forced table<integer, table> by process, the answer that it was last made to wait for
---@field denials table<integer, integer> by process, the polls that were made to fail in a row
---@field statement string the one that is being read
local run = {}
run.__index = run

---The standard lets a poll fail for no reason, but not for ever.
local DENIAL_LIMIT = 100000

---@return Run
function run.new(host)
  local self = { host = host, book = rulebook.new(), rules = {}, forced = {}, denials = {} }
  return setmetatable(self, run)
end

---Makes a rule of the statement that is being read.
---@return director.Rule
function run:number_rule()
  if #self.rules == self.host.rule_limit then
    script.fail(script.line(), "a scenario may have %d rules", self.host.rule_limit)
  end
  local rule = { name = self.statement, line = script.line(), holding = 0 }
  rule.number = #self.rules + 1
  self.rules[rule.number] = rule
  return rule
end

---The rank that an event must have to fit the selector, as that was written.
local function rank_of(topic, given)
  return given.rank or topic == "message" and given.from
end

---@param topics string|string[]
---@param read table the statement's table, converted
---@param given table the same, as it was written
---@param act fun(event: mpisim.Event): any for a choice, the answer, or nil for none
---@return director.Rule
function run:add_rule(topics, read, given, act)
  local rule = self:number_rule()
  local decides = topics ~= "call" and topics ~= "message"
  rule.fits = selector.compile(read, self.host.frames_of)
  function rule.act(event)
    local answer = act(event)
    if answer ~= nil or not decides or rule.name == "choose" then
      self.host.mark_applied(rule.number)
    end
    return answer
  end
  for _, topic in ipairs(type(topics) == "table" and topics or { topics }) do
    self.book:add(topic, rule, rank_of(topic, given), given.ordinal)
  end
  return rule
end

---Calls `act` when a call really begins, or a message is sent.
function run:add_trigger(topic, read, given, act)
  local trigger = { fits = selector.compile(read, self.host.frames_of), act = act }
  self.book:add(topic == "call" and "entry" or "sent", trigger, rank_of(topic, given))
end

---@param rule director.Rule
---@return { rule: director.Rule, latch: lightuserdata }
function run:hold(rule)
  rule.holding = rule.holding + 1
  return { rule = rule, latch = self.host.hold() }
end

function run:release(held)
  held.rule.holding = held.rule.holding - 1
  self.host.release(held.latch)
end

function run:count_denial(rule, choice, denied)
  self.denials[choice.process] = denied and (self.denials[choice.process] or 0) + 1 or 0
  if self.denials[choice.process] > DENIAL_LIMIT then
    script.fail(rule.line, "this rule keeps %s failing for ever, which no MPI may do", choice.call)
  end
end

---@param choice mpisim.Choice with the simulator's numbers for answers
---@return integer?
function run:choose(choice)
  local yes_or_no, default = self.host.yes_or_no[choice.kind], choice.default --[[@as integer]]
  choice.default = answers.from_number(yes_or_no, default)
  for position, option in ipairs(choice.options) do
    choice.options[position] = answers.from_number(yes_or_no, option --[[@as integer]])
  end

  local rule, answer = self.book:apply(choice.kind, choice)
  if not rule then
    return nil
  end
  local number, wanted = answers.to_number(yes_or_no, choice.poll, answer)
  if not number then
    script.fail(rule.line, "the answer to this choice must be %s, not %s", wanted, answer)
  end
  if choice.poll then
    self:count_denial(rule, choice, number ~= default and (answer == "none" or answer == false))
  end
  if number ~= default then
    self.last_forced = { rule = rule, choice = choice, answer = answer }
    self.forced[choice.process] = self.last_forced
  end
  return number
end

---The rule that a run is stuck on, and why.
---@param held boolean something is still held back
---@param stuck table<integer, true> the processes that wait for an answer to come true
---@return integer? line, string? why
function run:blame(held, stuck)
  for _, rule in ipairs(self.rules) do
    if held and rule.holding > 0 then
      return rule.line, "this hold can never be released: its `till` does not come while it holds"
    end
  end
  local forced, first = self.last_forced, math.maxinteger
  for process in pairs(stuck) do
    if self.forced[process] and process < first then
      forced, first = self.forced[process], process
    end
  end
  if forced then
    local choice = forced.choice
    local why = "this rule asks for the impossible: %s of rank %d can never have '%s %s'"
    return forced.rule.line, why:format(choice.call, choice.rank, choice.kind, forced.answer)
  end
end

return run
