"""Solves a Laplacian on a square grid with PETSc's conjugate gradients.

Usage: laplacian.py SIDE
"""
import sys

from petsc4py import PETSc

side = int(sys.argv[1])
grid = PETSc.DMDA().create([side, side], stencil_width=1, stencil_type="star")
matrix = grid.createMatrix()
(left, right), (low, high) = grid.getRanges()
row, column = PETSc.Mat.Stencil(), PETSc.Mat.Stencil()
for y in range(low, high):
    for x in range(left, right):
        row.index = (x, y)
        matrix.setValueStencil(row, row, 4.0)
        for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if 0 <= min(near) and max(near) < side:
                column.index = near
                matrix.setValueStencil(row, column, -1.0)
matrix.assemble()

solution, load = matrix.createVecs()
load.set(1.0)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
solver.setTolerances(rtol=1e-8)
solver.solve(load, solution)
PETSc.Sys.Print(f"result {solver.getIterationNumber()} iterations, peak {solution.max()[1]:.6f}")
