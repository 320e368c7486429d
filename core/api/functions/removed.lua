-- Names that MPI 3.0 removed (17.1). They work, with a warning.
return {
  defaults = { no_f08 = true },
  { "Address", same_as = "Get_address", replaced_by = "Get_address" },
  { "Errhandler_create",
    same_as = "Comm_create_errhandler", replaced_by = "Comm_create_errhandler" },
  { "Errhandler_get", same_as = "Comm_get_errhandler", replaced_by = "Comm_get_errhandler" },
  { "Errhandler_set", same_as = "Comm_set_errhandler", replaced_by = "Comm_set_errhandler" },
  { "Type_extent", "datatype, out aint extent", replaced_by = "Type_get_extent" },
  { "Type_hindexed", same_as = "Type_create_hindexed", replaced_by = "Type_create_hindexed" },
  { "Type_hvector", same_as = "Type_create_hvector", replaced_by = "Type_create_hvector" },
  { "Type_lb", "datatype, out aint displacement", replaced_by = "Type_get_extent" },
  { "Type_struct", same_as = "Type_create_struct", replaced_by = "Type_create_struct" },
  { "Type_ub", "datatype, out aint displacement", replaced_by = "Type_get_extent" },
}
