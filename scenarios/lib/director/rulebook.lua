-- The rules of one run, filed so that an event meets only those that could fit it.
local rulebook = {}
rulebook.__index = rulebook

---@class director.Rule
---@field number integer its position in the file, from 1
---@field name string
---@field line integer
---@field holding integer how many calls or messages it keeps back
---@field fits fun(event: mpisim.Event): boolean
---@field act fun(event: mpisim.Event): any

function rulebook.new()
  return setmetatable({ topics = {} }, rulebook)
end

local function table_at(map, key)
  map[key] = map[key] or {}
  return map[key]
end

local ANY = -1

---@param topic string "call", "message", or a kind of choice
---@param rule director.Rule
---@param rank any the rule's `rank` and `ordinal` as they were written; numbers narrow the search
---@param ordinal any
function rulebook:add(topic, rule, rank, ordinal)
  rank = math.type(rank) == "integer" and rank or ANY
  ordinal = math.type(ordinal) == "integer" and rank ~= ANY and ordinal or ANY
  table.insert(table_at(table_at(table_at(self.topics, topic), rank), ordinal), rule)
end

local NONE = {}

---@return director.Rule? last, any answer
local function consult(rules, event, last, answer)
  for i = 1, #(rules or NONE) do
    local rule = rules[i]
    if rule.fits(event) then
      local its = rule.act(event)
      if its ~= nil and (not last or rule.number > last.number) then
        last, answer = rule, its
      end
    end
  end
  return last, answer
end

---Acts on every rule that fits. Of those that answer, the last in the file has the final word.
---@param topic string
---@param event mpisim.Event|mpisim.Choice
---@return director.Rule? rule, any answer
function rulebook:apply(topic, event)
  local by_rank = self.topics[topic] or NONE
  local own = by_rank[event.rank] or NONE
  local rule, answer = consult((by_rank[ANY] or NONE)[ANY], event)
  rule, answer = consult(own[ANY], event, rule, answer)
  return consult(own[event.ordinal], event, rule, answer)
end

return rulebook
