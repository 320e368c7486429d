#include "checker/buffers/locations.h"

#include <dwarf.h>
#include <glib.h>

#ifdef __aarch64__
enum { FRAME_POINTER = 29, STACK_POINTER = 31 };
#else
enum { FRAME_POINTER = 6, STACK_POINTER = 7 };
#endif

static const struct variable_place NOWHERE = {ORIGINS};

static struct variable_place moved(struct variable_place place, Dwarf_Word bytes)
{
    return (struct variable_place){place.origin, place.offset + (int64_t)bytes};
}

/* What the unwinding table says of a stretch of code. */
struct unwind_row {
    Dwarf_Addr end;
    bool on_stack_pointer; /* the frame address is that register plus `depth` */
    int64_t depth;
    int saved_registers;
};

static bool read_row(Dwfl_Module *module, Dwarf_Addr pc, struct unwind_row *row)
{
    static const int preserved[] = {3, 6, 12, 13, 14, 15};
    Dwarf_Addr bias;
    Dwarf_CFI *table = dwfl_module_eh_cfi(module, &bias);
    g_autofree Dwarf_Frame *frame = NULL;
    Dwarf_Op *rule, room[3];
    size_t count;
    if (dwarf_cfi_addrframe(table, pc, &frame) != 0 || dwarf_frame_cfa(frame, &rule, &count) != 0 ||
        count != 1)
        return false;
    *row = (struct unwind_row){.on_stack_pointer = rule->number == STACK_POINTER,
                               .depth = (int64_t)rule->number2};
    dwarf_frame_info(frame, NULL, &row->end, NULL);
    for (size_t i = 0; i < COUNT_OF(preserved); i++)
        row->saved_registers +=
            dwarf_frame_register(frame, preserved[i], room, &rule, &count) == 0 && count > 0;
    return true;
}

/* In a frame that has been realigned, only the code that takes arguments off the stack again tells
 * of them: `add $N, %rsp`. It need not come at once, and then nothing is sure. */
static struct variable_place before_arguments(Dwfl_Module *module, Dwarf_Addr pc)
{
    enum { LOOKED_AT_BYTES = 48, ADDITION_BYTES = 3 };
    Dwarf_Addr bias;
    dwfl_module_getdwarf(module, &bias);
    Dwarf_Addr offset = pc + 1 + bias;
    Elf_Data *code = elf_getdata(dwfl_module_address_section(module, &offset, &bias), NULL);
    if (!code || !code->d_buf || offset + ADDITION_BYTES >= code->d_size)
        return NOWHERE;
    const unsigned char *next = (const unsigned char *)code->d_buf + offset;
    const unsigned char *addition =
        memmem(next, MIN(LOOKED_AT_BYTES, code->d_size - offset), "\x48\x83\xc4", ADDITION_BYTES);
    return addition && addition != next
               ? NOWHERE
               : (struct variable_place){ORIGIN_STACK_POINTER, addition ? next[ADDITION_BYTES] : 0};
}

/* LLVM counts from the stack pointer as the prologue leaves it, although on x86-64 it may push the
 * arguments of a call. The prologue ends when all registers are saved and the stack is aligned. */
G_GNUC_UNUSED static struct variable_place after_prologue(Dwfl_Module *module, Dwarf_Die *function,
                                                          Dwarf_Addr pc)
{
    enum { ALIGNMENT = 16 };
    struct unwind_row at_call, row;
    if (!read_row(module, pc, &at_call) || dwarf_lowpc(function, &row.end) != 0)
        return NOWHERE;
    if (!at_call.on_stack_pointer)
        return before_arguments(module, pc);
    while (row.end <= pc && read_row(module, row.end, &row))
        if (row.on_stack_pointer && row.depth % ALIGNMENT == 0 &&
            row.saved_registers == at_call.saved_registers)
            return (struct variable_place){ORIGIN_FRAME, -row.depth};
    return NOWHERE;
}

static struct variable_place in_register(int number, const struct frame_layout *frame)
{
    return number == STACK_POINTER   ? frame->stack_pointer
           : number == FRAME_POINTER ? (struct variable_place){ORIGIN_FRAME_POINTER}
                                     : NOWHERE;
}

static struct variable_place frame_base_of(Dwarf_Die *function, const struct frame_layout *frame)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(function, DW_AT_frame_base, &attribute) ||
        dwarf_getlocation(&attribute, &steps, &count) != 0 || count == 0)
        return NOWHERE;
    if (steps[0].atom != DW_OP_call_frame_cfa)
        return count == 1 ? in_register(steps[0].atom - DW_OP_reg0, frame) : NOWHERE;
    if (count == 3 && steps[1].atom == DW_OP_consts && steps[2].atom == DW_OP_plus)
        return (struct variable_place){ORIGIN_FRAME, (int64_t)steps[1].number};
    return count == 1 ? (struct variable_place){ORIGIN_FRAME} : NOWHERE;
}

struct frame_layout frame_layout_of(Dwfl_Module *module, Dwarf_Die *unit, Dwarf_Die *function,
                                    Dwarf_Addr pc)
{
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    struct frame_layout frame = {.pc = pc,
                                 .by_llvm = producer && !g_str_has_prefix(producer, "GNU "),
                                 .stack_pointer = {ORIGIN_STACK_POINTER}};
#ifdef __x86_64__
    if (frame.by_llvm)
        frame.stack_pointer = after_prologue(module, function, pc);
#endif
    frame.base = frame_base_of(function, &frame);
    return frame;
}

static bool is_slot(const Dwarf_Op *step, const struct frame_layout *frame)
{
    return step->atom == DW_OP_fbreg || step->atom == DW_OP_breg0 + STACK_POINTER ||
           (step->atom == DW_OP_breg0 + FRAME_POINTER &&
            frame->base.origin == ORIGIN_FRAME_POINTER);
}

/* GCC lists the places of a value that it moves about, and those may be in another object. LLVM's
 * slots are the variable's own, or ones whose address the program never has. It may give a value
 * in place of the slot for a while, so any entry will do, but the current one is best. */
static const Dwarf_Op *only_step(Dwarf_Attribute *location, const struct frame_layout *frame)
{
    Dwarf_Op *steps, *slot = NULL;
    size_t count;
    if (dwarf_getlocation(location, &steps, &count) == 0)
        return count == 1 ? steps : NULL;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0;
         frame && frame->by_llvm &&
         (at = dwarf_getlocations(location, at, &base, &start, &end, &steps, &count)) > 0;)
        if (count == 1 && is_slot(steps, frame) &&
            (!slot || (start <= frame->pc && frame->pc < end)))
            slot = steps;
    return slot;
}

struct variable_place variable_place_of(Dwarf_Die *variable, const struct frame_layout *frame)
{
    Dwarf_Attribute location, indexed;
    const Dwarf_Op *step =
        dwarf_attr(variable, DW_AT_location, &location) ? only_step(&location, frame) : NULL;
    if (!step)
        return NOWHERE;
    Dwarf_Addr address = step->number;
    if (step->atom == DW_OP_addr ||
        ((step->atom == DW_OP_addrx || step->atom == DW_OP_GNU_addr_index) &&
         dwarf_getlocation_attr(&location, step, &indexed) == 0 &&
         dwarf_formaddr(&indexed, &address) == 0))
        return (struct variable_place){ORIGIN_MODULE, (int64_t)address};
    if (!frame)
        return NOWHERE;
    return moved(step->atom == DW_OP_fbreg ? frame->base
                                           : in_register(step->atom - DW_OP_breg0, frame),
                 step->number);
}
