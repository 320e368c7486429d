-- Writes the mpif.h that mpisim compiles with wherever a program allows it.
return { ["mpif.h"] = require("fortran.mpif").checked() }
