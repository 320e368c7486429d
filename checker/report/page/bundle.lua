-- Prints page.html as C, with its styles and scripts inside it, in the two halves that go round a
-- report's data. Usage: bundle.lua page.html FILE...
local DATA_ELEMENT = '<script id="data" type="application/json">'

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

local files = {}
for index = 2, #arg do files[arg[index]:match("[^/]*$")] = read(arg[index]) end

local function inline(element)
  return function(name)
    local text = assert(files[name], name .. " is not listed in meson.build")
    assert(not text:lower():find("</" .. element, 1, true), name .. " would end its own element")
    text = text:gsub("//# sourceMappingURL=%S*", "")
    return ("<%s>\n%s</%s>"):format(element, text, element)
  end
end

local function print_array(name, text)
  local function octal(character) return ("\\%03o"):format(character:byte()) end
  print(('const char %s[] = "%s";'):format(name, (text:gsub('[%c"\\?\128-\255]', octal))))
end

local page = read(arg[1])
  :gsub('<link rel="stylesheet" href="(.-)">', inline("style"))
  :gsub('<script src="(.-)"></script>', inline("script"))
local _, split = assert(page:find(DATA_ELEMENT, 1, true))
print_array("html_before_data", page:sub(1, split))
print_array("html_after_data", page:sub(split + 1))
