# embed_files(TARGET SYMBOL FILE...) builds files into a target, as a list of EmbeddedFile
# (src/base/embedded.h). For that, this file runs again as a script.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files target symbol)
    list(JOIN ARGN "|" files)
    add_custom_command(OUTPUT ${symbol}.c DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DFILES=${files} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${symbol}.c)
  endfunction()
  return()
endif()

string(REPLACE "|" ";" files "${FILES}")
set(arrays "")
set(entries "")
foreach(path IN LISTS files)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER "${name}" array)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND entries "    {\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()
file(WRITE "${SYMBOL}.c"
  "#include \"base/embedded.h\"\n${arrays}const EmbeddedFile ${SYMBOL}[] = {\n${entries}    {0}};\n")
