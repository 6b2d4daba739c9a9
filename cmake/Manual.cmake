# cmake -DASSIZE=PROGRAM -DVERSION=V -DOUT=FILE -P Manual.cmake writes the man page from the program's own help.

# Turns the help's two columns into tagged paragraphs, so that they wrap to the reader's screen.
function(typeset help result)
  string(STRIP "${help}" text)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n            +" "  " text "${text}")
  string(REGEX REPLACE "\n +(assize [^\n]+)" "\n.IP\n.EX\n\\1\n.EE" text "${text}")
  string(REGEX REPLACE "\n +([^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&" text "${text}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" text "${text}")
  string(REPLACE "\nUsage:" "\n.PP\nUsage:" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Appends to `commands` a section for the command that the arguments name, and one for each under it.
function(describe)
  execute_process(COMMAND ${ASSIZE} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(JOIN " " title assize ${ARGN})
  typeset("${help}" text)
  string(APPEND commands ".SS ${title}\n${text}\n")

  string(TOLOWER "${help}" help)
  string(REGEX MATCH "commands:(\n [^\n]*)+" listing "${help}")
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
