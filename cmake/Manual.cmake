# cmake -DASSIZE=PROGRAM -DVERSION=V -DOUT=FILE -P Manual.cmake writes the man page from the program's own help.

# Appends to `commands` a section for the command that the arguments name, and one for each under it.
function(describe)
  execute_process(COMMAND ${ASSIZE} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(JOIN " " title assize ${ARGN})
  string(STRIP "${help}" text)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(APPEND commands ".SS ${title}\n.nf\n${text}\n.fi\n")

  string(REGEX MATCH "[Cc]ommands:(\n [^\n]*)+" listing "${help}")
  string(REGEX MATCHALL "\n  [a-z][a-z-]*" names "${listing}")
  foreach(name IN LISTS names)
    string(STRIP "${name}" name)
    describe(${ARGN} ${name})
  endforeach()
  set(commands "${commands}" PARENT_SCOPE)
endfunction()

describe()
file(READ ${CMAKE_CURRENT_LIST_DIR}/assize.1.in template)
string(CONFIGURE "${template}" page @ONLY)
file(WRITE ${OUT} "${page}")
