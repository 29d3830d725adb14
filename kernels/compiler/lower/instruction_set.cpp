#include "kernels/compiler/lower/instruction_set.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace warpwalk::lower {
namespace {

constexpr std::string_view comparisons =
    "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz";
constexpr std::string_view accesses =
    "global shared shared::cta local const param v2 v4 weak volatile relaxed acquire release cta gpu sys "
    "nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
    "L1::no_allocate L2::64B L2::128B L2::256B";
constexpr std::string_view atomics =
    "global shared shared::cta v2 v4 relaxed acquire release acq_rel cta gpu sys noftz "
    "add min max inc dec and or xor exch cas";
constexpr std::string_view barriers = "cta sync aligned warp red popc and or";
// `libm` is ours, for the headers in compiler/ir. Only the CPU device has it.
constexpr std::string_view maths_functions =
    "exp exp2 exp10 expm1 log log2 log10 log1p logb sin cos tan asin acos atan sinpi cospi sinh cosh tanh "
    "asinh "
    "acosh atanh erf erfc tgamma lgamma cbrt round pow atan2 hypot fmod remainder fdim nextafter ldexp";

constexpr auto opcodes = std::to_array<Opcode>({
    {"abs", Family::compute, "ftz", 1},
    {"activemask", Family::move},
    {"add", Family::compute, "rn rz rm rp ftz sat cc u16x2 s16x2", 2, Operation::add},
    {"addc", Family::carry, "cc", 2},
    {"and", Family::compute, "", 2, Operation::bit_and},
    {"atom", Family::atomic, atomics},
    {"bar", Family::sync, barriers},
    {"barrier", Family::sync, barriers},
    {"bfe", Family::compute, "", 3},
    {"bfi", Family::compute, "", 4},
    {"bfind", Family::compute, "shiftamt", 1},
    {"bmsk", Family::compute, "clamp wrap", 2},
    {"bra", Family::control, "uni"},
    {"brev", Family::compute, "", 1},
    {"call", Family::control, "uni"},
    {"clz", Family::compute, "", 1},
    {"cnot", Family::compute, "", 1},
    {"copysign", Family::compute, "", 2},
    {"cos", Family::compute, "approx ftz", 1},
    {"cvt", Family::compute, "rn rz rm rp rni rzi rmi rpi ftz sat relu", 1, Operation::copy},
    {"cvta", Family::space, "to global shared shared::cta local const param"},
    {"div", Family::compute, "rn rz rm rp approx full ftz", 2, Operation::divide},
    {"dp2a", Family::compute, "lo hi", 3},
    {"dp4a", Family::compute, "", 3},
    {"ex2", Family::compute, "approx ftz", 1},
    {"exit", Family::control},
    {"fence", Family::sync, "sc acq_rel acquire release cta gpu sys"},
    {"fma", Family::compute, "rn rz rm rp ftz sat relu", 3, Operation::multiply_add},
    {"fns", Family::compute, "", 3},
    {"isspacep", Family::space, "global shared shared::cta local const"},
    {"ld", Family::memory, accesses},
    {"lg2", Family::compute, "approx ftz", 1},
    {"libm", Family::compute, maths_functions, 2},
    {"lop3", Family::compute, "", 4},
    {"mad", Family::compute, "lo hi wide rn rz rm rp ftz sat cc", 3, Operation::multiply_add},
    {"mad24", Family::compute, "lo hi sat", 3, Operation::multiply_add},
    {"madc", Family::carry, "lo hi cc", 3},
    {"match", Family::warp, "any all sync"},
    {"max", Family::compute, "ftz NaN u16x2 s16x2 relu", 2, Operation::maximum},
    {"membar", Family::sync, "cta gl sys"},
    {"min", Family::compute, "ftz NaN u16x2 s16x2 relu", 2, Operation::minimum},
    {"mov", Family::move, "", 1, Operation::copy},
    {"mul", Family::compute, "lo hi wide rn rz rm rp ftz sat", 2, Operation::multiply},
    {"mul24", Family::compute, "lo hi", 2, Operation::multiply},
    {"nanosleep", Family::sync},
    {"neg", Family::compute, "ftz", 1},
    {"not", Family::compute, "", 1},
    {"or", Family::compute, "", 2, Operation::bit_or},
    {"popc", Family::compute, "", 1},
    {"prmt", Family::compute, "f4e b4e rc8 ecl ecr rc16", 3},
    {"rcp", Family::compute, "rn rz rm rp approx ftz", 1},
    {"red", Family::atomic, atomics},
    {"redux", Family::warp, "sync add min max and or xor"},
    {"rem", Family::compute, "", 2, Operation::remainder},
    {"ret", Family::control, "uni"},
    {"rsqrt", Family::compute, "approx ftz", 1},
    {"sad", Family::compute, "", 3},
    {"selp", Family::compute, "", 3, Operation::select},
    {"set", Family::compute, comparisons, 2, Operation::compare},
    {"setp", Family::compute, comparisons, 2, Operation::compare},
    {"shf", Family::compute, "l r clamp wrap", 3, Operation::shift},
    {"shfl", Family::warp, "sync up down bfly idx"},
    {"shl", Family::compute, "", 2, Operation::shift},
    {"shr", Family::compute, "", 2, Operation::shift},
    {"sin", Family::compute, "approx ftz", 1},
    {"slct", Family::compute, "ftz", 3},
    {"sqrt", Family::compute, "rn rz rm rp approx ftz", 1},
    {"st", Family::memory, accesses},
    {"sub", Family::compute, "rn rz rm rp ftz sat cc", 2, Operation::subtract},
    {"subc", Family::carry, "cc", 2},
    {"tanh", Family::compute, "approx", 1},
    {"testp", Family::compute, "finite infinite number notanumber normal subnormal", 1, Operation::compare},
    {"trap", Family::control},
    {"vote", Family::warp, "sync all any uni ballot"},
    {"xor", Family::compute, "", 2, Operation::bit_xor},
});

}  // namespace

bool Opcode::allows(std::string_view modifier) const {
  return (' ' + std::string(modifiers) + ' ').find(' ' + std::string(modifier) + ' ') != std::string::npos;
}

std::span<const Opcode> supported_opcodes() { return opcodes; }

const Opcode* find_opcode(std::string_view name) {
  const auto found = std::ranges::find(opcodes, name, &Opcode::name);
  return found == opcodes.end() ? nullptr : &*found;
}

}  // namespace warpwalk::lower
