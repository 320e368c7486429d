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

---A list's keys come in order by themselves, and keys of one plain type need no Lua to compare.
local function sorted_keys(map)
  local keys, count, is_list, kind = {}, 0, true, nil
  for key in next, map do
    count = count + 1
    keys[count], is_list = key, is_list and key == count
    kind = (count == 1 or kind == type(key)) and type(key)
  end
  if not is_list then
    table.sort(keys, kind ~= "number" and kind ~= "string" and before or nil)
  end
  return keys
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
  local keys, position = sorted_keys(map), 0
  return function()
    repeat
      position = position + 1
    until keys[position] == nil or rawget(map, keys[position]) ~= nil
    return keys[position], rawget(map, keys[position])
  end
end
