# Run as a script: writes the Lua files NAMES (comma-separated) of FOLDER as C arrays into OUTPUT.
string(REPLACE "," ";" names "${NAMES}")
set(arrays "")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}.lua" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}_lua[] = {${bytes}};\n")
  string(APPEND entries "    {BUILTIN_SOURCE \"${name}.lua\", ${name}_lua, sizeof ${name}_lua},\n")
endforeach()
file(WRITE "${OUTPUT}"
  "#include \"lua/builtin.h\"\n${arrays}const Builtin BUILTINS[] = {\n${entries}    {0}};\n")
