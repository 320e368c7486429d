std = "lua54"
max_line_length = 100
exclude_files = { "build*/" }

-- The rule table is prose, which reads best unbroken.
files["checker/rules"].max_line_length = false
