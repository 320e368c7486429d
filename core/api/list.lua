-- Small helpers on lists and tables.
local list = {}

---@return string[]
function list.matches(text, pattern)
  local found = {}
  for match in text:gmatch(pattern) do found[#found + 1] = match end
  return found
end

---@return string[]
function list.words(text)
  return list.matches(text, "%S+")
end

---@return table<string, true>
function list.set(text)
  local set = {}
  for _, word in ipairs(list.words(text)) do set[word] = true end
  return set
end

--- Adds `more` to the end of `items`, and returns that.
function list.append(items, more)
  return table.move(more, 1, #more, #items + 1, items)
end

--- Leaves out the results that are nil or false.
function list.map(items, transform)
  local results = {}
  for index, item in ipairs(items) do results[#results + 1] = transform(item, index) or nil end
  return results
end

function list.flat_map(items, transform)
  local results = {}
  for _, item in ipairs(items) do list.append(results, transform(item)) end
  return results
end

function list.filter(items, keep)
  return list.map(items, function(item) return keep(item) and item end)
end

function list.find(items, wanted)
  return list.filter(items, wanted)[1]
end

--- Maps the items and joins the results.
function list.join(items, separator, transform)
  return table.concat(list.map(items, transform), separator)
end

--- A new table with the fields of all; later ones win.
function list.merge(...)
  local merged = {}
  for _, fields in ipairs({ ... }) do
    for key, value in pairs(fields) do merged[key] = value end
  end
  return merged
end

--- In the order of their keys.
function list.sorted_values(fields)
  local keys = {}
  for key in pairs(fields) do keys[#keys + 1] = key end
  table.sort(keys)
  return list.map(keys, function(key) return fields[key] end)
end

return list
