-- Writes mpif.h and the source of the modules. These hold interfaces only, so that a call goes
-- straight to C and its return address is the program's own line.
local api = require("api")
local binding = require("fortran.binding")
local constants = require("fortran.constants")
local interfaces = require("fortran.interfaces")
local list = require("list")

local HANDLE_TYPE = [[
type, bind(C) :: $
  integer(c_int) :: MPI_VAL
end type
interface operator(==)
  module procedure $_equal
end interface
interface operator(/=)
  module procedure $_differs
end interface
private :: $_equal, $_differs]]

local HANDLE_OPERATORS = [[
elemental logical function $_equal(a, b)
  type($), intent(in) :: a, b
  $_equal = a%MPI_VAL == b%MPI_VAL
end function
elemental logical function $_differs(a, b)
  type($), intent(in) :: a, b
  $_differs = a%MPI_VAL /= b%MPI_VAL
end function]]

local STATUS_TYPE = [[
type, bind(C) :: MPI_Status
  integer(c_int) :: MPI_SOURCE, MPI_TAG, MPI_ERROR
  integer(c_int) :: MPI_internal(5)
end type]]

local FORTRAN_ONLY = [[
interface
subroutine MPI_Sizeof(x, size, ierror)
  type(*), intent(in) :: x(..)
  integer :: size
  integer, optional :: ierror
end subroutine
subroutine MPI_F_sync_reg(buf)
  type(*), target, asynchronous :: buf(..)
end subroutine
end interface]]

local FLANG_ONLY = [[
interface
subroutine MPI_Sizeof(x, size, ierror) bind(C, name="mpisim_sizeof_described")
  import
  type(*), intent(in) :: x(..)
  integer(c_int) :: size
  integer(c_int), optional :: ierror
end subroutine
subroutine MPI_F_sync_reg(buf)
  type(*), target, asynchronous :: buf(*)
  !DIR$ IGNORE_TKR buf
end subroutine
end interface]]

local function for_each_handle(template)
  return list.map(list.sorted_values(api.kinds), function(kind)
    return kind.handle and template:gsub("%$", kind.c)
  end)
end

local function module(name, uses, ...)
  local lines = { "module " .. name, uses, "implicit none" }
  for _, part in ipairs({ ... }) do list.append(lines, part) end
  return table.concat(lines, "\n") .. "\nend module\n"
end

local function plain_interface(fn)
  return interfaces.of_function(fn.name .. (binding.has_choice(fn) and "_fts" or ""), fn, false)
end

-- A renamed procedure, unlike a generic one, accepts an array of any rank, as old codes expect.
local function renaming(fn)
  local template = ", MPI_$ => MPI_$_fts, PMPI_$ => PMPI_$_fts"
  return binding.has_choice(fn) and template:gsub("%$", fn.name)
end

local function f08_interface(fn)
  local name, generic = binding.f08_name(fn), binding.generic_name(fn)
  local generics = list.map({ "MPI_", "PMPI_" }, function(prefix)
    return ("interface %s%s\n  procedure %s%s\nend interface"):format(prefix, generic, prefix, name)
  end)
  return list.append({ interfaces.of_function(name, fn, true) }, generics)
end

local function shared_module(fortran_only)
  return module("mpisim_shared", "use, intrinsic :: iso_c_binding, only: c_int",
    { "private :: c_int" }, constants.shared(), { STATUS_TYPE, fortran_only },
    for_each_handle(HANDLE_TYPE), { "contains" }, for_each_handle(HANDLE_OPERATORS))
end

local HEADING = "! Generated from mpisim's API table."

local for_flang = {
  HEADING,
  shared_module(FLANG_ONLY),
  module("mpi", "use mpisim_shared", constants.own(false),
    list.map(binding.plain_functions, function(fn)
      return interfaces.of_function(fn.name, fn, false, true)
    end)),
}

local source = {
  HEADING,
  shared_module(FORTRAN_ONLY),
  module("mpisim_plain", "use mpisim_shared", constants.own(false),
    list.map(binding.plain_functions, plain_interface)),
  module("mpi", "use mpisim_plain" .. list.join(binding.plain_functions, "", renaming)),
  module("mpi_f08", "use mpisim_shared\nuse, intrinsic :: iso_c_binding, only: c_ptr",
    list.flat_map(binding.callbacks, interfaces.of_callback), constants.own(true),
    list.flat_map(binding.f08_functions, f08_interface)),
}

return {
  ["mpif.h"] = require("fortran.mpif").plain(),
  ["modules.f90"] = source,
  ["mpi-flang.f90"] = for_flang,
}
