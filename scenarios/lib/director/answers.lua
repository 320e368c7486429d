-- Translates the answers to choices between a scenario's values and the simulator's numbers.
local schema = require "models.sandbox.schema"

local answers = {}

local NOTHING = -1
local NUMBERS = { [false] = 0, [true] = 1 }
local position = schema.integer(0)

---@param yes_or_no boolean
---@param number integer
---@return mpisim.Answer
function answers.from_number(yes_or_no, number)
  if yes_or_no then
    return number == 1
  end
  return number == NOTHING and "none" or number
end

---@param yes_or_no boolean
---@param poll boolean
---@param answer any
---@return integer? number, string wanted # no number if no MPI may answer so
function answers.to_number(yes_or_no, poll, answer)
  if yes_or_no then
    return NUMBERS[answer], "true or false"
  elseif poll then
    return answer == "none" and NOTHING or position.read(answer), 'a number from 0 or "none"'
  end
  return position.read(answer), "a number from 0"
end

return answers
