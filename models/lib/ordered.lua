-- Lua seeds its string hashes anew in every process, so `pairs` would differ from run to run.

---@return boolean
local function before(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return kind < type(b)
  elseif kind == "number" or kind == "string" then
    return a < b
  end
  return tostring(a) < tostring(b)
end

local unordered_pairs = pairs

---`pairs`, in the order of the keys.
---@generic K, V
---@param map table<K, V>
---@return fun(): K, V
---@return any ... # whatever else a __pairs gives
return function(map)
  local meta = getmetatable(map)
  if type(map) ~= "table" then
    error(("bad argument #1 to 'pairs' (table expected, got %s)"):format(type(map)), 2)
  elseif type(meta) == "table" and meta.__pairs then
    return unordered_pairs(map)
  end
  local keys, position = {}, 0
  for key in next, map do
    keys[#keys + 1] = key
  end
  table.sort(keys, before)
  return function()
    repeat
      position = position + 1
    until keys[position] == nil or rawget(map, keys[position]) ~= nil
    return keys[position], rawget(map, keys[position])
  end
end
