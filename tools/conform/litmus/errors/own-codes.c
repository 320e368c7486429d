// ranks: 1
// standard: 9.5
// rule: an error code that the program adds keeps its class and its text
#include "../litmus.h"

int main(int argc, char **argv)
{
    char text[MPI_MAX_ERROR_STRING];
    int added, code, found, length;
    start(argc, argv);
    MPI_Add_error_class(&added);
    MPI_Add_error_code(added, &code);
    MPI_Add_error_string(code, "out of tea");
    MPI_Error_class(code, &found);
    MPI_Error_string(code, text, &length);
    observe("same class %s, text '%s'", yes_no(found == added), text);
    finish();
}
