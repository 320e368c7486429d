-- The manual's links lead somewhere, and every source path that a page or a comment names exists.
local harness = require("harness")

local FOLDERS = ".ci bench checker core debian docs examples models recipes scenarios tests tools"
local faults = {}

local function fault(file, format, ...)
  faults[#faults + 1] = file .. ": " .. format:format(...)
end

local function found_in(folder, arguments)
  return harness.run(("cd %s && find %s"):format(harness.quote(folder), arguments)).stdout
    :gmatch("[^\n]+")
end

local function text_of(path) return harness.read(harness.root .. "/" .. path) end

local paths, sorted = {}, {}
for path in found_in(harness.root, FOLDERS .. " *.md *.txt LICENSE meson.build") do
  paths[path], sorted[#sorted + 1] = true, path
end
table.sort(sorted)

--- A comment may shorten a path from the left, and may name a file that the build writes.
local endings = {}
local function add_endings(path)
  for start in ("/" .. path):gmatch("()/") do endings[path:sub(start)] = true end
end
for path in pairs(paths) do add_endings(path) end
for path in found_in(harness.build, "core checker tools mpi -name '*.[ch]' -o -name '*.lua'") do
  add_endings(path)
end

local function prose_of(page) return (("\n" .. text_of(page)):gsub("\n```.-\n```", "")) end

--- As code hosts make them from the headings.
local function has_anchor(page, anchor)
  for heading in prose_of(page):gmatch("\n#+ ([^\n]+)") do
    if heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

local function resolved(page, link)
  local parts = {}
  for part in (page:gsub("[^/]*$", "") .. link):gmatch("[^/]+") do
    if part == ".." and #parts > 0 then parts[#parts] = nil else parts[#parts + 1] = part end
  end
  return table.concat(parts, "/")
end

local indexed = {}
local function check_links(page)
  for link in prose_of(page):gsub("`[^`]*`", "code"):gmatch("%]%(([^):]+)%)") do
    local file, anchor = link:match("^([^#]*)#?(.*)")
    local target = file == "" and page or resolved(page, file)
    if not paths[target] or (anchor ~= "" and not has_anchor(target, anchor)) then
      fault(page, "the link to %s leads nowhere", link)
    end
    indexed[target] = indexed[target] or page:match("README%.md$") and page:match("^docs/")
  end
end

--- Capitals stand for any name, as in tests/rules/RULE.c.
local function is_pattern(word) return word:find("[*{]") or word:find("/%u%u") end

local function check_paths(file, text)
  for word in text:gmatch("[%w_.*{/+-]+") do
    local path = word:gsub("[./]+$", "")
    local exists = paths[path] or paths[path .. ".h"]
    if paths[path:match("^(.-)/")] and not exists and not is_pattern(word) then
      fault(file, "there is no %s", path)
    end
  end
end

local function check_headers(file, text)
  for word in text:gmatch("[%w_./-]*%w%.h%f[%W]") do
    if not endings[word] then fault(file, "there is no %s", word) end
  end
end

local function comments_of(path)
  local text, comments = text_of(path), {}
  local patterns = path:match("%.[chS]$") and { "/%*.-%*/" }
    or path:match("%.js$") and { "/%*.-%*/", "// [^\n]*" }
    or (path:match("%.lua$") or text:match("^#![^\n]*lua")) and { "%s%-%-%-? [^\n]*" }
    or { "%s# [^\n]*" }
  for _, pattern in ipairs(patterns) do
    for comment in ("\n" .. text):gmatch(pattern) do comments[#comments + 1] = comment end
  end
  return table.concat(comments, "\n")
end

for _, path in ipairs(sorted) do
  if path:match("%.md$") then
    check_links(path)
    -- The changelog names paths that have gone.
    if path ~= "CHANGELOG.md" then check_paths(path, text_of(path)) end
  elseif not path:match("%.png$") and text_of(path) then
    local comments = comments_of(path)
    check_paths(path, comments)
    local is_product = path:match("%.[ch]$") and not path:match("^tests/")
    if is_product then check_headers(path, comments) end
  end
end

for _, path in ipairs(sorted) do
  if path:match("^docs/.*/.*%.md$") and not indexed[path] then fault(path, "no index lists it") end
end

local layers = load("return " .. text_of(".ci/layers"):match("USES = (%b{})"))()
local architecture = "docs/internals/architecture.md"
local layer_table = text_of(architecture):match("## Layers(.-)\n## ")
for layer, holds_and_uses in layer_table:gmatch("\n| `(.-)` |([^\n]*)") do
  local uses = holds_and_uses:match("| ?([^|]-) ?|$"):gsub("`", "")
  if uses ~= table.concat(layers[layer] or { "?" }, ", ") then
    fault(architecture, "the row of %s differs from .ci/layers", layer)
  end
  layers[layer] = nil
end
for layer in pairs(layers) do fault(architecture, "it lacks the layer %s", layer) end

harness.check(#faults == 0, "\n%s", table.concat(faults, "\n"))
