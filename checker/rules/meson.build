# Every Lua file in this folder is read, so a new area needs no entry here.
rule_files = custom_target('rules',
  input: 'generator/generate.lua',
  output: ['rule_ids.h', 'rule_errors.c', 'rule_table.c'],
  depfile: 'rules.d',
  command: ['sh', '-c', '"$0" "$1" "$2" "${1%/*}"/../*.lua', lua_program, '@INPUT@', '@OUTDIR@'])

rule_ids = declare_dependency(sources: rule_files[0],
  include_directories: [root, include_directories('.')],
  link_with: static_library('rule_errors', rule_files[0], rule_files[1], dependencies: api,
    include_directories: root, gnu_symbol_visibility: 'hidden'))
rule_table = rule_files[2]
